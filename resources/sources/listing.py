"""The sources as others may see them: with no absolute path, and no annotator's name."""

import os
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import PurePath

import polars as pl

from resources.sources.registry import Registry
from resources.sources.source_list import Source
from scirev.privacy.known_names import KnownNames
from scirev.privacy.pseudonyms import Pseudonyms
from scirev.privacy.raw_tables import known_names
from scirev.schema.frames import polars_schema
from scirev.schema.tables import SOURCES

_ANCHORS = {"{inbox}": "inbox", "{sample}": "scirev/sample/data"}
_COPIED = ("source_id", "format", "container", "dataset", "sha256", "status", "records_read")


def listing(registry: Registry, pseudonyms: Pseudonyms) -> pl.DataFrame:
    """The columns of `sources` that the registry knows, and what normalising needs besides."""
    return _rows(registry, pseudonyms, _listed(registry))


def listing_of_kind(registry: Registry, pseudonyms: Pseudonyms, kind: str) -> pl.DataFrame:
    listed = _listed(registry)
    source_ids = [source.source_id for source in listed.values() if source.kind == kind]
    # A path is as long as it takes to tell it from those of all kinds.
    rows = _rows(registry, pseudonyms, listed if source_ids else {})
    rows = rows.filter(pl.col("source_id").is_in(source_ids))
    # A dataset keeps a name that has just become known until the sources are placed.
    names = known_names(pseudonyms)
    hidden = {dataset: names.in_name(dataset) for dataset in rows["dataset"].drop_nulls().unique()}
    return rows.with_columns(pl.col("dataset").replace(hidden)) if hidden else rows


def _listed(registry: Registry) -> dict[str, Source]:
    return {key: source for key, source in sorted(registry.sources.items()) if source.is_listed}


def _rows(registry: Registry, pseudonyms: Pseudonyms, sources: Mapping[str, Source]) -> pl.DataFrame:
    names, known = known_names(pseudonyms), polars_schema(SOURCES)
    schema = {name: known[name] for name in _COPIED} | {
        "is_own_table": pl.Boolean(),
        "modified_at": pl.Float64(),
    }
    columns = {name: [getattr(source, name) for source in sources.values()] for name in schema}
    problems = [
        source.problem and names.in_name(_without_folders(source.problem, registry.path(key)))
        for key, source in sources.items()
    ]
    return pl.DataFrame(columns, schema).with_columns(
        pl.Series("path", shown_paths(registry, pseudonyms, sources), pl.String),
        pl.Series("problem", problems, pl.String),
    )


def shown_paths(registry: Registry, pseudonyms: Pseudonyms, keys: Collection[str]) -> list[str]:
    everybody, shown = known_names(pseudonyms), []
    for key, path in zip(keys, short_paths(registry, keys), strict=True):
        # Of two annotators with one first name, a file is named after its own.
        own = [alias for alias in registry.sources[key].people if alias in pseudonyms.annotators]
        if len(own) == 1:
            path = KnownNames({own[0]: pseudonyms.people[own[0]]}).in_name(path)
        shown.append(pseudonyms.for_addresses(everybody.in_name(path)))
    return shown


def short_paths(registry: Registry, keys: Collection[str]) -> list[str]:
    """Each within the folder that was given to `run`, with more folders where two would look alike.

    That folder's own name says nothing about a file, and can be its owner's.
    """
    roots = {PurePath(root).parts for root in registry.state.remembered}

    def start(parts: tuple[str, ...]) -> int:
        if parts[0] in _ANCHORS:
            return 0
        return next((n for n in range(2, len(parts)) if parts[:n] in roots), len(parts) - 1)

    wholes = [PurePath(key).parts for key in keys]
    starts = [start(PurePath(registry.locations_of(key)[-1]).parts) for key in keys]
    while True:
        paths = [
            "/".join((_ANCHORS.get(parts[at], parts[at]), *parts[at + 1 :]))
            for parts, at in zip(wholes, starts, strict=True)
        ]
        counts = Counter(paths)
        earlier = [at - (counts[path] > 1 and at > 2) for path, at in zip(paths, starts, strict=True)]
        if earlier == starts:
            return paths
        starts = earlier


def _without_folders(problem: str, path: PurePath) -> str:
    """The system's own messages spell out the path of the file, or of one beside it."""
    for folder in path.parents[:-1]:
        problem = problem.replace(f"{folder}{os.sep}", "")
    return problem
