"""Small inputs share Parquet files, since each file costs every later run a millisecond or two."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import polars as pl

from resources.sources.source_list import Source
from resources.storage.shards import Shards
from scirev.ingest.conversion import Batch

_HELD_BYTES = 8 * 2**20

# Raw table name to its Parquet files.
ShardNames = dict[str, list[str]]


class ShardWriter:
    def __init__(self, shards: Shards) -> None:
        self._shards = shards
        self._held: dict[str, list[tuple[ShardNames, pl.DataFrame]]] = defaultdict(list)
        self._size = 0.0

    def add(self, batch: Batch, names: ShardNames) -> None:
        """`names` gets the names of the files once they are written."""
        for table, rows in batch.items():
            self._held[table].append((names, rows))
            self._size += rows.estimated_size()
        if self._size > _HELD_BYTES:
            self.flush()

    def flush(self) -> None:
        for table, held in self._held.items():
            name = _write(self._shards, table, pl.concat(rows for _, rows in held))
            for names, _ in held:
                if name not in names.setdefault(table, []):
                    names[table].append(name)
        self._held.clear()
        self._size = 0


def drop_stale_rows(shards: Shards, sources: Iterable[Source], damaged: Collection[str]) -> None:
    """Gives the sources new files for those that also hold the rows of a replaced or forgotten source."""
    sharers: dict[tuple[str, str], list[Source]] = defaultdict(list)
    for source in sources:
        for table, names in source.shards.items():
            for name in names:
                sharers[table, name].append(source)
    for (table, name), left in sharers.items():
        if len(left) < int(name.split(".")[1]) and name not in damaged:
            rows = shards.read(name).filter(pl.col("source_id").is_in([source.source_id for source in left]))
            new_name = _write(shards, table, rows)
            for source in left:
                source.shards[table] = [
                    new_name if other == name else other for other in source.shards[table]
                ]


def _write(shards: Shards, table: str, rows: pl.DataFrame) -> str:
    return shards.write(rows, f"{table}.{rows['source_id'].n_unique()}")
