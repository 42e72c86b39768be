"""The real corpora as tables, through scirev's own readers."""

from pathlib import Path

import polars as pl

from scirev.ingest.ingestion import Ingestion
from scirev.privacy.pseudonyms import Pseudonyms


def raw_tables(path: Path) -> dict[str, pl.DataFrame]:
    batches = list(Ingestion(path, "source", Pseudonyms(b"benchmark")).batches())
    names = {name for batch in batches for name in batch}
    return {name: pl.concat(batch[name] for batch in batches if name in batch) for name in names}


def pararev_tables(data: Path) -> tuple[pl.LazyFrame, pl.LazyFrame]:
    """The 641 annotated revisions, and their annotations."""
    tables = raw_tables(data / "pararev" / "pararev_early_annotated.jsonl")
    return tables["revisions"].lazy().with_columns(is_truncated=False), tables["annotations"].lazy()
