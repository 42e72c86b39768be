"""How what annotators were shown is compared with pairs."""

import polars as pl

from scirev.ingest.readers.ratings.shown import shown_digest

# Of a task, the `id` in its data.
GIVEN_ID = pl.col("data").str.json_path_match("$.id").alias("given_id")


def text_hashes() -> list[pl.Expr]:
    return [pl.col(name).str.replace_all(r"\s", "").hash() for name in ("text_before", "text_after")]


def digests_of_pair(before: str, after: str) -> set[str]:
    """The `shown_digest` of either text, and of both in one cell."""
    return set(map(shown_digest, (before, after, *(before + sign + after for sign in ("", "→", "->", "|")))))
