"""Finds the inputs in a folder: files, papers' folders, and pairs of versions of a paper."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from scirev.documents.latex.folders import (
    files_below,
    inputs_of,
    is_paper_file,
    is_paper_folder,
    is_whole_document,
    paper_files,
    parts_of,
    tables_and_archives,
)
from scirev.documents.latex.paper import ARXIV_ID, is_tex_name
from scirev.documents.latex.sources import is_without_source
from scirev.errors import RefusedFile
from scirev.ingest.bystanders import has_table_name, is_bystander, is_clutter, is_figure_folder, is_notice
from scirev.ingest.ingestion import Ingestion
from scirev.ingest.own_output import is_export_folder
from scirev.privacy.pseudonyms import Pseudonyms
from scirev.text import spelt
from scirev.versions.listing import TEXT_SUFFIXES, Version, find_versions, may_be_a_paper, version_at

# Ends the location of the changes that led to a version.
CHANGES = "{changes}"

# Unlike the CSV and JSON behind its figures, these are hardly ever part of a paper.
_DUMP_SUFFIXES = (".jsonl", ".jsonl.gz", ".ndjson", ".parquet")


@dataclass(frozen=True)
class Input:
    path: Path
    versions: tuple[Version, Version] | None = None
    # The location of the first of `versions`.
    earlier: str | None = None
    # The user pointed at this very file, so it is refused, and not passed over, if it is no input.
    is_named: bool = True

    @cached_property
    def files(self) -> list[Path]:
        """Those whose content decides the rows."""
        if self.versions:
            return [file for version in self.versions for file in _version_files(version.path)]
        return (paper_files(self.path) if _is_open(self.path) else []) or [self.path, *inputs_of(self.path)]


Found = Iterator[tuple[str, Input]]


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
    # Filled with the files whose names or folders show that they are no inputs.
    passed_over: set[Path] = field(default_factory=set)

    def find(self, roots: Mapping[str, Path]) -> dict[str, Input]:
        """Versions that were given one by one are compared, as if their folder held nothing else."""
        siblings: dict[Path, dict[Path, str]] = defaultdict(dict)
        for location, path in roots.items():
            siblings[path.parent][path] = location
        found = {
            place: input_
            for folder, entries in siblings.items()
            for place, input_ in _changes(folder, {path: entries[path] for path in entries if path.exists()})
        }
        texts = _text_versions(found.values())
        for location, path in roots.items():
            for place, input_ in () if path in texts else self._walk(location, path, _Place()):
                if place not in found or input_.is_named:
                    found[place] = input_
        self.passed_over.difference_update(input_.path for input_ in found.values())
        return found

    def _walk(self, location: str, path: Path, place: _Place) -> Found:
        if not _is_open(path):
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
        inside = replace(
            place,
            above=place.above | {real},
            is_named=path == self.inbox or (is_given and is_export),
            has_no_tables=place.has_no_tables or (not is_given and (is_export or is_figure_folder(path))),
        )
        if place.is_in_paper:
            others = list(children)
        elif path != self.inbox and is_paper_folder(path, place.parts):
            yield location, Input(path, is_named=place.is_named)
            # As against intro_v1.tex and intro_v2.tex, which are parts of the paper.
            whole = {
                child: at for child, at in children.items() if version_at(child) and is_whole_document(child)
            }
            yield from _changes(path, whole)
            dumps = [child for child in children if child.name.lower().endswith(_DUMP_SUFFIXES)]
            yield from ((children[dump], Input(dump, is_named=False)) for dump in dumps if dump.is_file())
            is_download = bool(ARXIV_ID.fullmatch(real.name))
            inside = replace(inside, is_in_paper=True, has_no_tables=inside.has_no_tables or is_download)
            others = list(children)
        else:
            changes = dict(_changes(path, children))
            yield from changes.items()
            texts = _text_versions(changes.values())
            inside = replace(inside, parts=place.parts | parts_of(children))
            others = [child for child in children if child not in texts and child not in inside.parts]
        for child in others:
            yield from self._walk(children[child], child, inside)

    def _file(self, location: str, path: Path, place: _Place) -> Found:
        if not (path.is_file() or path.is_dir()) or (place.is_in_paper and is_tex_name(path.name)):
            return
        if place.is_in_paper:
            is_input = has_table_name(path) and not place.has_no_tables
        elif place.is_named:
            is_input = not (place.above and is_notice(path))
        else:
            is_input = not is_bystander(path) and (not place.has_no_tables or is_paper_file(path))
        if is_input:
            yield location, Input(path, is_named=place.is_named)
        else:
            self.passed_over.add(path)


def _is_open(path: Path) -> bool:
    return path.is_dir() and os.access(path, os.R_OK | os.X_OK)


def _changes(folder: Path, locations: Mapping[Path, str]) -> Found:
    """Those between the successive versions among some entries of a folder."""
    entries = (path for path in locations if version_at(path) and not is_without_source(path))
    files = [file for path in entries if not _is_dataset(path) for file in _own_files(path)]
    for paper in find_versions(folder, files):
        for old, new in paper.pairs if paper.versions[0].path.parent == folder else ():
            yield f"{locations[new.path]}{os.sep}{CHANGES}", Input(new.path, (old, new), locations[old.path])


def _text_versions(inputs: Iterable[Input]) -> set[Path]:
    """Versions that are compared, but have nothing to mine."""
    return {version.path for input_ in inputs for version in input_.versions or () if _is_text(version.path)}


def _is_text(path: Path) -> bool:
    sources = [file for file in _own_files(path) if may_be_a_paper(file) or is_tex_name(file.name)]
    return bool(sources) and all(file.suffix.lower() in TEXT_SUFFIXES for file in sources)


def _is_dataset(path: Path) -> bool:
    """Datasets have versions too, with notes beside their tables, or with tables named .txt."""
    if not _is_text(path):
        return False
    texts = (file for file in _own_files(path) if file.suffix.lower() == ".txt")
    return any(map(_is_known_table, (*texts, *tables_and_archives(path))))


def _is_known_table(file: Path) -> bool:
    try:
        Ingestion(file, "", Pseudonyms(b""))
    except RefusedFile:
        return False
    return True


def _own_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted({*paper_files(path), *filter(may_be_a_paper, files_below(path))})


def _version_files(path: Path) -> list[Path]:
    return [*_own_files(path), *inputs_of(path)]
