"""A later export of a Label Studio project decides each task that it has, also by what it no longer holds."""

from collections.abc import Mapping

import polars as pl

from scirev.datasets.files import EXPORT_NAME, LABEL_STUDIO_FORMATS, NESTED_EXPORT

_RECORD = ["source_id", "record"]
_ANSWER = ["dataset", "question", "item_id", "annotator", "labels"]
_SUBMISSION = ["annotation_id", "annotated_at"]


def without_superseded(raw: Mapping[str, pl.LazyFrame], files: pl.DataFrame) -> dict[str, pl.LazyFrame]:
    """An answer that the later export does not repeat is counted in `unscored`, as replaced."""
    tables = dict(raw)
    exports = files.filter(pl.col("format").is_in(LABEL_STUDIO_FORMATS), pl.len().over("dataset") > 1)
    if len(exports) < 2:
        return tables
    in_exports = pl.col("source_id").is_in(exports["source_id"].implode())
    tasks = raw["tasks"].select(*_RECORD, "dataset", "task_id", "project", "updated_at").collect()
    answers = raw["annotations"].filter(in_exports).select(*_RECORD, "line", *_ANSWER, *_SUBMISSION).collect()
    order = _in_order(tasks, answers, exports)
    if later_names := _later_names(answers.join(order, on="source_id")):
        key = pl.concat_str("source_id", "annotator", separator=" ")
        renamed = [
            key.replace_strict(later_names, default=pl.col(name)).alias(name)
            for name in ("annotator", "slot")
        ]
        answers, tables["annotations"] = (
            answers.with_columns(renamed[0]),
            raw["annotations"].with_columns(renamed),
        )
    superseded = _superseded(tasks.join(order, on="source_id"), answers)

    # A flat export can lose a whole question, which is no reason to drop its answers.
    asked = answers.select("question", later="source_id").unique()
    dropped = answers.join(superseded, on=_RECORD).join(asked, on=["later", "question"], how="semi")
    dropped_keys = dropped.lazy().select(*_RECORD, "question")
    tables["annotations"] = tables["annotations"].join(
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


def _later_names(answers: pl.DataFrame) -> dict[str, str]:
    """By source and annotator, what the latest export with one of their annotations calls them."""
    made = answers.with_columns(
        # To the second, and without the letter between date and time, in which the forms differ.
        pl.col("annotated_at").str.replace_all(r"\D", "").str.head(14),
        is_alone=pl.col("annotator").n_unique().over("source_id") == 1,
        is_number=pl.col("annotator").str.contains(r"^\d+$"),
    )
    same = ["dataset", "item_id", *_SUBMISSION]
    made = made.select(*same, "source_id", "annotator", "place", "format", "is_alone", "is_number").unique()
    # Lone annotators who are named in the same way are two people, each with a server.
    are_two = pl.all_horizontal(
        "is_alone",
        "is_alone_right",
        *(pl.col(name) == pl.col(f"{name}_right") for name in ("format", "is_number")),
    )
    links = (
        made.join(made, on=same)
        .filter(pl.col("place") < pl.col("place_right"), ~are_two)
        .select("source_id", "annotator", "source_id_right", "annotator_right", "place", "place_right")
        .unique()
        .sort("place", "place_right", "annotator_right", descending=[True, False, False])
    )
    names: dict[str, str] = {}
    for source_id, name, later, later_name, *_ in links.iter_rows():
        if (latest := names.get(f"{later} {later_name}", later_name)) != name:
            names[f"{source_id} {name}"] = latest
    return names


def _superseded(tasks: pl.DataFrame, answers: pl.DataFrame) -> pl.DataFrame:
    """The records whose task a `later` export of the same project has too."""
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
        .select("source_id", "format", place=pl.int_range(pl.len()))
    )
