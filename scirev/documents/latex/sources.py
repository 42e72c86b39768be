"""Reads papers from a file, a folder, an archive or one of arXiv's bulk tars."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from scirev.documents.latex.archives import (
    inflated,
    is_archive,
    members,
    peek,
    refusing_damage,
    within_limits,
)
from scirev.documents.latex.folders import find_papers, inputs_of, paper_files
from scirev.documents.latex.limits import MAX_UNPACKED_BYTES, MIB, RefusedPaper, SkipReason
from scirev.documents.latex.paper import (
    ARXIV_ID,
    Paper,
    SkippedPaper,
    gather,
    has_arxiv_name,
    is_bare_version,
    is_document,
    is_litter,
    is_tex_name,
    is_wanted,
    looks_like_tex,
    paper_id_at,
    paper_id_of,
    text_of,
)
from scirev.text import spelt

_PACKED_PAPER = re.compile(r"(?<!\.ps)(?<!\.eps)\.(?:t?gz|zip|tar)\Z", re.I)
_MEMBERS_THAT_TELL = 16
_STAND_IN_BYTES = 1024


@dataclass(frozen=True)
class PackedPaper:
    """One paper that is still to be unpacked, which a worker can do."""

    name: str
    content: Path | bytes
    # The archive of papers that holds it.
    archive: Path | None = None


Packed = PackedPaper | SkippedPaper


def bytes_held(paper: Packed) -> int:
    """In memory. A paper that is a file or folder of its own is only a path."""
    return len(paper.content) if isinstance(paper, PackedPaper) and isinstance(paper.content, bytes) else 0


def refuses_input(paper: Packed, skipped: SkippedPaper) -> bool:
    """Whether the fault is that of a whole file or folder, and not of one among the papers in an archive."""
    is_whole_input = (
        paper.ends_archive if isinstance(paper, SkippedPaper) else isinstance(paper.content, Path)
    )
    return is_whole_input and skipped.reason.is_fault


def read_papers(path: Path) -> Iterator[Paper | SkippedPaper]:
    return map(unpack, packed_papers(path))


def packed_papers(path: Path) -> Iterator[Packed]:
    for found in find_papers(path):
        name = spelt(found.resolve().name if found.name in ("", "..") else found.name)
        if not _is_bulk(found):
            yield PackedPaper(name, found)
            continue
        paper_ids: set[str] = set()
        try:
            with refusing_damage(), found.open("rb") as file:
                for member in members(inflated(file), is_bulk=True):
                    if member.size > MAX_UNPACKED_BYTES:
                        detail = f"{member.name} is over {MAX_UNPACKED_BYTES // MIB} MiB"
                        yield SkippedPaper(paper_id_of(member.name), SkipReason.OVERSIZED, detail)
                    elif not is_litter(member.name):
                        yield PackedPaper(_member_name(member.name, paper_ids), member.open().read(), found)
        except RefusedPaper as refusal:
            yield replace(SkippedPaper.of(paper_id_of(name), refusal), ends_archive=True)


def _member_name(path: str, taken: set[str]) -> str:
    """Its folders stay where an earlier member has its name, unless that is an id of arXiv's."""
    paper_id = paper_id_of(path)
    if ARXIV_ID.fullmatch(paper_id):
        return path.rpartition("/")[2]
    is_taken = paper_id in taken or is_bare_version(paper_id)
    taken.add(paper_id)
    return path if is_taken else path.rpartition("/")[2]


def unpack(packed: Packed) -> Paper | SkippedPaper:
    if isinstance(packed, SkippedPaper):
        return packed
    content = packed.content
    folders, slash, name = packed.name.rpartition("/")
    paper_id = paper_id_at(content) if isinstance(content, Path) else folders + slash + paper_id_of(name)
    try:
        with refusing_damage():
            if isinstance(content, Path) and content.is_dir():
                return _checked(gather(paper_id, _open_files(content, paper_files(content))))
            if isinstance(content, Path) and (parts := inputs_of(content)):
                return _checked(gather(paper_id, _open_files(content.parent, [content, *parts])))
            with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as file:
                return replace(_read_file(name, inflated(file)), paper_id=paper_id)
    except RefusedPaper as refusal:
        return SkippedPaper.of(paper_id, refusal)


def is_without_source(path: Path) -> bool:
    """One of arXiv's stand-ins for a source. Only a PDF or a tiny file can be one."""
    with suppress(OSError), path.open("rb") as file:
        if len(head := file.read(_STAND_IN_BYTES)) < _STAND_IN_BYTES or head.startswith(b"%PDF"):
            paper = unpack(PackedPaper(path.name, path))
            return isinstance(paper, SkippedPaper) and not paper.reason.is_fault
    return False


def _is_bulk(path: Path) -> bool:
    """An archive of papers. Damage is reported when the archive is read."""
    names: list[str] = []
    with suppress(RefusedPaper), refusing_damage():
        if path.is_file():
            with path.open("rb") as file:
                stream = inflated(file)
                for member in within_limits(members(stream)) if is_archive(peek(stream, 262)) else ():
                    if is_litter(member.name):
                        continue
                    if not (_PACKED_PAPER.search(member.name) or member.name.lower().endswith(".pdf")):
                        return False
                    names.append(member.name)
                    if len(names) == _MEMBERS_THAT_TELL:
                        break
    return any(_PACKED_PAPER.search(name) or has_arxiv_name(name) for name in names)


def _open_files(folder: Path, files: list[Path]) -> Iterator[tuple[str, BinaryIO]]:
    for path in files:
        with path.open("rb") as file:
            yield spelt(path.relative_to(folder).as_posix()), file


def _read_file(name: str, stream: BinaryIO) -> Paper:
    paper_id, head = paper_id_of(name), peek(stream, 512)
    if head.startswith(b"%PDF"):
        raise RefusedPaper(SkipReason.PDF_ONLY, "a PDF, without its source")
    if is_archive(head):
        return _read_archive(paper_id, stream)
    inner = re.sub(r"\.gz\Z", "", name, flags=re.I)
    if not is_tex_name(inner):
        if not looks_like_tex(peek(stream, MIB)):
            if head and _PACKED_PAPER.search(name) and isinstance(stream, io.BufferedReader | io.BytesIO):
                raise RefusedPaper(SkipReason.CORRUPT, "named as an archive, but not one")
            raise RefusedPaper(SkipReason.NO_TEX, "neither TeX nor an archive")
        inner = f"{paper_id}.tex"
    return _checked(gather(paper_id, [(inner, stream)]))


def _read_archive(paper_id: str, stream: BinaryIO) -> Paper:
    names = []

    def wanted() -> Iterator[tuple[str, BinaryIO]]:
        for member in within_limits(members(stream)):
            names.append(member.name)
            if is_wanted(member.name, member.size) and (content := member.open()):
                yield member.name, content

    files = gather(paper_id, wanted()).files
    if all(name.startswith(f"{paper_id}/") for name in files):
        files = {name.removeprefix(f"{paper_id}/"): data for name, data in files.items()}
    return _checked(Paper(paper_id, files), has_pdf=any(name.lower().endswith(".pdf") for name in names))


def _checked(paper: Paper, has_pdf: bool = False) -> Paper:
    sources = [data for name, data in paper.files.items() if is_tex_name(name) or is_document(text_of(data))]
    is_ignored = [data.lstrip().startswith(b"%auto-ignore") for data in sources or paper.files.values()]
    if is_ignored and all(is_ignored):
        raise RefusedPaper(SkipReason.WITHDRAWN, "its source is only %auto-ignore")
    if has_pdf and not sources:
        raise RefusedPaper(SkipReason.PDF_ONLY, "it holds a PDF, but no TeX")
    if not sources:
        raise RefusedPaper(SkipReason.NO_TEX, "it holds no TeX")
    return paper
