"""The first records of a file."""

from collections.abc import Iterator

from scirev.ingest.containers.record import Record
from scirev.ingest.containers.sheet import Sheet, sheets_of
from scirev.ingest.containers.table import Table, as_tables

SAMPLED_RECORDS = 1000


class Sample:
    """Takes pieces from a container as they are wanted. Iterating gives all of them, once."""

    def __init__(self, pieces: Iterator[Record | Table]) -> None:
        self.pieces: list[Record | Table] = []
        self.n_records = 0
        self._rest = pieces

    def __iter__(self) -> Iterator[Record | Table]:
        taken, self.pieces = self.pieces, []
        yield from taken
        yield from self._rest

    def fill(self, n_records: float) -> "Sample":
        while self.n_records < n_records and (piece := next(self._rest, None)) is not None:
            self.pieces.append(piece)
            self.n_records += len(piece.lines) if isinstance(piece, Table) else 1
        return self

    def sheets(self) -> list[Sheet]:
        return sheets_of(as_tables(self.pieces))


def keys_of(piece: Record | Table) -> tuple[str, ...]:
    return tuple(piece.frame.columns) if isinstance(piece, Table) else piece.header or tuple(piece.fields)
