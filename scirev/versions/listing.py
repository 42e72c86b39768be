"""Finds the versions of papers among a folder's files, by their names alone."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from scirev.documents.formats import format_of
from scirev.documents.latex.paper import ARXIV_ID, arxiv_id, is_litter

_LATEX_SUFFIX = re.compile(r"\.(?:(?:tex|ltx|latex|tar)(?:\.gz)?|tgz|zip)\Z|(?<=\d)\.gz\Z", re.I)
_VERSION = re.compile(r"(?:(?P<paper>.*?)(?:[-_. ]|(?<=\d)))?v(?P<number>\d{1,4})", re.I)
_NOT_A_PAPER = re.compile(
    r"(?:readme|licen[cs]e|changelog|notes|requirements|todo|codebook|(?:annotation.)?(?:guidelines|instructions))"
    r"(?:\b|_v\d+\.(?:md|txt))",
    re.I,
)


@dataclass(frozen=True)
class Version:
    paper_id: str
    name: str
    path: Path


@dataclass(frozen=True)
class VersionedPaper:
    paper_id: str
    # Two or more, oldest first.
    versions: tuple[Version, ...]
    # Further copies of a version, such as an archive beside its unpacked folder.
    unused: tuple[Path, ...] = ()

    @property
    def pairs(self) -> list[tuple[Version, Version]]:
        return list(pairwise(self.versions))


def version_at(path: Path) -> Version | None:
    """
    >>> [(v.paper_id, v.name) for v in map(version_at, map(Path, ["p/v2.md", "arXiv-2301.10303v4.gz"]))]
    [('p', 'v2'), ('2301.10303', 'v4')]
    """
    named = _VERSION.fullmatch(stem_of(path))
    if not named:
        return None
    paper = named["paper"] or path.absolute().parent.name
    return Version(arxiv_id(paper, with_version=False) or paper, f"v{int(named['number'])}", path)


def stem_of(path: Path) -> str:
    return path.stem if format_of(path) else _LATEX_SUFFIX.sub("", path.name)


def find_versions(root: Path, files: Iterable[Path]) -> list[VersionedPaper]:
    """The papers with several versions among `files`, which lie at any depth below `root`."""
    found: dict[tuple[Path, str], set[Version]] = defaultdict(set)
    for file in filter(may_be_a_paper, files):
        parts = file.relative_to(root).parts
        for depth in range(1, len(parts) + 1) if not is_litter("/".join(parts)) else ():
            if version := version_at(root.joinpath(*parts[:depth])):
                found[version.path.parent, version.paper_id].add(version)
    papers: list[VersionedPaper] = []
    taken: set[Path] = set()
    for (folder, paper_id), copies in sorted(found.items()):
        numbered = {int(copy.name[1:]): copy for copy in sorted(copies, key=lambda c: c.path, reverse=True)}
        # The outermost wins, since a version's own files can have names such as intro_v2.tex.
        if len(numbered) > 1 and taken.isdisjoint((folder, *folder.parents)):
            taken |= {copy.path for copy in copies}
            versions = tuple(numbered[number] for number in sorted(numbered))
            papers.append(
                VersionedPaper(paper_id, versions, tuple(sorted(c.path for c in copies - {*versions})))
            )
    return papers


def may_be_a_paper(file: Path) -> bool:
    """Datasets have versions too, and a .txt file is as often a table as a paper."""
    if file.suffix.lower() == ".txt" and (named := _VERSION.fullmatch(file.stem)) and named["paper"]:
        return bool(ARXIV_ID.fullmatch(file.stem))
    is_source = format_of(file) or _LATEX_SUFFIX.search(file.name) or ARXIV_ID.fullmatch(file.name)
    return bool(is_source) and not _NOT_A_PAPER.match(file.name)


def named_pair(old: Path, new: Path) -> tuple[Version, Version]:
    """Names for any two paths: those that the paths suggest, or else old and new."""
    old_whole, new_whole = old.resolve(), new.resolve()
    for one, other in ((old_whole, new_whole), (old_whole.parent, new_whole.parent)):
        before, after = version_at(one), version_at(other)
        if before and after and before.name != after.name:
            return Version(after.paper_id, before.name, old), Version(after.paper_id, after.name, new)
    return Version(stem_of(new_whole), "old", old), Version(stem_of(new_whole), "new", new)
