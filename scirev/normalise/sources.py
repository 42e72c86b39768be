"""The `sources` table: what became of each file's records, and whose copies win."""

from collections.abc import Mapping

import polars as pl

from scirev.privacy.pseudonyms import PREFIX


def count_and_rank(files: pl.DataFrame, raw: Mapping[str, pl.LazyFrame]) -> pl.DataFrame:
    """Counts come from the stored rows, not from the reader, so that a lost row shows in the check."""
    loaded = pl.concat(
        rows.select("source_id", "record")
        for name, rows in raw.items()
        if name not in ("quarantine", "unscored")
    )
    counts = {
        "records_loaded": loaded.unique(),
        "records_quarantined": raw["quarantine"],
        "n_annotations": raw["annotations"],
        "n_pseudonyms": raw["annotations"].filter(pl.col("annotator").str.starts_with(PREFIX)),
        "n_sentences": raw["sentence_pairs"],
    }
    sources = files.lazy()
    for name, rows in counts.items():
        per_source = rows.group_by("source_id").agg(pl.len().cast(pl.Int64).alias(name))
        sources = sources.join(per_source, on="source_id", how="left", validate="1:1")

    # Content alone decides, never the order of loading. One file wins all of its overlap with another,
    # so a person whom the two files call differently does not become two annotators.
    best_first = (
        pl.col("container") == "viewer",
        # People correct their own files, so there one that has gone is the older.
        pl.col("is_own_table") & (pl.col("status") == "missing"),
        -pl.col("n_annotations"),
        pl.col("n_pseudonyms"),
        -pl.col("n_sentences"),
        -pl.col("records_loaded"),
        "sha256",
        "path",
        "source_id",
    )
    return (
        sources.with_columns(pl.col(*counts).fill_null(0))
        .sort(best_first, nulls_last=True)
        .with_columns(precedence=pl.int_range(1, pl.len() + 1))
        .sort("path")
        .collect(engine="streaming")
    )
