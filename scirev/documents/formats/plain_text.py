"""The paragraphs of plain text."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from scirev.documents.formats.base import DocumentFormat, Lines, as_paragraphs, read_text
from scirev.documents.latex.paper import Paper, is_document
from scirev.documents.latex.paragraphs import Paragraph, live_paragraphs
from scirev.versions.sentences import split_sentences

_ENDS_SENTENCE = re.compile(r"[.?!:。][\"'”’)\]]*\s*\Z")
_SHORT_LINE = 0.7


def text_paragraphs(text: str) -> Iterator[Lines]:
    """Blank lines part paragraphs. So do line ends, in a file that has a paragraph on each line."""
    lines = text.split("\n")
    is_unwrapped = _has_a_paragraph_per_line(lines)
    has_blank_lines = any(not line.strip() for line in text.strip().split("\n"))
    width = max(map(len, lines))

    def ends_paragraph(line: str, following: str) -> bool:
        if is_unwrapped:
            return True
        # Without blank lines, a wrapped paragraph shows by its short last line or the next one's indent.
        is_set_off = len(line) < _SHORT_LINE * width or (following[:1].isspace() and not line[:1].isspace())
        return not has_blank_lines and is_set_off and bool(_ENDS_SENTENCE.search(line[-20:]))

    for is_filled, block in groupby(enumerate(lines, start=1), key=lambda line: bool(line[1].strip())):
        gathered: list[str] = []
        rows = list(block) if is_filled else []
        for number, line in rows:
            gathered.append(line)
            if number == rows[-1][0] or ends_paragraph(line, lines[number]):
                yield number - len(gathered) + 1, number, " ".join(gathered)
                gathered = []


def _has_a_paragraph_per_line(lines: list[str]) -> bool:
    """Most of the text is in lines that end with a sentence, and much in lines that hold several."""
    whole = [line for line in lines if _ENDS_SENTENCE.search(line[-20:])]
    several = [line for line in whole if len(split_sentences(line[:2000])) > 1]
    size = sum(map(len, lines))
    return sum(map(len, whole)) > 0.8 * size and sum(map(len, several)) > 0.5 * size


def _paragraphs(file: Path, name: str) -> Iterable[Paragraph]:
    text = read_text(file, name)
    if is_document(text):
        return live_paragraphs(Paper(file.stem, {f"{name}.tex": file.read_bytes()}))
    return as_paragraphs(name, text_paragraphs(text))


FORMAT = DocumentFormat("plain text", (".txt",), _paragraphs)
