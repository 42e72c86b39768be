"""What files hold, as far as that tells whether they belong together."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from scirev.datasets.shown import GIVEN_ID, digests_of_pair, text_hashes

# Below this share, ids are taken to be equal by chance, as two lists that count from 1 are.
MOST = 0.75
_POOLED = (
    *("rated_items", "annotators", "ratings", "shown"),
    *("tasks", "submissions", "projects", "task_data", "given_ids", "annotation_ids"),
)
_RATING = ("annotator", "question", "paper_id", "item_id")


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
    # Each rated item's digest of the text that was shown, where the file has it.
    shown: dict[str, str] = field(default_factory=dict)
    # Label Studio's: each task's id with a hash of its data, and a hash of each annotation with its time.
    tasks: dict[str, int] = field(default_factory=dict)
    submissions: set[int] = field(default_factory=set)
    projects: set[str] = field(default_factory=set)
    task_data: set[int] = field(default_factory=set)
    # The `id` in a task's data, by the task's own.
    given_ids: dict[str, str] = field(default_factory=dict)
    # A hash of each annotation's id with its task's.
    annotation_ids: set[int] = field(default_factory=set)

    @property
    def items(self) -> set[str]:
        return self.rated_items | self.pairs.keys()

    def add(self, other: "Contents") -> None:
        for item, texts in other.pairs.items():
            self.pairs[item] = self.pairs.get(item, set()) | texts
        for question, labels in other.labels.items():
            self.labels.setdefault(question, set()).update(labels)
        for name in _POOLED:
            getattr(self, name).update(getattr(other, name))
        self.ratings_name_papers |= other.ratings_name_papers

    def repeats_ratings_of(self, other: "Contents") -> bool:
        """In one dataset, one of two answers by the same annotator would be lost."""
        return not self.ratings.isdisjoint(other.ratings)

    def has_other_texts_than(self, other: "Contents") -> bool:
        """Most ids that both have stand for pairs with no text in common, or were shown with other texts."""
        shared = self.pairs.keys() & other.pairs.keys()
        n_alike = sum(not _texts(self.pairs[item]).isdisjoint(_texts(other.pairs[item])) for item in shared)
        shown = self.shown.keys() & other.shown.keys()
        n_alike += sum(self.shown[item] == other.shown[item] for item in shown)
        return n_alike < (len(shared) + len(shown)) / 2

    def n_tasks_like(self, other: "Contents") -> int:
        """With equal data, under whatever ids."""
        return len(self.task_data & other.task_data)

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

    def answers(self, source_id: str) -> set[int]:
        """A hash for each rating with its labels."""
        return set(self._answers.get(source_id, ()))

    def shown_digests(self, source_id: str) -> set[str]:
        """Those that ratings have if they were shown the source's pairs."""
        return self._shown_digests[source_id]

    @cached_property
    def _shown_digests(self) -> dict[str, set[str]]:
        pairs = self._raw["revisions"].select("source_id", "text_before", "text_after").fill_null("")
        digests: dict[str, set[str]] = defaultdict(set)
        for source_id, before, after in pairs.collect(engine="streaming").iter_rows():
            digests[source_id] |= digests_of_pair(before, after)
        return digests

    @cached_property
    def _answers(self) -> dict[str, list[int]]:
        answer = pl.struct(*_RATING, pl.col("labels").list.join("\n")).hash()
        return dict(self._raw["annotations"].group_by("source_id").agg(answer).collect().iter_rows())

    @cached_property
    def _contents(self) -> dict[str, Contents]:
        contents: dict[str, Contents] = defaultdict(Contents)
        pairs = (
            self._raw["revisions"]
            .select("source_id", "revision_id", *text_hashes())
            .collect(engine="streaming")
        )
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
            ratings=pl.struct(_RATING).hash(),
            annotation_ids=pl.struct("item_id", "annotation_id")
            .hash()
            .filter(pl.col("annotation_id").is_not_null()),
            submissions=pl.struct("item_id", "annotated_at").hash().filter(is_timed),
            ratings_name_papers=pl.col("paper_id").is_not_null().any(),
        )
        for row in of_ratings.collect().iter_rows(named=True):
            of_source = contents[row.pop("source_id")]
            for name, value in row.items():
                setattr(of_source, name, set(value) if isinstance(value, list) else value)

        shown = (
            annotations.select("source_id", "item_id", "shown_digest")
            .drop_nulls()
            .unique(maintain_order=True)
        )
        for source_id, item, digest in shown.collect().iter_rows():
            contents[source_id].shown[item] = digest
        self._add_tasks(contents, annotations)
        return contents

    def _add_tasks(self, contents: dict[str, Contents], annotations: pl.LazyFrame) -> None:
        columns = "source_id", "task_id", pl.col("data").hash(), "project", GIVEN_ID
        tasks = self._raw["tasks"].select(columns).collect(engine="streaming")
        if tasks.is_empty():
            return
        for source_id, task_id, data, project, given_id in tasks.iter_rows():
            of_source = contents[source_id]
            of_source.tasks[task_id] = data
            of_source.task_data.add(data)
            of_source.projects.update([project] if project else ())
            if given_id is not None:
                of_source.given_ids[task_id] = given_id
        # Under another id, a task with the same data is still rated a second time.
        rated = annotations.join(
            tasks.lazy(), left_on=["source_id", "item_id"], right_on=["source_id", "task_id"]
        )
        by_data = rated.group_by("source_id").agg(pl.struct("annotator", "question", "data").hash())
        for source_id, ratings in by_data.collect().iter_rows():
            contents[source_id].ratings.update(ratings)


def _texts(pairs: set[tuple[int, int]]) -> set[int]:
    return {text for pair in pairs for text in pair}


def _is_number(label: str) -> bool:
    return label.lstrip("-").replace(".", "", 1).isdecimal()
