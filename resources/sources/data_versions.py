"""Digests of what each step of the raw layer gave. They hold no time, no shard's name and no home's path."""

from collections.abc import Mapping

from resources.sources.finding import Found
from resources.sources.listing import listing
from resources.sources.placing import placement
from resources.sources.registry import Registry
from scirev.privacy.pseudonyms import Pseudonyms
from scirev.text import digest


def found_version(inputs: Mapping[str, Found]) -> str:
    return _digest(
        [(key, it.sighting.kind, it.sighting.sha256, it.names_and_options) for key, it in inputs.items()]
    )


def read_version(registry: Registry, kind: str) -> str:
    sources = (source for _, source in sorted(registry.sources.items()) if source.kind == kind)
    return _digest(
        [
            (it.source_id, it.status, it.sha256, it.format, it.container, it.records_read, it.rows_checksum)
            for it in sources
            if it.is_listed
        ]
    )


def placed_version(registry: Registry, pseudonyms: Pseudonyms) -> str:
    # First, since it gives pseudonyms to the addresses in paths.
    listed = listing(registry, pseudonyms).rows()
    rows = [source.rows_checksum for _, source in sorted(registry.sources.items()) if source.is_listed]
    people = pseudonyms.key, sorted(pseudonyms.people), sorted(pseudonyms.annotators)
    return _digest((listed, rows, placement(registry), people))


def _digest(content: object) -> str:
    return digest(ascii(content).encode())
