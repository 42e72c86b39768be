"""Agreement for a data frame, files or folders, with no home and no Dagster.

The statistics are the warehouse's own SQL, run in memory.

>>> import polars as pl
>>> ratings = pl.DataFrame({"item": [1, 1, 2, 2, 3, 3], "annotator": list("ABABAB"), "label": list("xxyyxy")})
>>> alpha(ratings).select("coefficient", pl.col("value").round(3)).rows()
[('alpha_nominal', 0.444)]
"""

import os
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import duckdb
import polars as pl

from scirev.agreement.loading import load
from scirev.checks.findings import label_spellings
from scirev.errors import ScirevError
from scirev.ingest.readers.hints import NO_HINTS, Hints, parse_columns
from scirev.ingest.readers.ratings import MISSING_RATING
from scirev.normalise import merge_annotations, rules
from scirev.normalise.merge import merge
from scirev.normalise.respellings import respelling_notes
from scirev.schema.agreement_views import AGREEMENT_VIEWS, SCORED_ANNOTATIONS
from scirev.schema.labels import ADJUDICATED, INTENTION
from scirev.schema.model import Relation
from scirev.sql import create_macros, create_views, with_views_read

# One or several paths, or a Polars, pandas or Arrow table of ratings.
Data = str | os.PathLike[str] | Any

_SHOWN_SPELLINGS = 5


class LeftOutWarning(UserWarning):
    """Some of the input gave no rating, or may not be what was meant."""


class GuessWarning(UserWarning):
    """The input left something open, such as which columns are annotators. `columns` overrules the guess."""


def coefficients(data: Data, columns: str = "") -> pl.DataFrame:
    """The rows of the view `agreement`: every coefficient that applies, with its 95% interval."""
    return Ratings(data, _hints(columns)).warn().query("FROM agreement_of('scored_annotations')")


def alpha(data: Data, columns: str = "") -> pl.DataFrame:
    """As `coefficients`, for Krippendorff's alpha alone, which is quicker."""
    return Ratings(data, _hints(columns)).warn().query("FROM alpha_of('scored_annotations')")


def diagnose(data: Data, columns: str = "") -> dict[str, pl.DataFrame]:
    """`agreement` and each view that explains it, such as `label_confusion`, by name."""
    return Ratings(data, _hints(columns)).warn().views()


class Ratings:
    """Ratings that are read and merged as a run would, but under the annotators' own names."""

    def __init__(self, data: Data, hints: Hints = NO_HINTS) -> None:
        self._database = duckdb.connect()
        with ThreadPoolExecutor(1) as aside:
            macros = aside.submit(create_macros, self._database)
            self.loaded = load(data, hints)
            macros.result()
        self._raw, self._sources = self.loaded.raw, self.loaded.sources
        merged = merge_annotations(self._raw["annotations"], self._sources)
        annotations = merged.rows.select("dataset", "question", "item_id", "annotator", "slot", "labels")
        if people := self.loaded.people:
            annotations = annotations.with_columns(pl.col("annotator").replace(people))
        self.annotations = annotations.collect()
        self._conflicts = merged.conflicts
        self._database.register("annotations", self.annotations)
        question = pl.col("question")
        if self.annotations.select(
            ((question == INTENTION.name) | question.str.ends_with(ADJUDICATED)).any()
        ).item():
            create_views(self._database, [SCORED_ANNOTATIONS])
        else:
            # The view would change nothing, and double the time of a query.
            self._database.register(SCORED_ANNOTATIONS.name, self.annotations)

    def guesses(self) -> list[str]:
        """A sentence for each guess that could change a figure."""
        return [*self.loaded.guesses, *respelling_notes(self._raw["respellings"].collect())]

    def left_out(self) -> list[str]:
        """A sentence for each kind of thing that gave no rating, or may not be what was meant."""
        refused = (
            self._raw["quarantine"]
            .group_by("source_id", "reason", maintain_order=True)
            .agg(pl.col("line").min(), pl.len())
        )
        unscored = (
            self._raw["unscored"]
            .group_by("source_id", "kind", "detail", maintain_order=True)
            .agg(pl.col("n").sum())
        )
        notes = [
            f"{self._about(file)}Left out {count:,} records, first on line {line}: {reason}"
            for file, reason, line, count in refused.collect().rows()
        ]
        notes += (
            f"{self._about(file)}Not scored, {kind}: {n:,}" + (f" ({detail})" if detail else "")
            for file, kind, detail, n in unscored.collect().rows()
        )
        if len(self._conflicts):
            first = self._conflicts.row(0, named=True)
            notes.append(
                f"Replaced {len(self._conflicts):,} ratings by the annotator's later one of the same item, "
                f"such as line {first['other_line']} of {first['other_source_id']} "
                f"by line {first['kept_line']}"
            )
        alike = label_spellings(self.annotations.lazy()).drop_nulls("also_spelt").collect(engine="streaming")
        notes += (
            f"`{label}` and `{other}` count as two labels of {question}. If they are one, spell them alike."
            for _, question, label, other in alike.head(_SHOWN_SPELLINGS).rows()
        )
        return notes

    def _about(self, file: str) -> str:
        return f"{file}: " if len(self._sources) > 1 else ""

    def label_counts(self, dataset: str | None = None) -> pl.DataFrame:
        annotations = self.annotations.filter(dataset=dataset) if dataset else self.annotations
        labels = annotations.select("question", label="labels").explode("label")
        return (
            labels.group_by("question", "label")
            .len("n")
            .sort("question", "n", "label", descending=[False, True, False])
        )

    def warn(self) -> "Ratings":
        for guess in self.guesses():
            warnings.warn(guess, GuessWarning, stacklevel=3)
        for note in (*self.loaded.refusals, *self.left_out()):
            if MISSING_RATING not in note:
                warnings.warn(note, LeftOutWarning, stacklevel=3)
        return self

    def query(self, sql: str) -> pl.DataFrame:
        return pl.DataFrame(self._database.sql(sql))

    def views(self, wanted: Sequence[Relation] = AGREEMENT_VIEWS) -> dict[str, pl.DataFrame]:
        is_truncated = pl.col("before_is_cut") | pl.col("after_is_cut")
        revisions = self._raw["revisions"].with_columns(is_truncated=is_truncated)
        for name, copies, rule in (
            ("revisions", revisions, rules.REVISION),
            ("tasks", self._raw["tasks"], rules.TASK),
        ):
            self._database.register(name, merge(copies, rule, self._sources).rows.collect())
        self._database.begin()
        try:
            create_views(
                self._database, [view for view in with_views_read(wanted) if view in AGREEMENT_VIEWS]
            )
            return {view.name: self.query(f"FROM {view.name}") for view in wanted}
        finally:
            self._database.rollback()


def _hints(columns: str) -> Hints:
    try:
        return Hints(parse_columns(columns)) if columns else NO_HINTS
    except ValueError as error:
        raise ScirevError(f"`columns` {error}") from error
