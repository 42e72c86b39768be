"""Parquet. A record's line is its row number."""

import gzip
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack

import polars as pl

from scirev.errors import RefusedFile
from scirev.ingest.containers.input_file import InputFile
from scirev.ingest.containers.record import HeaderTest
from scirev.ingest.containers.table import Table

_BATCH_ROWS = 16_384


def records(file: InputFile, _: HeaderTest) -> Iterator[Table]:
    if not file.head.startswith(b"PAR1"):
        return
    import pyarrow as pa
    import pyarrow.parquet as pq

    with ExitStack() as stack:
        stream = stack.enter_context(file.open())
        if isinstance(stream, gzip.GzipFile):
            # Parquet is read back to front, and every backward seek would unzip it again.
            unzipped = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, unzipped)
            stream = unzipped
        try:
            line = 1
            for batch in pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False).iter_batches(
                _BATCH_ROWS
            ):
                batch.validate(full=True)
                yield Table.of_frame(pl.DataFrame(batch), line)
                line += len(batch)
        except pa.ArrowException as error:
            raise RefusedFile(f"damaged Parquet file: {error}") from error
