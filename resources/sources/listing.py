"""The sources as others may see them: with no absolute path, and no annotator's name."""

import os
from collections import Counter
from collections.abc import Collection
from pathlib import PurePath

import polars as pl

from resources.sources.discovery import CHANGES
from resources.sources.registry import Registry
from scirev.privacy.known_names import KnownNames
from scirev.privacy.pseudonyms import Pseudonyms
from scirev.privacy.raw_tables import known_names
from scirev.schema.frames import polars_schema
from scirev.schema.tables import SOURCES

_ANCHORS = {"{inbox}": "inbox", "{sample}": "scirev/sample/data"}
_COPIED = ("source_id", "format", "container", "dataset", "sha256", "status", "records_read")


def listing(registry: Registry, pseudonyms: Pseudonyms) -> pl.DataFrame:
    """The columns of `sources` that the registry knows, and what normalising needs besides."""
    sources = {
        place: source for place, source in sorted(registry.sources.items()) if source.status != "passed_over"
    }
    names, known = known_names(pseudonyms), polars_schema(SOURCES)
    schema = {name: known[name] for name in _COPIED} | {
        "is_own_table": pl.Boolean(),
        "modified_at": pl.Float64(),
    }
    columns = {name: [getattr(source, name) for source in sources.values()] for name in schema}
    problems = [
        source.problem and names.in_name(_without_folders(source.problem, registry.path(location)))
        for location, source in sources.items()
    ]
    return pl.DataFrame(columns, schema).with_columns(
        pl.Series("path", shown_paths(registry, pseudonyms, sources), pl.String),
        pl.Series("problem", problems, pl.String),
    )


def shown_paths(registry: Registry, pseudonyms: Pseudonyms, locations: Collection[str]) -> list[str]:
    everybody, shown = known_names(pseudonyms), []
    for location, path in zip(locations, short_paths(registry, locations), strict=True):
        # Of two annotators with one first name, a file is named after its own.
        own = [alias for alias in registry.sources[location].people if alias in pseudonyms.annotators]
        if len(own) == 1:
            path = KnownNames({own[0]: pseudonyms.people[own[0]]}).in_name(path)
        shown.append(pseudonyms.for_addresses(everybody.in_name(path)))
    return shown


def short_paths(registry: Registry, locations: Collection[str]) -> list[str]:
    """Each from the path that was given to `run` on, with more folders where two would look alike."""
    roots = {PurePath(root).parts for root in registry.state.remembered}
    # The name of the folder around the home says nothing about a file, and can be its owner's.
    around_home = {folder.parts for folder in registry.home.root.parents}

    def start(parts: tuple[str, ...]) -> int:
        if parts[0] in _ANCHORS:
            return 0
        root = next((parts[:n] for n in range(2, len(parts)) if parts[:n] in roots), parts)
        if root in around_home and root != parts:
            return len(root)
        return len(root) - (2 if root[-1] == CHANGES else 1)

    wholes = [PurePath(location).parts for location in locations]
    starts = list(map(start, wholes))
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
