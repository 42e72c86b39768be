"""A later export of a Label Studio project decides each task that it has, also by what it no longer holds."""

from collections.abc import Mapping

import polars as pl

from scirev.datasets.files import EXPORT_NAME, LABEL_STUDIO_FORMATS, NESTED_EXPORT

_RECORD = ["source_id", "record"]
_ANSWER = ["dataset", "question", "item_id", "annotator", "labels"]


def without_superseded(raw: Mapping[str, pl.LazyFrame], files: pl.DataFrame) -> dict[str, pl.LazyFrame]:
    """An answer that the later export does not repeat is counted in `unscored`, as replaced."""
    tables = dict(raw)
    exports = files.filter(pl.col("format").is_in(LABEL_STUDIO_FORMATS), pl.len().over("dataset") > 1)
    if len(exports) < 2:
        return tables
    in_exports = pl.col("source_id").is_in(exports["source_id"].implode())
    tasks = raw["tasks"].select(*_RECORD, "dataset", "task_id", "project", "updated_at").collect()
    answers = raw["annotations"].filter(in_exports).select(*_RECORD, "line", *_ANSWER).collect()
    superseded = _superseded(tasks, answers, exports)

    # A flat export can lose a whole question, which is no reason to drop its answers.
    asked = answers.select("question", later="source_id").unique()
    dropped = answers.join(superseded, on=_RECORD).join(asked, on=["later", "question"], how="semi")
    dropped_keys = dropped.lazy().select(*_RECORD, "question")
    tables["annotations"] = raw["annotations"].join(
        dropped_keys, on=dropped_keys.collect_schema().names(), how="anti", maintain_order="left"
    )
    for name in ("revisions", "tasks"):
        given_again = superseded.lazy().join(raw[name].select(later="source_id"), on="later", how="semi")
        tables[name] = raw[name].join(given_again, on=_RECORD, how="anti", maintain_order="left")
    kept = answers.join(dropped, on=[*_RECORD, "question"], how="anti")
    replaced = dropped.join(kept, on=_ANSWER, how="anti").unique([*_RECORD, "item_id", "annotator"])
    unscored = replaced.sort(*_RECORD).select(
        *_RECORD, "line", "dataset", "task_id", kind=pl.lit("replaced"), n=pl.lit(1, pl.Int64)
    )
    tables["unscored"] = pl.concat([raw["unscored"], unscored.lazy()], how="diagonal")
    return tables


def _superseded(tasks: pl.DataFrame, answers: pl.DataFrame, exports: pl.DataFrame) -> pl.DataFrame:
    """The records whose task a `later` export of the same project has too."""
    tasks = tasks.join(_in_order(tasks, answers, exports), on="source_id")
    later = tasks.select("dataset", "task_id", later="source_id", its_project="project", its_place="place")
    # Exports with no annotator in common are parts of one campaign, and neither updates the other.
    annotators = answers.select("source_id", "annotator").unique()
    return (
        tasks.join(later.unique(), on=["dataset", "task_id"])
        .filter(pl.col("its_place") > pl.col("place"))
        .filter((pl.col("its_project") == pl.col("project")).fill_null(True))
        .join(annotators, on="source_id")
        .join(annotators.rename({"source_id": "later"}), on=["later", "annotator"], how="semi")
        .select(*_RECORD, "task_id", "later")
        .unique()
    )


def _in_order(tasks: pl.DataFrame, answers: pl.DataFrame, exports: pl.DataFrame) -> pl.DataFrame:
    """Each export's `place` in time, by its name and its content before the file's own date."""
    named = pl.col("path").str.extract(f"({EXPORT_NAME})").str.replace(EXPORT_NAME, "${2}T${3}:${4}")
    return (
        exports.join(tasks.group_by("source_id").agg(pl.col("updated_at").max()), on="source_id")
        .join(answers.group_by("source_id").len(), on="source_id")
        .sort(
            pl.max_horizontal(named, "updated_at"),
            pl.col("format") == NESTED_EXPORT,
            "len",
            "modified_at",
            "path",
        )
        .select("source_id", place=pl.int_range(pl.len()))
    )
