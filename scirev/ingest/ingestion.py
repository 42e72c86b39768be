"""Reads one file."""

import gzip
import traceback
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl
from polars.exceptions import PanicException

import scirev
from scirev.errors import RefusedFile, ScirevError, UnreadableFile
from scirev.ingest.containers.input_file import InputFile
from scirev.ingest.containers.table import one_by_one
from scirev.ingest.conversion import Batch, Conversion
from scirev.ingest.readers.base import TableReader
from scirev.ingest.readers.hints import NO_HINTS, Hints
from scirev.ingest.recognise import recognise, recognise_frame
from scirev.ingest.whole_table import WholeTable
from scirev.privacy.pseudonyms import Pseudonyms

_PACKAGE = scirev.__path__[0]


class Ingestion(Conversion):
    """Recognises a file when it is made, and reads it as `batches` is consumed. Both raise RefusedFile."""

    def __init__(self, path: Path, source_id: str, pseudonyms: Pseudonyms, hints: Hints = NO_HINTS) -> None:
        with refusing_unreadable():
            self.file = InputFile(path)
            found = recognise(self.file, hints)
            origin = found.origin(self.file.stem, pseudonyms)
            super().__init__(found.reader, origin, source_id)
            if isinstance(found.reader, TableReader):
                self.whole = WholeTable(found.reader, found.pieces, origin)
            elif found.reader.survey:
                origin.surveyed = found.reader.survey(one_by_one(found.pieces), origin)
                found = recognise(self.file, hints)
        self.container, self.pieces = found.container, found.pieces

    def batches(self) -> Iterator[Batch]:
        with refusing_unreadable():
            yield from self.convert(self.pieces)


def read_frame(
    frame: pl.DataFrame, pseudonyms: Pseudonyms, hints: Hints = NO_HINTS, stem: str = "ratings"
) -> tuple[Conversion, list[Batch]]:
    """A frame's raw rows, as a Parquet file of it would give them but with no text in quarantine.

    Raises RefusedFile.
    """
    found = recognise_frame(frame, hints)
    origin = found.origin(stem, pseudonyms)
    if found.reader.survey:
        origin.surveyed = found.reader.survey(one_by_one(found.pieces), origin)
        found = recognise_frame(frame, hints)
    conversion = Conversion(found.reader, origin, "")
    conversion.keeps_bad_records = False
    return conversion, list(conversion.convert(found.pieces))


@contextmanager
def refusing_unreadable() -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise RefusedFile(f"the gzip data is cut short or damaged: {error}") from error
    except OSError as error:
        raise UnreadableFile(f"cannot be read: {error.strerror or error}") from error
    except (ScirevError, MemoryError):
        raise
    # One strange file must not stop the others. The message is left out, since it can quote a name.
    except (Exception, PanicException) as error:
        ours = [at for at in traceback.extract_tb(error.__traceback__) if at.filename.startswith(_PACKAGE)]
        fault = f"{type(error).__name__} in {Path(ours[-1].filename).name}, line {ours[-1].lineno}"
        raise RefusedFile(
            f"a value in it could not be converted, perhaps by a fault of scirev's ({fault})"
        ) from error
