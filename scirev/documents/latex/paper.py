"""A paper as it was read, and what its files' names and first bytes say."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from scirev.documents.latex.limits import MAX_TEX_BYTES, MIB, RefusedPaper, SkipReason
from scirev.text import decode, spelt

TEX_SUFFIXES = (".tex", ".ltx", ".latex")
ARXIV_ID = re.compile(
    r"(?:(?:https?://)?(?:\w+\.)?arxiv\.org/(?:abs|pdf|src|e-print)/|arxiv[-_:.])?"
    r"(?:(?P<new>\d{4}\.\d{4,5})|(?P<archive>[a-z]+(?:-[a-z]+)?)(?:\.[a-z]{2})?[/_-]?(?P<old>\d{7}))"
    r"(?P<version>v\d+)?",
    re.I | re.A,
)
HEAD_BYTES = 64 * 1024

_EXTENSIONS = re.compile(r"(?<=.)(?:\.(?:tar|t?gz|zip|tex|ltx|latex|pdf|txt)){1,3}\Z", re.I)
_BARE_VERSION = re.compile(r"v\d{1,4}", re.I)
_DOCUMENT = re.compile(r"\\(?:document(?:class|style)\s*+[\[{%]|begin ?\{document\})")
_DOCUMENT_LINE = re.compile(r"^[ \t]*+(?:\\[^%\r\n]{0,200}?)??" + _DOCUMENT.pattern, re.M)
_TEX_START = re.compile(r"\s*+(?:%(?!!PS|PDF)|\\[A-Za-z])")


@dataclass(frozen=True)
class Paper:
    """`files` holds the TeX files and what they may load, by their paths inside the paper."""

    paper_id: str
    files: dict[str, bytes]


@dataclass(frozen=True)
class SkippedPaper:
    paper_id: str
    reason: SkipReason
    detail: str
    is_transient: bool = False
    # The fault is that of an archive of papers, whose remaining papers could not be read.
    ends_archive: bool = False

    @classmethod
    def of(cls, paper_id: str, refusal: RefusedPaper) -> Self:
        return cls(paper_id, refusal.reason, refusal.detail, refusal.is_transient)


def paper_id_of(name: str) -> str:
    """The last part of a path, less its extensions.

    >>> paper_id_of("2301/2301.10303v4.tar.gz"), paper_id_of("2301.10303")
    ('2301.10303v4', '2301.10303')
    """
    return _EXTENSIONS.sub("", name.rpartition("/")[2])


def paper_id_at(path: Path) -> str:
    """A name such as v1 does not say what paper it is, so it takes that of its folder too.

    >>> [paper_id_at(Path(name)) for name in ("a/essay.zip", "essay/v1.zip", "2301.10303/v2")]
    ['essay', 'essay/v1', '2301.10303v2']
    """
    path = Path(os.path.normpath(path.absolute()))
    name, folder = paper_id_of(path.name), path.parent.name
    if is_bare_version(name):
        name = f"{folder}{'' if ARXIV_ID.fullmatch(folder + name) else '/'}{name}"
    return spelt(name)


def is_bare_version(name: str) -> bool:
    return bool(_BARE_VERSION.fullmatch(name))


def arxiv_id(text: str, with_version: bool = True) -> str | None:
    """The id as arXiv spells it, from a file's name, a citation or an address.

    >>> arxiv_id("https://arxiv.org/abs/2403.00241v2"), arxiv_id("hep-lat9107001"), arxiv_id("../x")
    ('2403.00241v2', 'hep-lat/9107001', None)
    """
    if not (found := ARXIV_ID.fullmatch(_EXTENSIONS.sub("", text.strip()))):
        return None
    version = found["version"] if with_version and found["version"] else ""
    return f"{found['new'] or found['archive'] + '/' + found['old']}{version}".lower()


def has_arxiv_name(name: str) -> bool:
    """Such a file stands for a paper whatever it holds, as the PDF does for one without source."""
    return bool(ARXIV_ID.fullmatch(paper_id_of(name)))


def is_tex_name(name: str) -> bool:
    return name.lower().endswith(TEX_SUFFIXES)


def is_litter(name: str) -> bool:
    return any(part == "__MACOSX" or (part.startswith(".") and part != "..") for part in name.split("/"))


def is_wanted(name: str, size: int) -> bool:
    """TeX, and the small files that may define macros, be input, or name the main file."""
    base = name.rpartition("/")[2].lower()
    may_matter = base.endswith((".sty", ".inc", ".txt")) or base.startswith("00readme") or "." not in base
    return not is_litter(name) and (is_tex_name(name) or (may_matter and size <= MIB))


def is_document(text: str) -> bool:
    """Has a line that opens a LaTeX document."""
    return bool(_DOCUMENT.search(text) and _DOCUMENT_LINE.search(text))


def looks_like_tex(head: bytes) -> bool:
    text = text_of(head)
    return "\0" not in text and bool(_TEX_START.match(text) or is_document(text))


def text_of(data: bytes) -> str:
    """Decoded, with every line ending in LF."""
    text = decode(data) if data else ""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def gather(paper_id: str, streams: Iterable[tuple[str, BinaryIO]]) -> Paper:
    """Reads the files, but no more of them than a paper may have."""
    files, left = {}, MAX_TEX_BYTES
    for name, stream in streams:
        pieces = []
        while piece := stream.read(MIB):
            pieces.append(piece)
            left -= len(piece)
            if left < 0:
                raise RefusedPaper(
                    SkipReason.OVERSIZED, f"{name} brings its TeX to over {MAX_TEX_BYTES // MIB} MiB"
                )
        files[name] = b"".join(pieces)
    return Paper(paper_id, dict(sorted(files.items())))
