"""Walks the folders that a home reads, and lets each kind of source find its inputs in them."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from resources.sources.kinds import source_kinds
from resources.sources.kinds.base import Entries, Input, SourceKind
from scirev.documents.latex.folders import is_open_folder, is_paper_file, is_paper_folder, parts_of
from scirev.documents.latex.paper import ARXIV_ID, is_tex_name
from scirev.errors import RefusedFile
from scirev.ingest.bystanders import has_table_name, is_bystander, is_clutter, is_figure_folder, is_notice
from scirev.ingest.ingestion import Ingestion
from scirev.ingest.own_output import is_export_folder
from scirev.privacy.pseudonyms import Pseudonyms
from scirev.text import spelt

# Unlike the CSV and JSON behind its figures, these are hardly ever part of a paper.
_DUMP_SUFFIXES = (".jsonl", ".jsonl.gz", ".ndjson", ".parquet")


def key_of(input_: Input) -> str:
    """What the registry files it under: its location, and its kind's label if that has one."""
    return f"{input_.location}{os.sep}{input_.kind.label}" if input_.kind.label else input_.location


@dataclass(frozen=True)
class _Place:
    """What the folders above an entry say of it."""

    above: frozenset[Path] = frozenset()
    # The files that lone documents input.
    parts: frozenset[Path] = frozenset()
    is_named: bool = True
    is_in_paper: bool = False
    # Its tables are the data of figures, or an export.
    has_no_tables: bool = False


@dataclass(frozen=True)
class Search:
    # Entries that are no inputs.
    is_excluded: Callable[[Path], bool]
    # A folder that is never one paper, whatever lies in it. A file is put there on purpose.
    inbox: Path
    # From a location and its path.
    kind_of: Callable[[str, Path], SourceKind]
    # Whether the folder at a location was read as one paper before.
    was_paper: Callable[[str], bool]
    # Filled with the files whose names or folders show that they are no inputs.
    passed_over: set[Path] = field(default_factory=set)

    def find(self, roots: Mapping[str, Path]) -> dict[str, Input]:
        """By key. Paths that were given one by one are matched as if their folder held nothing else."""
        siblings: dict[Path, dict[Path, str]] = defaultdict(dict)
        for location, path in roots.items():
            if path.exists():
                siblings[path.parent][path] = location
        inputs: list[Input] = []
        for folder, locations in siblings.items():
            matched, left = _matches(Entries(folder, locations, _is_known_table), locations)
            inputs += matched
            for path in left:
                inputs += self._walk(locations[path], path, _Place())
        found: dict[str, Input] = {}
        for input_ in inputs:
            if (key := key_of(input_)) not in found or input_.is_named:
                found[key] = input_
        self.passed_over.difference_update(input_.path for input_ in found.values())
        return found

    def input_at(self, location: str, path: Path, is_named: bool = True) -> Input:
        return Input(self.kind_of(location, path), (path,), (location,), is_named)

    def _walk(self, location: str, path: Path, place: _Place) -> Iterator[Input]:
        if not is_open_folder(path):
            yield from self._file(location, path, place)
            return
        if (real := path.resolve()) in place.above:
            return
        children = {
            child: f"{location}{os.sep}{spelt(child.name)}"
            for child in path.iterdir()
            if not (is_clutter(child) or self.is_excluded(child))
        }
        is_given, is_export = not place.above, is_export_folder(path)
        may_be_paper = not place.is_in_paper and path != self.inbox
        is_paper = may_be_paper and is_paper_folder(path, place.parts, self.was_paper(location))
        inside = replace(
            place,
            above=place.above | {real},
            is_named=path == self.inbox or (is_given and is_export),
            has_no_tables=place.has_no_tables or (not is_given and (is_export or is_figure_folder(path))),
        )
        entries = Entries(path, children, _is_known_table, is_paper, place.is_in_paper)
        matched, left = _matches(entries, children)
        yield from matched
        if is_paper:
            yield self.input_at(location, path, place.is_named)
            for child in left:
                if child.name.lower().endswith(_DUMP_SUFFIXES) and child.is_file():
                    yield self.input_at(children[child], child, is_named=False)
            is_download = bool(ARXIV_ID.fullmatch(real.name))
            inside = replace(inside, is_in_paper=True, has_no_tables=inside.has_no_tables or is_download)
        elif not place.is_in_paper:
            inside = replace(inside, parts=place.parts | parts_of(children))
            left = [child for child in left if child not in inside.parts]
        for child in left:
            yield from self._walk(children[child], child, inside)

    def _file(self, location: str, path: Path, place: _Place) -> Iterator[Input]:
        if not (path.is_file() or path.is_dir()) or (place.is_in_paper and is_tex_name(path.name)):
            return
        if place.is_in_paper:
            is_input = has_table_name(path) and not place.has_no_tables
        elif place.is_named:
            is_input = not (place.above and is_notice(path))
        else:
            is_input = not is_bystander(path) and (not place.has_no_tables or is_paper_file(path))
        if is_input:
            yield self.input_at(location, path, place.is_named)
        else:
            self.passed_over.add(path)


def _matches(entries: Entries, locations: Mapping[Path, str]) -> tuple[list[Input], list[Path]]:
    """The inputs that the kinds find among the entries, and the entries that are still to be searched."""
    inputs, used_up = [], set[Path]()
    for kind in source_kinds():
        for match in kind.find(entries):
            inputs.append(Input(kind, match.paths, tuple(locations[path] for path in match.paths)))
            used_up.update(match.used_up)
    return inputs, [path for path in entries.paths if path not in used_up]


def _is_known_table(file: Path) -> bool:
    try:
        Ingestion(file, "", Pseudonyms(b""))
    except RefusedFile:
        return False
    return True
