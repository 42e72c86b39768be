"""Reads one version of a paper: LaTeX, Markdown or plain text."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from scirev.documents.latex.folders import paper_files
from scirev.documents.latex.limits import MAX_TEX_BYTES, MIB, RefusedPaper, SkipReason
from scirev.documents.latex.paper import Paper, SkippedPaper, is_document, is_litter, is_tex_name, text_of
from scirev.documents.latex.paragraphs import Paragraph, live_paragraphs
from scirev.documents.latex.sources import PackedPaper, unpack
from scirev.documents.plain_text import markdown_paragraphs, text_paragraphs
from scirev.errors import RefusedFile, UnreadableFile
from scirev.text import spelt
from scirev.versions.listing import TEXT_SUFFIXES, may_be_a_paper

_LOADS_A_FILE = re.compile(r"^[^%\n]*\\(?:input|include|subfile|import)\b", re.M)
_EXPECTED = "expected LaTeX, an archive of it, Markdown or plain text"


def read_version(path: Path) -> list[Paragraph]:
    """The paragraphs of a file, an archive or a folder. Raises RefusedFile, which names the path."""
    try:
        paragraphs = _paragraphs(path)
    except RefusedPaper as refusal:
        raise (UnreadableFile if refusal.is_transient else RefusedFile)(
            f"{spelt(path)}: {refusal}"
        ) from refusal
    except OSError as error:
        raise UnreadableFile(f"{spelt(path)}: cannot be read: {error.strerror}") from error
    if not paragraphs:
        raise RefusedFile(f"{spelt(path)}: it has no paragraphs of prose")
    return paragraphs


def _paragraphs(path: Path) -> list[Paragraph]:
    if path.is_dir() and not any(is_tex_name(file.name) for file in paper_files(path)):
        files = (file for file in path.rglob("*") if not is_litter(file.relative_to(path).as_posix()))
        sources = sorted((file for file in files if may_be_a_paper(file) and file.is_file()), key=_natural)
        if len(sources) == 1:
            return _paragraphs(sources[0])
        if texts := [file for file in sources if file.suffix.lower() in TEXT_SUFFIXES]:
            return [paragraph for file in texts for paragraph in _text(file, file.relative_to(path))]
        raise RefusedPaper(SkipReason.NO_TEX, f"no paper in it; {_EXPECTED}")
    if path.is_file() and path.suffix.lower() in TEXT_SUFFIXES:
        return list(_text(path, Path(path.name)))
    paper = unpack(PackedPaper(spelt(path.name), path))
    if isinstance(paper, SkippedPaper) and paper.reason == SkipReason.NO_TEX and not path.suffix:
        return list(_text(path, Path(path.name)))
    paper = _accepted(paper)
    is_lone_file = is_tex_name(path.name) and path.is_file()
    if is_lone_file and any(_LOADS_A_FILE.search(text_of(data)) for data in paper.files.values()):
        paper = _with_its_inputs(path)
    return live_paragraphs(paper)


def _accepted(paper: Paper | SkippedPaper) -> Paper:
    if isinstance(paper, SkippedPaper):
        hint = f"; {_EXPECTED}" if paper.reason == SkipReason.NO_TEX else ""
        raise RefusedPaper(paper.reason, paper.detail + hint, paper.is_transient)
    return paper


def _with_its_inputs(main: Path) -> Paper:
    folder = _accepted(unpack(PackedPaper(spelt(main.name), main.parent)))
    files = {name: data for name, data in folder.files.items() if not name.lower().startswith("00readme")}
    readme = json.dumps({"sources": [{"filename": spelt(main.name)}]}).encode()
    return Paper(folder.paper_id, files | {"00README.json": readme})


def _text(file: Path, name: Path) -> Iterator[Paragraph]:
    with file.open("rb") as stream:
        data = stream.read(MAX_TEX_BYTES + 1)
    if len(data) > MAX_TEX_BYTES:
        raise RefusedPaper(SkipReason.OVERSIZED, f"{name} is over {MAX_TEX_BYTES // MIB} MiB")
    text = text_of(data)
    if "\0" in text:
        raise RefusedPaper(SkipReason.NO_TEX, f"{name} is not text; {_EXPECTED}")
    is_markdown = file.suffix.lower() in (".md", ".markdown")
    if not is_markdown and is_document(text):
        yield from live_paragraphs(Paper(file.stem, {f"{spelt(name)}.tex": data}))
        return
    for start, end, lines in (markdown_paragraphs if is_markdown else text_paragraphs)(text):
        if prose := " ".join(lines.split()):
            yield Paragraph(spelt(name.as_posix()), start, end, prose, prose)


def _natural(file: Path) -> list[str]:
    """Puts chapter10 after chapter9."""
    return [re.sub(r"\d+", lambda number: number[0].zfill(9), part) for part in file.parts]
