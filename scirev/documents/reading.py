"""Reads one version of a paper as paragraphs: LaTeX, or one of the `formats`."""

import json
import re
from pathlib import Path

from scirev.documents.formats import document_formats, format_of, plain_text
from scirev.documents.formats.base import DocumentFormat
from scirev.documents.latex.folders import paper_files
from scirev.documents.latex.limits import RefusedPaper, SkipReason
from scirev.documents.latex.paper import Paper, SkippedPaper, is_litter, is_tex_name, text_of
from scirev.documents.latex.paragraphs import Paragraph, live_paragraphs
from scirev.documents.latex.sources import PackedPaper, unpack
from scirev.errors import RefusedFile, UnreadableFile
from scirev.text import spelt
from scirev.versions.listing import may_be_a_paper

_LOADS_A_FILE = re.compile(r"^[^%\n]*\\(?:input|include|subfile|import)\b", re.M)


def read_version(path: Path) -> list[Paragraph]:
    """The paragraphs of a file, an archive or a folder. Raises RefusedFile, which names the path."""
    try:
        paragraphs = _paragraphs(path)
    except RefusedPaper as refusal:
        hint = f"; {_expected()}" if refusal.reason == SkipReason.NO_TEX else ""
        error_type = UnreadableFile if refusal.is_transient else RefusedFile
        raise error_type(f"{spelt(path)}: {refusal}{hint}") from refusal
    except OSError as error:
        raise UnreadableFile(f"{spelt(path)}: cannot be read: {error.strerror}") from error
    if not paragraphs:
        raise RefusedFile(f"{spelt(path)}: it has no paragraphs of prose")
    return paragraphs


def _expected() -> str:
    *others, last = (known.name for known in document_formats())
    return f"expected LaTeX, an archive of it, {', '.join(others)} or {last}"


def _paragraphs(path: Path) -> list[Paragraph]:
    if path.is_dir() and not any(is_tex_name(file.name) for file in paper_files(path)):
        return _of_folder(path)
    if path.is_file() and (known := format_of(path)):
        return _of_file(known, path, path.parent)
    paper = unpack(PackedPaper(spelt(path.name), path))
    if isinstance(paper, SkippedPaper) and paper.reason == SkipReason.NO_TEX and not path.suffix:
        return _of_file(plain_text.FORMAT, path, path.parent)
    paper = _accepted(paper)
    is_lone_file = is_tex_name(path.name) and path.is_file()
    if is_lone_file and any(_LOADS_A_FILE.search(text_of(data)) for data in paper.files.values()):
        paper = _with_its_inputs(path)
    return live_paragraphs(paper)


def _of_folder(folder: Path) -> list[Paragraph]:
    """One without LaTeX holds an archive, a document, or a document for each chapter."""
    files = (file for file in folder.rglob("*") if not is_litter(file.relative_to(folder).as_posix()))
    sources = sorted((file for file in files if may_be_a_paper(file) and file.is_file()), key=_natural)
    if len(sources) == 1:
        return _paragraphs(sources[0])
    chapters = [_of_file(known, file, folder) for file in sources if (known := format_of(file))]
    if not chapters:
        raise RefusedPaper(SkipReason.NO_TEX, "no paper in it")
    return [paragraph for chapter in chapters for paragraph in chapter]


def _of_file(known: DocumentFormat, file: Path, folder: Path) -> list[Paragraph]:
    return list(known.paragraphs(file, spelt(file.relative_to(folder).as_posix())))


def _accepted(paper: Paper | SkippedPaper) -> Paper:
    if isinstance(paper, SkippedPaper):
        raise RefusedPaper(paper.reason, paper.detail, paper.is_transient)
    return paper


def _with_its_inputs(main: Path) -> Paper:
    folder = _accepted(unpack(PackedPaper(spelt(main.name), main.parent)))
    files = {name: data for name, data in folder.files.items() if not name.lower().startswith("00readme")}
    readme = json.dumps({"sources": [{"filename": spelt(main.name)}]}).encode()
    return Paper(folder.paper_id, files | {"00README.json": readme})


def _natural(file: Path) -> list[str]:
    """Puts chapter10 after chapter9."""
    return [re.sub(r"\d+", lambda number: number[0].zfill(9), part) for part in file.parts]
