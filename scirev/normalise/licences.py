"""Gives rows the licence that arXiv's metadata has for their version of a paper.

Each version has a licence of its own, and an entry of the metadata tells only that of the latest.
"""

import polars as pl

from scirev.mining.licences import licence_key, version_number


def with_licences(rows: pl.LazyFrame, licences: pl.LazyFrame) -> pl.LazyFrame:
    if licences.head(1).collect().is_empty():
        return rows.with_columns(licence=pl.lit(None, pl.String))
    columns = rows.collect_schema().names()
    # Only EarlySciRev's rows have an id_origin. Its ids name no version, but it took the first.
    is_first = pl.col("id_origin").is_not_null() if "id_origin" in columns else pl.lit(False)
    # A comparison of versions holds text of an earlier one.
    spans_versions = pl.col("version_before").is_not_null() if "version_before" in columns else pl.lit(False)
    licence = pl.when(is_first).then("first_licence").otherwise("licence")
    return (
        rows.join(_by_paper(rows, licences).lazy(), on="paper_id", how="left", maintain_order="left")
        .with_columns(licence=pl.when(~spans_versions).then(licence))
        .drop("first_licence")
    )


def _by_paper(rows: pl.LazyFrame, licences: pl.LazyFrame) -> pl.DataFrame:
    """The licence of the version that each id names, or else of the latest; and that of the first."""
    papers = rows.select("paper_id").drop_nulls().unique().collect(engine="streaming")
    papers = papers.with_columns(
        key=pl.Series(map(licence_key, papers["paper_id"]), dtype=pl.String),
        version=pl.Series(map(version_number, papers["paper_id"]), dtype=pl.Int64),
    )
    licence, version, latest = pl.col("licence"), pl.col("version"), pl.col("latest_version")
    return (
        licences.rename({"paper_id": "key"})
        .join(papers.lazy(), on="key")
        .sort("updated_on", "latest_version", "licence")
        .group_by("paper_id")
        .agg(
            licence=licence.filter(version.is_null() | (version == latest)).last(),
            first_licence=licence.filter(latest == 1).last(),
        )
        .collect(engine="streaming")
    )
