"""What a document format is, and what those that are text share."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from scirev.documents.latex.limits import MAX_TEX_BYTES, MIB, RefusedPaper, SkipReason
from scirev.documents.latex.paper import text_of
from scirev.documents.latex.paragraphs import Paragraph

# The first and last line, from 1, and the text.
Lines = tuple[int, int, str]


@dataclass(frozen=True)
class DocumentFormat:
    # As messages call it.
    name: str
    # In lower case, with the dot.
    suffixes: tuple[str, ...]
    # From a file and its name inside the paper, in reading order. May raise RefusedPaper.
    paragraphs: Callable[[Path, str], Iterable[Paragraph]]


def read_text(file: Path, name: str) -> str:
    with file.open("rb") as stream:
        data = stream.read(MAX_TEX_BYTES + 1)
    if len(data) > MAX_TEX_BYTES:
        raise RefusedPaper(SkipReason.OVERSIZED, f"{name} is over {MAX_TEX_BYTES // MIB} MiB")
    text = text_of(data)
    if "\0" in text:
        raise RefusedPaper(SkipReason.NO_TEX, f"{name} is not text")
    return text


def as_paragraphs(name: str, blocks: Iterable[Lines]) -> Iterator[Paragraph]:
    for start, end, lines in blocks:
        if prose := " ".join(lines.split()):
            yield Paragraph(name, start, end, prose, prose)
