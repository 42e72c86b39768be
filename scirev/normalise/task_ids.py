"""Label Studio numbers tasks itself. One that shows a pair, or another export's task, takes that one's id."""

from collections.abc import Mapping

import polars as pl

from scirev.datasets.files import LABEL_STUDIO_FORMATS
from scirev.datasets.shown import GIVEN_ID, text_hashes
from scirev.schema import task_keys

Tables = Mapping[str, pl.LazyFrame]

_RECORD = ["source_id", "record"]
_TEXTS = ["text_before", "text_after"]
_TASK = ["source_id", "task_id"]


def with_shared_ids(raw: Tables, files: pl.DataFrame) -> tuple[Tables, pl.DataFrame]:
    """Also returns rows for `respellings`."""
    files = files.filter(pl.len().over("dataset") > 1)
    exports = files.filter(pl.col("format").is_in(LABEL_STUDIO_FORMATS))
    if exports.is_empty():
        return raw, pl.DataFrame()
    in_exports = pl.col("source_id").is_in(exports["source_id"].implode())
    revisions = (
        raw["revisions"]
        .filter(pl.col("dataset").is_in(exports["dataset"].implode()))
        .select(*_RECORD, "dataset", "revision_id", "paper_id", *text_hashes())
        .collect(engine="streaming")
    )
    tasks = (
        raw["tasks"]
        # Answers to scirev's own tasks already name their items.
        .filter(in_exports, ~pl.col("data").str.contains(f'"{task_keys.ITEM_ID}"', literal=True))
        .select(*_RECORD, "dataset", "task_id", pl.col("data").hash(), GIVEN_ID)
        .collect(engine="streaming")
        .join(revisions.select(*_RECORD, *_TEXTS), on=_RECORD, how="left", maintain_order="left")
    )
    pairs = revisions.filter(~in_exports).unique(
        ["dataset", "revision_id", "paper_id"], keep="first", maintain_order=True
    )
    distinct = tasks.unique(_TASK, keep="first", maintain_order=True).join(
        exports.select("source_id", "path"), on="source_id"
    )
    new_ids = _new_ids(_with_pairs(distinct, pairs), pairs).filter(pl.col("new_id") != pl.col("task_id"))
    if new_ids.is_empty():
        return raw, pl.DataFrame()

    changed = tasks.select(*_RECORD, "task_id").join(new_ids, on=_TASK)
    changes = changed.select(*_RECORD, "new_id", "is_pair", "pair_paper", old_id="task_id").lazy()
    tables = dict(raw)
    for name, column in (("tasks", "task_id"), ("revisions", "revision_id"), ("annotations", "item_id")):
        # What follows the task's id is a Repeater's index.
        new_id = pl.col("new_id") + pl.col(column).str.strip_prefix(pl.col("old_id"))
        rows = raw[name].join(changes, on=_RECORD, how="left", maintain_order="left")
        if name == "revisions":
            rows = rows.filter(pl.col("is_pair").ne_missing(True))
        elif name == "annotations":
            rows = rows.with_columns(paper_id=pl.coalesce("pair_paper", "paper_id"))
        tables[name] = rows.with_columns(pl.coalesce(new_id, column).alias(column)).select(
            raw[name].collect_schema().names()
        )
    respellings = new_ids.group_by("dataset", given="task_id", stored="new_id").agg(n=pl.len())
    return tables, respellings.with_columns(kind=pl.lit("task"))


def _with_pairs(tasks: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """Adds the `pair` that a task shows, and its paper. Texts decide; among equal pairs, an id does."""
    known = pairs.select("dataset", *_TEXTS, pair="revision_id", pair_paper="paper_id")
    by_texts = tasks.join(known, on=["dataset", *_TEXTS], maintain_order="left_right").sort(
        pl.col("pair").ne_missing(pl.coalesce("given_id", "task_id")), maintain_order=True
    )
    by_id = tasks.join(known.with_columns(given_id="pair"), on=["dataset", "given_id"]).filter(
        pl.col("text_before").is_null()
        | pl.any_horizontal(pl.col(text) == pl.col(f"{text}_right") for text in _TEXTS)
    )
    # An id that restarts in each paper does not tell the paper.
    by_id = by_id.with_columns(pair_paper=pl.when(pl.len().over(_TASK) == 1).then("pair_paper"))
    found = pl.concat(rows.select(*_TASK, "pair", "pair_paper") for rows in (by_texts, by_id))
    found = found.unique(_TASK, keep="first")
    # Tasks of one export that show the same pair ask different things about it.
    return tasks.join(found.filter(pl.len().over("source_id", "pair") == 1), on=_TASK, how="left")


def _new_ids(tasks: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """The export with the lowest numbers keeps them, since it is the oldest project's."""
    lowest = pl.col("task_id").cast(pl.Int64, strict=False).min().over("source_id")
    # Tasks that one export has twice were meant to be two.
    data = pl.when(pl.len().over("source_id", "data") == 1).then("data")
    tasks = tasks.with_columns(data).sort(lowest, "path", "record", nulls_last=True)
    first_source = pl.when(pl.col("data").is_not_null()).then(
        pl.col("source_id").first().over("dataset", "data")
    )
    first_id = pl.when(first_source != pl.col("source_id")).then(
        pl.col("task_id").first().over("dataset", "data")
    )
    tasks = tasks.with_columns(found=pl.coalesce("pair", first_id), is_pair=pl.col("pair").is_not_null())

    # In an export that is numbered in its own way, a task that is new must not take another item's id.
    is_renumbered = (pl.col("found") != pl.col("task_id")).any().over("source_id")
    is_pairs_id = pl.struct("dataset", revision_id="task_id").is_in(
        pairs.select("dataset", "revision_id").to_struct().implode()
    )
    rank = pl.col("found").is_null().cum_sum().over("dataset", "task_id") + is_pairs_id
    own_id = (
        pl.when(is_renumbered & (rank > 1)).then(pl.format("{}#{}", "task_id", rank)).otherwise("task_id")
    )
    tasks = tasks.with_columns(own_id=own_id)
    earlier = pl.when(pl.col("found").is_not_null()).then(
        pl.coalesce("pair", "own_id").first().over("dataset", "data")
    )
    return tasks.select(
        *_TASK, "dataset", "is_pair", "pair_paper", new_id=pl.coalesce("pair", earlier, "own_id")
    )
