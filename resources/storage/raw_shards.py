"""Small inputs share Parquet files, since each file costs every later run a millisecond or two."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import islice

import polars as pl

from resources.storage.shards import Shards
from scirev.ingest.batches import Batch

_HELD_BYTES = 8 * 2**20

# Raw table name to its Parquet files.
ShardNames = dict[str, list[str]]


@dataclass
class Written:
    """Where some rows went."""

    shards: ShardNames = field(default_factory=dict)
    # A sum of the rows' hashes, which is the same however they were split.
    checksum: int = 0

    def add(self, table: str, names: Collection[str]) -> None:
        self.shards[table] = list(dict.fromkeys((*self.shards.get(table, ()), *names)))

    def add_checksum(self, checksum: int) -> None:
        self.checksum = (self.checksum + checksum) % 2**64


class ShardWriter:
    def __init__(self, shards: Shards) -> None:
        self._shards = shards
        self._held: dict[str, list[tuple[Written, pl.DataFrame]]] = defaultdict(list)
        self._size = 0.0

    def add(self, batch: Batch, written: Written) -> None:
        """`written` is filled in by the flush."""
        for table, rows in batch.items():
            self._held[table].append((written, rows))
            self._size += rows.estimated_size()
        if self._size > _HELD_BYTES:
            self.flush()

    def flush(self) -> None:
        for table, held in self._held.items():
            together = pl.concat((rows for _, rows in held), rechunk=True)
            name, hashes = self._shards.write(together, table), iter(together.hash_rows().to_list())
            for written, rows in held:
                written.add(table, [name])
                written.add_checksum(sum(islice(hashes, rows.height)))
        self._held.clear()
        self._size = 0


def drop_stale_rows(
    shards: Shards,
    shards_by_source: Mapping[str, ShardNames],
    sources_per_shard: Mapping[str, int],
    damaged: Collection[str],
) -> dict[str, int]:
    """Gives the sources new shards for those that also hold the rows of a replaced or forgotten source.

    Returns the number of sources in each shard, which saves the next call from opening it.
    """
    users: dict[tuple[str, str], list[str]] = defaultdict(list)
    for source_id, its_shards in shards_by_source.items():
        for table, names in its_shards.items():
            for name in names:
                users[table, name].append(source_id)
    counts = {}
    for (table, name), source_ids in users.items():
        if name in damaged:
            continue
        kept = name
        if len(source_ids) < (sources_per_shard.get(name) or _count_sources(shards, name)):
            kept = shards.write(shards.read(name).filter(pl.col("source_id").is_in(source_ids)), table)
            for source_id in source_ids:
                names = shards_by_source[source_id][table]
                names[names.index(name)] = kept
        counts[kept] = len(source_ids)
    return counts


def _count_sources(shards: Shards, name: str) -> int:
    return pl.read_parquet(shards.folder / name, columns=["source_id"], glob=False).n_unique()
