"""Applies ParaRev's rules to each whole revision whose sentences are aligned."""

from collections.abc import Iterable, Iterator
from functools import partial

import polars as pl

from resources.enrichments.enrichment import REVISION_KEY, TEXTS, Enrichment, Tables, Work, in_batches
from resources.sources.settings import remembered_settings
from scirev.schema.changes import SELECTION
from scirev.schema.frames import polars_schema
from scirev.schema.tables import REVISIONS, SENTENCE_PAIRS
from scirev.versions.measuring import selection_reasons
from scirev.versions.selection import Selection


def select(work: Work) -> Tables:
    rules = _rules(work)
    aligned = work.tables["revisions"].filter(pl.col("n_sentences_before") > 0, ~pl.col("is_truncated"))
    lengths = aligned.select(*REVISION_KEY, "n_sentences_before")
    sentences = work.tables["sentence_pairs"].join(lengths, on=REVISION_KEY, maintain_order="left")
    # The same texts can be aligned in another way.
    pair_hash = pl.struct("position", "n_sentences_before", *TEXTS[:2]).hash()
    hashes = sentences.select(*REVISION_KEY, text_hash=pair_hash)
    rows = work.fill(
        work.cache("selection", polars_schema(SELECTION), f"{work.code_version} {rules}"),
        aligned,
        lambda: partial(selected, rules),
        "Selecting among",
        batches=lambda pending: _whole_alignments(in_batches(sentences, pending)),
        keys=hashes.group_by(REVISION_KEY).agg(pl.col("text_hash").bitwise_xor()),
    )
    return {SELECTION.name: rows}


def selected(rules: Selection, sentence_pairs: pl.DataFrame) -> pl.DataFrame:
    revisions = sentence_pairs.unique(REVISION_KEY, maintain_order=True)
    judged = revisions.join(selection_reasons(sentence_pairs, rules), on=REVISION_KEY, maintain_order="left")
    return judged.with_columns(is_selected=pl.col("reasons").list.len() == 0)


def _rules(work: Work) -> Selection:
    return remembered_settings(work.home).selection


def _whole_alignments(sentence_pairs: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Holds a revision's sentences back until all its `n_sentences_before` have come."""
    held: list[pl.DataFrame] = []
    is_whole = pl.len().over(REVISION_KEY) == pl.col("n_sentences_before")
    for batch in sentence_pairs:
        rows = pl.concat([*held, batch])
        held = [rows.filter(~is_whole)]
        yield rows.filter(is_whole)


ENRICHMENT = Enrichment(
    name="apply_selection",
    inputs=(REVISIONS, SENTENCE_PAIRS),
    outputs=(SELECTION,),
    function=select,
    settings=_rules,
)
