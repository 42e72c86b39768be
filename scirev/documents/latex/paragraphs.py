"""The prose that a paper shows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scirev.documents.latex.blocks import blocks, trimmed
from scirev.documents.latex.document import ScannedFile, scan_paper
from scirev.documents.latex.paper import Paper
from scirev.documents.latex.plain import plain_text
from scirev.documents.latex.prose import why_not_prose
from scirev.documents.latex.spans import BLANKS

_GAP = rf"(?:(?!\n[ \t]*+\n)[{BLANKS}])*+"
_FLOAT = r"(?:wrap|sideways|SC)?(?:figure|table)\*?"
_FLOATS = re.compile(
    rf"(?:{_GAP}\\begin\{{{_FLOAT}\}}(?:(?!\\(?:begin|end)\{{{_FLOAT}\}}).)*+\\end\{{{_FLOAT}\}})++{_GAP}",
    re.S,
)


class Paragraph(NamedTuple):
    """`source` keeps the markup, on one line and without what is hidden inside it."""

    source_file: str
    line_start: int
    line_end: int
    source: str
    plain: str


def live_paragraphs(paper: Paper) -> list[Paragraph]:
    """Paragraphs, captions and the abstract of the main file and its supplements, in reading order.

    Raises RefusedPaper for a paper beyond the limits.
    """
    placed = [
        ((*file.place, start), paragraph_at(file, start, end, source))
        for file in scan_paper(paper)
        if not file.is_outside_graph
        for start, end, source in _prose(file)
    ]
    return [paragraph for _, paragraph in sorted(placed)]


def _prose(file: ScannedFile) -> list[tuple[int, int, str]]:
    """A sentence goes on after a float that stands in the middle of it."""
    found: list[tuple[int, int, str]] = []
    # By the offset at which it goes on, the place in `found` of a paragraph that a float cut.
    cut: dict[int, int] = {}
    for start, end, source in (trimmed(file.live, *block) for block in live_blocks(file)):
        if not source:
            continue
        place = cut.pop(start, len(found))
        if place < len(found):
            found[place] = found[place][0], end, f"{found[place][2]} {source}"
        else:
            found.append((start, end, source))
        if not source.rstrip("})'\"$").endswith((".", "?", "!", ":")) and (
            floats := _FLOATS.match(file.live, end)
        ):
            cut[floats.end()] = place
    return [paragraph for paragraph in found if not why_not_prose(paragraph[2])]


def live_blocks(file: ScannedFile) -> Iterator[tuple[int, int]]:
    """The offsets of what may be prose."""
    for body in file.body:
        for start, end, dropped in blocks(file.live, *body, file.known.budget):
            if not dropped:
                yield start, end


def paragraph_at(file: ScannedFile, start: int, end: int, source: str) -> Paragraph:
    plain = plain_text(source, file.known.abbreviations)
    return Paragraph(file.name, file.line_at(start), file.line_at(end - 1), source, plain)
