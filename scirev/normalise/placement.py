"""Gives raw rows the datasets and the papers' ids that were decided after they were read."""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from scirev.ingest.readers.ratings import DEFAULT_QUESTION
from scirev.schema.labels import ADJUDICATED


class Placement(NamedTuple):
    # By source, where the dataset can differ from the one that the reader gave.
    datasets: Mapping[str, str] = {}
    # A dataset's earlier name, which answers from Label Studio can still bear, to its present one.
    renamed: Mapping[str, str] = {}
    # By source and paper_id.
    paper_prefixes: Mapping[tuple[str, str], str] = {}
    # By source, what replaces the default question and goes before any other.
    questions: Mapping[str, str] = {}


def placed(raw: Mapping[str, pl.LazyFrame], placement: Placement) -> dict[str, pl.LazyFrame]:
    datasets, renamed, prefixes, questions = placement
    tables = dict(raw)
    if datasets:
        dataset = pl.col("source_id").replace_strict(datasets, default=pl.col("dataset"))
        tables = {name: rows.with_columns(dataset=dataset) for name, rows in tables.items()}
    if renamed:
        tables["annotations"] = tables["annotations"].with_columns(pl.col("item_dataset").replace(renamed))
    if questions:
        own, given = pl.col("source_id").replace_strict(questions, default=None), pl.col("question")
        is_default = given.str.strip_suffix(ADJUDICATED) == DEFAULT_QUESTION
        rest = pl.when(is_default).then(given.str.strip_prefix(DEFAULT_QUESTION)).otherwise("_" + given)
        tables["annotations"] = tables["annotations"].with_columns(question=pl.coalesce(own + rest, given))
    if prefixes:
        by_key = {" ".join(key): prefix for key, prefix in prefixes.items()}
        prefix = pl.concat_str("source_id", "paper_id", separator=" ").replace_strict(by_key, default="")
        for name in ("revisions", "papers", "dropped_passages", "unpaired_paragraphs"):
            tables[name] = tables[name].with_columns(paper_id=prefix + pl.col("paper_id"))
    return tables
