"""Blocking rules that prove that nothing is in two splits.

Papers, paragraphs and copies are worked out anew from the core tables, whatever the groups say.
"""

from collections.abc import Callable

import polars as pl

from scirev.checks.dictionary import with_existence
from scirev.checks.rule import Rule, Tables, between, one_of
from scirev.schema.model import Reference
from scirev.schema.splits import SPLITS

# Gives revisions' keys, each with a `link` that must lie in one split.
Links = Callable[[Tables], pl.LazyFrame]
_KEY = list(SPLITS.key)


def _is_skipped(tables: Tables) -> bool:
    return tables[SPLITS.name].head(1).collect().is_empty()


def _revisions_with_a_group(tables: Tables) -> pl.LazyFrame:
    rows = tables["revisions"].select(_KEY)
    rows = rows.clear() if _is_skipped(tables) else rows
    return with_existence(rows, Reference(SPLITS.key, SPLITS), tables, "has_a_group")


def _papers(tables: Tables) -> pl.LazyFrame:
    # Its imports would slow the listing of the rules.
    from scirev.documents.paper_names import PAPER_COLUMNS, paper_names

    # A revision that is left out links no versions.
    left_out = tables[SPLITS.name].filter(pl.col("split").is_null())
    placed = (
        tables["revisions"].select(PAPER_COLUMNS).join(left_out, on=_KEY, how="anti", maintain_order="left")
    )
    revisions = placed.collect(engine="streaming")
    return revisions.select(*_KEY, link=paper_names(revisions)).lazy()


def _paragraphs(tables: Tables) -> pl.LazyFrame:
    return tables["candidates"].select(*_KEY, link=pl.concat_str("dataset", "paragraph_id", separator="/"))


def _copies(tables: Tables) -> pl.LazyFrame:
    texts = (pl.col(name) for name in ("text_before", "text_after"))
    # Python also takes the four separators for white space.
    hashes = [pl.when(text.str.contains(r"[^\s\x1c-\x1f]")).then(text.hash()) for text in texts]
    return _either_side(tables["revisions"].select(*_KEY, *hashes))


def _near_duplicates(tables: Tables) -> pl.LazyFrame:
    return _either_side(tables[SPLITS.name].select(*_KEY, "before_family", "after_family"))


def _either_side(rows: pl.LazyFrame) -> pl.LazyFrame:
    return rows.unpivot(index=_KEY, variable_name="side", value_name="link")


def _together(name: str, what: str, links: Links) -> Rule:
    def project(tables: Tables) -> pl.LazyFrame:
        assigned = tables[SPLITS.name].select(*_KEY, "split").drop_nulls()
        if _is_skipped(tables):
            return assigned.with_columns(n_splits=1)
        rows = links(tables).drop_nulls("link").join(assigned, on=_KEY, maintain_order="left")
        return rows.with_columns(n_splits=pl.col("split").n_unique().over("link"))

    return Rule(SPLITS, name, f"{what} are in one split.", project, (between("n_splits", 1, 1),))


LEAK_RULES = (
    Rule(
        SPLITS,
        "all_or_none",
        "Every revision has a group, unless enrichment was skipped and none has.",
        _revisions_with_a_group,
        (one_of("has_a_group", [True]),),
    ),
    _together("no_paper_leaks", "All versions of a paper, in all datasets,", _papers),
    _together("no_paragraph_leaks", "All candidates of a paragraph", _paragraphs),
    _together("no_copy_leaks", "All copies of a text, on either side of a pair,", _copies),
    _together("no_near_duplicate_leaks", "All texts of a family of near-duplicates", _near_duplicates),
)
