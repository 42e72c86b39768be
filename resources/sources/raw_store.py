"""The registry, the pseudonyms and the shards of raw rows, which have to be saved in step."""

import polars as pl

from resources.home import Home
from resources.home.identities import load_pseudonyms, save_pseudonyms
from resources.sources.registry import Registry
from resources.storage.raw_shards import drop_stale_rows
from resources.storage.shards import Shards
from scirev.schema.frames import polars_schema
from scirev.schema.raw import RAW_TABLES


class RawStore:
    def __init__(self, home: Home) -> None:
        self.registry = Registry(home)
        self.pseudonyms = load_pseudonyms(home)
        self.shards = Shards(home.layers / "raw")
        self._home = home
        self._damaged_shards: set[str] = set()

    def scan(self) -> dict[str, pl.LazyFrame]:
        sources = [source for _, source in sorted(self.registry.sources.items())]
        tables = {}
        for table in RAW_TABLES.values():
            names = dict.fromkeys(name for source in sources for name in source.shards.get(table.name, ()))
            tables[table.name] = self.shards.scan(list(names), polars_schema(table))
        return tables

    def check_shards(self) -> list[str]:
        """Returns the keys of the sources that have lost rows, and marks them to be read again."""
        if not self._home.sources.exists():
            # Before anything is deleted, since this refuses if the list was lost.
            self.registry.save()
        self._damaged_shards = self._used_shards() - self.shards.sound()
        sources = self.registry.sources
        damaged = sorted(key for key, source in sources.items() if source.shard_names & self._damaged_shards)
        for key in damaged:
            sources[key].fingerprint = sources[key].reading_version = None
        return damaged

    def drop_stale_rows(self) -> None:
        state = self.registry.state
        shards_by_source = {source.source_id: source.shards for source in state.sources.values()}
        state.sources_per_shard = drop_stale_rows(
            self.shards, shards_by_source, state.sources_per_shard, self._damaged_shards
        )

    def save(self) -> None:
        # The key first: rows must never be on record under a key that is not.
        save_pseudonyms(self._home, self.pseudonyms)
        self.drop_stale_rows()
        self.registry.save()

    def delete_unused_shards(self) -> None:
        """Only after a save, and while no worker writes."""
        self.shards.keep_only(self._used_shards())

    def _used_shards(self) -> set[str]:
        return {name for source in self.registry.sources.values() for name in source.shard_names}
