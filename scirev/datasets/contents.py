"""What files hold, as far as that tells whether they belong together."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

# Below this share, ids are taken to be equal by chance, as two lists that count from 1 are.
MOST = 0.75


@dataclass
class Contents:
    """Of one file, or of several together."""

    # Each pair's id, with the hashes of its two texts. An id that restarts in each paper has several.
    pairs: dict[str, set[tuple[int, int]]] = field(default_factory=dict)
    rated_items: set[str] = field(default_factory=set)
    annotators: set[str] = field(default_factory=set)
    # Each question's labels, in lower case.
    labels: dict[str, set[str]] = field(default_factory=dict)
    # A hash for each annotator, question, paper and item.
    ratings: set[int] = field(default_factory=set)
    ratings_name_papers: bool = False
    # Label Studio's: each task's id with a hash of its data, and a hash of each annotation with its time.
    tasks: dict[str, int] = field(default_factory=dict)
    submissions: set[int] = field(default_factory=set)
    projects: set[str] = field(default_factory=set)

    @property
    def items(self) -> set[str]:
        return self.rated_items | self.pairs.keys()

    def add(self, other: "Contents") -> None:
        for item, texts in other.pairs.items():
            self.pairs[item] = self.pairs.get(item, set()) | texts
        for question, labels in other.labels.items():
            self.labels.setdefault(question, set()).update(labels)
        for name in ("rated_items", "annotators", "ratings", "tasks", "submissions", "projects"):
            getattr(self, name).update(getattr(other, name))
        self.ratings_name_papers |= other.ratings_name_papers

    def repeats_ratings_of(self, other: "Contents") -> bool:
        """In one dataset, one of two answers by the same annotator would be lost."""
        return not self.ratings.isdisjoint(other.ratings)

    def has_other_texts_than(self, other: "Contents") -> bool:
        """Most ids that both have stand for pairs with no text in common."""
        shared = self.pairs.keys() & other.pairs.keys()
        n_alike = sum(not _texts(self.pairs[item]).isdisjoint(_texts(other.pairs[item])) for item in shared)
        return n_alike < len(shared) / 2

    def shares_a_task_with(self, other: "Contents") -> bool:
        return not self.tasks.items().isdisjoint(other.tasks.items())

    def has_other_labels_than(self, other: "Contents") -> bool:
        """For a question that both answer, they share no label, and are not both on a scale of numbers."""
        scales = (
            (labels, other.labels[name]) for name, labels in self.labels.items() if name in other.labels
        )
        return any(one.isdisjoint(two) and not all(map(_is_number, one | two)) for one, two in scales)


class RawContents:
    """Reads the contents of some sources from the raw tables, all at once when the first is wanted."""

    def __init__(self, raw: Mapping[str, pl.LazyFrame], source_ids: Collection[str]) -> None:
        self._raw = {name: rows.filter(pl.col("source_id").is_in(source_ids)) for name, rows in raw.items()}

    def of(self, source_id: str) -> Contents:
        return self._contents[source_id]

    @cached_property
    def _contents(self) -> dict[str, Contents]:
        contents: dict[str, Contents] = defaultdict(Contents)
        texts = (pl.col(name).str.replace_all(r"\s", "").hash() for name in ("text_before", "text_after"))
        pairs = self._raw["revisions"].select("source_id", "revision_id", *texts).collect(engine="streaming")
        for source_id, item, before, after in pairs.iter_rows():
            contents[source_id].pairs.setdefault(item, set()).add((before, after))

        # Answers to scirev's own tasks already say where they belong.
        annotations = self._raw["annotations"].filter(pl.col("item_dataset").is_null())
        labels = annotations.select("source_id", "question", "labels").explode("labels").unique().collect()
        for source_id, question, label in labels.iter_rows():
            contents[source_id].labels.setdefault(question.casefold(), set()).add(label.casefold())

        is_timed = pl.col("annotated_at").is_not_null()
        of_ratings = annotations.group_by("source_id").agg(
            rated_items=pl.col("item_id").unique(),
            annotators=pl.col("annotator").drop_nulls().unique(),
            ratings=pl.struct("annotator", "question", "paper_id", "item_id").hash(),
            submissions=pl.struct("item_id", "annotated_at").hash().filter(is_timed),
            ratings_name_papers=pl.col("paper_id").is_not_null().any(),
        )
        for row in of_ratings.collect().iter_rows(named=True):
            of_source = contents[row.pop("source_id")]
            for name, value in row.items():
                setattr(of_source, name, set(value) if isinstance(value, list) else value)

        tasks = self._raw["tasks"].select("source_id", "task_id", pl.col("data").hash(), "project")
        for source_id, task_id, data, project in tasks.collect(engine="streaming").iter_rows():
            contents[source_id].tasks[task_id] = data
            contents[source_id].projects.update([project] if project else ())
        return contents


def _texts(pairs: set[tuple[int, int]]) -> set[int]:
    return {text for pair in pairs for text in pair}


def _is_number(label: str) -> bool:
    return label.lstrip("-").replace(".", "", 1).isdecimal()
