"""What a function gives, where a command streams to a file."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from scirev.files.out_file import write_rows


def gathered(schema: pl.Schema, batches: Iterable[pl.DataFrame], out: Path | None) -> pl.DataFrame:
    """All rows as one frame. They are also written to `out`, if there is one."""
    rows = pl.concat([schema.to_frame(), *batches])
    if out:
        write_rows(out, schema, [rows])
    return rows
