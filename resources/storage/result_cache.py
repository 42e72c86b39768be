"""What a costly function gave for each revision, kept for as long as the revision's texts stay."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import polars as pl

from resources.storage.shards import Shards
from scirev.parallel.progress import Progress
from scirev.parallel.workers import Workers
from scirev.text import digest

KEY = ["dataset", "revision_id", "text_hash"]
_KEY_SCHEMA = pl.Schema({"dataset": pl.String(), "revision_id": pl.String(), "text_hash": pl.UInt64()})

# Takes rows that have the columns of KEY, and gives them with those of the cache's schema.
Function = Callable[[pl.DataFrame], pl.DataFrame]


class ResultCache:
    """Each batch is a file of its own, so work resumes where it stopped."""

    def __init__(self, folder: Path, schema: pl.Schema, version: str) -> None:
        self._shards = Shards(folder)
        self._schema = pl.Schema({**_KEY_SCHEMA, **schema})
        # Polars does not promise the same hashes in its next release.
        self._version = digest(version.encode(), pl.__version__.encode())
        self._names = sorted(name for name in self._shards.sound() if name.startswith(self._version))
        self._shards.keep_only(set(self._names))

    def __bool__(self) -> bool:
        return bool(self._names)

    def scan(self) -> pl.LazyFrame:
        return self._shards.scan(self._names, self._schema)

    def keep_only(self, wanted: pl.DataFrame) -> pl.DataFrame:
        """Drops the results of other revisions than `wanted`, and returns those of it that have none."""
        if not self._names:
            return wanted
        stored = pl.concat(
            self._read(name).select(*KEY, part=pl.lit(number, pl.UInt32))
            for number, name in enumerate(self._names)
        ).collect()
        # A batch is there twice if a worker died between storing it and saying so.
        kept = stored.join(wanted, on=KEY, how="semi", maintain_order="left")
        kept = kept.filter(pl.struct(KEY).is_first_distinct())
        sizes, kept_keys = dict(stored["part"].value_counts().rows()), kept.partition_by("part", as_dict=True)
        names = []
        for (number,), keys in kept_keys.items():
            name = self._names[number]
            if len(keys) < sizes[number]:
                rows = self._read(name).join(keys.lazy(), on=KEY, how="semi", maintain_order="left")
                name = self._shards.write(rows.collect(), name.rsplit(".", 3)[0])
            names.append(name)
        self._names = names
        self._shards.keep_only(set(names))
        return wanted.join(kept, on=KEY, how="anti", maintain_order="left")

    def add(
        self, function: Function, batches: Iterable[pl.DataFrame], workers: Workers, progress: Progress
    ) -> None:
        numbered = enumerate(batches, len(self._names))
        jobs = ((f"{self._version}.{number:06}", rows) for number, rows in numbered if len(rows))
        for name, n_rows in workers.map(partial(_store, self._shards, self._schema, function), jobs):
            self._names.append(name)
            progress.advance(n_rows)
        self._shards.keep_only(set(self._names))

    def _read(self, name: str) -> pl.LazyFrame:
        return self._shards.scan([name], self._schema)


def _store(
    shards: Shards, schema: pl.Schema, function: Function, job: tuple[str, pl.DataFrame]
) -> tuple[str, int]:
    prefix, rows = job
    results = function(rows).select(schema.names()).cast(schema)
    return shards.write(results, prefix), len(results)
