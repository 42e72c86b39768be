"""Two successive versions of a paper, whose changed paragraphs are aligned."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from resources.sources.kinds.base import Chunk, Entries, Input, Match, Reading, SourceKind
from scirev.documents.formats import format_of
from scirev.documents.latex.folders import (
    files_below,
    inputs_of,
    is_whole_document,
    paper_files,
    tables_and_archives,
)
from scirev.documents.latex.paper import is_tex_name
from scirev.documents.latex.sources import is_without_source
from scirev.ingest.batches import Batch
from scirev.ingest.readers.hints import Hints
from scirev.schema import raw
from scirev.schema.tables import VERSIONS_FORMAT
from scirev.versions.listing import Version, find_versions, may_be_a_paper, version_at


class ComparedVersions(SourceKind):
    name = "compared_versions"
    description = (
        "The paragraphs that changed from one version of a paper to the next, with their sentences aligned. "
        "Versions lie side by side, with names such as v1 and v2."
    )
    row_types = (raw.Revision, raw.SentencePair, raw.UnpairedParagraph)
    label = "{changes}"

    def find(self, entries: Entries) -> Iterator[Match]:
        if entries.is_inside_paper:
            return
        versions = (path for path in entries.paths if _is_version(path, entries))
        for paper in find_versions(entries.folder, [file for path in versions for file in _own_files(path)]):
            if paper.versions[0].path.parent == entries.folder:
                for old, new in paper.pairs:
                    paths = old.path, new.path
                    yield Match(paths, used_up=list(filter(_has_nothing_to_mine, paths)))

    def files(self, input_: Input) -> list[Path]:
        return [file for path in input_.paths for file in (*_own_files(path), *inputs_of(path))]

    def whole(self, input_: Input, hints: Hints) -> Chunk:
        old, new = filter(None, map(version_at, input_.paths))
        return partial(_compare, old, new)


def _compare(old: Version, new: Version, reading: Reading) -> Iterator[Batch]:
    from scirev.versions.compare import compare_versions
    from scirev.versions.raw_rows import raw_rows

    rows = map(raw_rows, compare_versions(old, new).changes)
    return reading.batches(rows, format=VERSIONS_FORMAT, corpus=VERSIONS_FORMAT)


def _is_version(path: Path, entries: Entries) -> bool:
    if not version_at(path):
        return False
    # In a paper's folder, intro_v1.tex and intro_v2.tex are only parts of it.
    if entries.is_paper and not is_whole_document(path):
        return False
    return not (is_without_source(path) or _is_dataset(path, entries))


def _is_dataset(path: Path, entries: Entries) -> bool:
    """Datasets have versions too, with notes beside their tables, or with tables named .txt."""
    if not _has_nothing_to_mine(path):
        return False
    texts = (file for file in _own_files(path) if file.suffix.lower() == ".txt")
    return any(map(entries.is_known_table, (*texts, *tables_and_archives(path))))


def _has_nothing_to_mine(path: Path) -> bool:
    """It is written in another format than LaTeX."""
    documents = [file for file in _own_files(path) if may_be_a_paper(file) or is_tex_name(file.name)]
    return bool(documents) and all(map(format_of, documents))


def _own_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted({*paper_files(path), *filter(may_be_a_paper, files_below(path))})


KIND = ComparedVersions()
