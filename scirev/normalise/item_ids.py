"""In people's own files, one id can stand for several items. These get ids of their own."""

from collections.abc import Mapping

import polars as pl

Tables = Mapping[str, pl.LazyFrame]

_RECORD = ["source_id", "record"]
_ITEM = ["dataset", "item"]
_ID_COLUMNS = {"revisions": "revision_id", "annotations": "item_id"}


def with_distinct_ids(raw: Tables, files: pl.DataFrame) -> tuple[Tables, pl.DataFrame]:
    """An id that restarts in each paper becomes `paper:id`, and unrelated pairs under one id `id#2`.

    Also returns rows for `respellings`.
    """
    tables, own = dict(raw), files.filter("is_own_table")["source_id"]
    if own.is_empty():
        return tables, pl.DataFrame()
    is_own = pl.col("source_id").is_in(own.implode())
    pairs = (
        raw["revisions"]
        .filter(is_own, ~pl.col("before_is_cut"), ~pl.col("after_is_cut"))
        .select(
            *_RECORD, "dataset", "paper_id", pl.col("text_before", "text_after").hash(), item="revision_id"
        )
        .collect(engine="streaming")
        .filter(pl.len().over(_ITEM) > 1)
    )
    ratings = (
        raw["annotations"]
        .filter(is_own, pl.col("paper_id").is_not_null())
        .select(*_RECORD, "dataset", "paper_id", item="item_id")
        .collect(engine="streaming")
    )
    restarting = pl.concat(
        [_in_several_papers(pairs, ["text_before", "text_after"]), _in_several_papers(ratings)]
    )
    new_ids = pl.concat(
        rows.join(restarting, on=_ITEM, how="semi", maintain_order="left")
        .drop_nulls("paper_id")
        .select(*_RECORD, *_ITEM, new_id=pl.format("{}:{}", "paper_id", "item"))
        for rows in (pairs, ratings)
    ).unique(_RECORD)
    in_papers = pairs.join(new_ids.drop(_ITEM), on=_RECORD, how="left", maintain_order="left")
    numbered = _numbered(in_papers.with_columns(item=pl.coalesce("new_id", "item")))
    new_ids = pl.concat([pairs.join(numbered, on=_RECORD).select(new_ids.columns), new_ids])
    new_ids = new_ids.unique(_RECORD, keep="first")
    for name, column in _ID_COLUMNS.items() if len(new_ids) else ():
        rows = raw[name].join(new_ids.lazy().drop(_ITEM), on=_RECORD, how="left", maintain_order="left")
        tables[name] = rows.with_columns(pl.coalesce("new_id", column).alias(column)).drop("new_id")
    respellings = new_ids.group_by("dataset", given="item", stored="new_id").agg(n=pl.len())
    return tables, respellings.with_columns(kind=pl.lit("id"))


def _in_several_papers(rows: pl.DataFrame, texts: list[str] | None = None) -> pl.DataFrame:
    """With the same `texts`, it is one pair whose paper was corrected."""
    differ = [pl.col("paper_id").drop_nulls().n_unique() > 1]
    differ += [pl.struct(texts).n_unique() > 1] if texts else []
    return rows.group_by(_ITEM).agg(restarts=pl.all_horizontal(differ)).filter("restarts").select(_ITEM)


def _numbered(pairs: pl.DataFrame) -> pl.DataFrame:
    """A pair that shares one of its texts with an earlier one is a copy or a correction of it."""
    rows = pairs.filter(pl.col("text_before").n_unique().over(_ITEM) > 1)
    numbers: dict[tuple[str, str], dict[tuple[str, int], int]] = {}
    n_pairs: dict[tuple[str, str], int] = {}
    new_ids = []
    for row in rows.iter_rows(named=True):
        item = row["dataset"], row["item"]
        seen = numbers.setdefault(item, {})
        texts = [(side, row[side]) for side in ("text_before", "text_after")]
        number = next((seen[text] for text in texts if text in seen), None)
        if number is None:
            number = n_pairs[item] = n_pairs.get(item, 0) + 1
        for text in texts:
            seen.setdefault(text, number)
        if number > 1:
            new_ids.append((row["source_id"], row["record"], f"{row['item']}#{number}"))
    return pl.DataFrame(
        new_ids, {"source_id": pl.String, "record": pl.Int64, "new_id": pl.String}, orient="row"
    )


def with_papers_of_ratings(raw: Tables) -> dict[str, pl.LazyFrame]:
    """A pair without a paper takes the one that its ratings give."""
    papers = (
        raw["annotations"]
        .drop_nulls("paper_id")
        .group_by("dataset", revision_id="item_id")
        .agg(rated_paper=pl.min("paper_id"))
        .collect(engine="streaming")
    )
    if papers.is_empty():
        return dict(raw)
    rows = raw["revisions"].join(
        papers.lazy(), on=["dataset", "revision_id"], how="left", maintain_order="left"
    )
    return {**raw, "revisions": rows.with_columns(pl.coalesce("paper_id", "rated_paper")).drop("rated_paper")}
