"""Keeps the raw Parquet layer in step with the inputs: find them, read each kind, place them.

Each step saves what it did, and can run alone in a later process.
"""

from pathlib import Path

import polars as pl

from resources.home import Home
from resources.sources import data_versions
from resources.sources.finding import Found, find_inputs
from resources.sources.kinds.base import SourceKind
from resources.sources.listing import listing, listing_of_kind, shown_paths
from resources.sources.loading import Loader
from resources.sources.names import drop_unused_names
from resources.sources.placing import place_sources
from resources.sources.raw_store import RawStore
from resources.sources.sample import retire_sample
from resources.sources.source_list import location_id
from resources.storage.fingerprints import fingerprint
from scirev.errors import ScirevError
from scirev.parallel.workers import Workers
from scirev.text import digest

_FOUND_SCHEMA = {"source_id": pl.String, "kind": pl.String, "fingerprint": pl.String, "bytes": pl.Int64}


class RawLayer:
    def __init__(self, home: Home) -> None:
        self._store = RawStore(home)
        self.registry, self.pseudonyms = self._store.registry, self._store.pseudonyms
        self._found: dict[str, Found] | None = None

    def find(self) -> pl.DataFrame:
        """A row for each input that is there, without its name. Only the first call searches."""
        rows = [
            (location_id(key), found.sighting.kind, found.sighting.fingerprint, found.sighting.size)
            for key, found in self._inputs().items()
        ]
        return pl.DataFrame(rows, _FOUND_SCHEMA, orient="row")

    def read(self, kind: SourceKind, workers: Workers) -> list[str]:
        """Reads the new and changed inputs of one kind, and returns their keys in the registry."""
        inputs = {key: found for key, found in self._inputs().items() if found.input.kind is kind}
        return Loader(self._store, kind).load(inputs, workers)

    def place(self) -> None:
        """Decides what depends on several sources: moves, datasets, papers' ids and the names to keep."""
        store, registry = self._store, self.registry
        damaged = store.check_shards()
        retire_sample(registry)
        if lost := [key for key in damaged if key in registry.sources]:
            store.save()
            [path] = shown_paths(registry, self.pseudonyms, lost[:1])
            raise ScirevError(f"The stored rows of {path} are lost. Restore the file, or `scirev forget` it.")
        store.drop_stale_rows()
        place_sources(registry, self.scan(), self.pseudonyms)
        if registry.state.has_unused_names:
            store.drop_stale_rows()
            drop_unused_names(registry, self.pseudonyms, self.scan())
        registry.state.dropped_paths = []
        store.save()
        store.delete_unused_shards()

    def scan(self) -> dict[str, pl.LazyFrame]:
        """Each raw table, over all sources in the order of their keys."""
        return self._store.scan()

    def listing(self) -> pl.DataFrame:
        """What the registry knows of each source, with no absolute path and no annotator's name."""
        return listing(self.registry, self.pseudonyms)

    def sources_of(self, kind: SourceKind) -> pl.DataFrame:
        """One kind's rows of the listing. They are safe to show before `place`."""
        return listing_of_kind(self.registry, self.pseudonyms, kind.name)

    def found_version(self) -> str:
        """The same for as long as the inputs' bytes, names and options are."""
        return data_versions.found_version(self._inputs())

    def data_version(self, kind: SourceKind) -> str:
        """The same for as long as that kind's sources and their rows are."""
        return data_versions.read_version(self.registry, kind.name)

    def placed_version(self) -> str:
        """The same for as long as all that normalising is given is."""
        return data_versions.placed_version(self.registry, self.pseudonyms)

    def inbox_fingerprint(self) -> tuple[str, list[Path]]:
        """Of the inputs that are in the inbox now, with their files. It writes nothing, so needs no lock."""
        inputs = self.registry.inputs(only_inbox=True)
        files = list(dict.fromkeys(file for input_ in inputs.values() for file in input_.files))
        return digest(ascii(list(inputs)).encode(), fingerprint(*files).encode()), files

    def _inputs(self) -> dict[str, Found]:
        if self._found is None:
            self._store.check_shards()
            found = find_inputs(self.registry)
            self._store.save()
            self._store.delete_unused_shards()
            self._found = found
        return self._found
