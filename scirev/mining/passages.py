"""The hidden prose of a file."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from scirev.documents.latex.blocks import blocks, trimmed
from scirev.documents.latex.document import ScannedFile
from scirev.documents.latex.prose import Dropped, why_not_prose
from scirev.documents.latex.scanner import Scanner
from scirev.documents.latex.spans import COMMENTS, Kind, Span
from scirev.mining.targets import Targets
from scirev.mining.templates import is_template_text
from scirev.mining.tracked_changes import TRACKED, earlier_sentences

_COMMENT_MARKS = re.compile(r"\n[ \t%]*+(?:DIF(?:DELCMD <|AUXCMD| [<>]))?")
# An editor that joins commented lines leaves their marks inside the new line.
_REWRAPPED = re.compile(r"^(?:[^%\n]*+(?<= )%(?=[^\s%])){2,}+", re.M)
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
# Text that is hidden more often than this is read together with the text around it.
_MAX_LAYERS = 4


class Passage(NamedTuple):
    """`offset` is where the hiding starts in the file."""

    file: ScannedFile
    kind: Kind
    source: str
    offset: int
    line_start: int
    line_end: int


def hidden_passages(file: ScannedFile, dropped: Counter[Dropped]) -> Iterator[Passage]:
    """One for each paragraph of hidden prose. The rest is counted in `dropped`."""
    small_changes = []
    for span in sorted(span for span in file.spans if span.kind and span.body_end - span.body_start > 1):
        if not file.is_in_body(span.start):
            dropped[Dropped.PREAMBLE] += bool(_TWO_LETTERS.search(file.text, span.body_start, span.body_end))
        elif span.kind in TRACKED and not _is_sentence(file.text[span.body_start : span.body_end]):
            small_changes.append(span)
        else:
            yield from _within(file, file.text, span, span.start, file.line_at(span.body_start), dropped)
    for kind, start, end, source in earlier_sentences(file, small_changes):
        if reason := why_not_prose(source):
            dropped[reason] += 1
        else:
            yield Passage(file, kind, source, start, file.line_at(start), file.line_at(end - 1))


def unused_passages(targets: Targets, dropped: Counter[Dropped]) -> Iterator[Passage]:
    """The prose of the files that the paper does not input, unless an earlier file has it too."""
    seen = set()
    for number, (file, start, end) in enumerate(targets.blocks if targets.files[-1].is_outside_graph else ()):
        text = file.live[start:end]
        if file.is_outside_graph and text in seen:
            dropped[Dropped.REPEATED] += 1
        elif file.is_outside_graph:
            _, start, end, source = targets.located(number)
            if reason := _why_no_draft(source):
                dropped[reason] += 1
            else:
                yield Passage(
                    file, Kind.UNUSED_FILE, source, start, file.line_at(start), file.line_at(end - 1)
                )
        seen.add(text)


def _why_no_draft(source: str) -> Dropped | None:
    return why_not_prose(source) or (Dropped.TEMPLATE if is_template_text(source) else None)


def _is_sentence(text: str) -> bool:
    return len(text.split(maxsplit=6)) > 5


def _within(
    file: ScannedFile,
    text: str,
    span: Span,
    offset: int,
    line: int,
    dropped: Counter[Dropped],
    layer: int = 1,
) -> Iterator[Passage]:
    """`line` is that of the span's body. A draft is LaTeX too, and can hide older drafts."""
    kind, draft = span.kind or Kind.COMMENT, text[span.body_start : span.body_end]
    if kind in COMMENTS:
        kind = Kind.LATEXDIFF if draft.startswith("%DIFDELCMD") else kind
        draft = _COMMENT_MARKS.sub("\n", f"\n{draft}")[1:]
        if " %" in draft:
            draft = _REWRAPPED.sub(lambda line: line[0].replace(" %", " "), draft)
    shown, inner = draft, []
    if layer < _MAX_LAYERS and ("%" in draft or "\\" in draft):
        scanner = Scanner(draft, file.known)
        shown, inner = scanner.scan(), scanner.spans

    position, first = 0, line
    for start, end, reason in blocks(shown, 0, len(shown), file.known.budget):
        start, end, source = trimmed(shown, start, end)
        if start == end:
            continue
        if reason := reason or _why_no_draft(source):
            dropped[reason] += 1
            continue
        first, position = first + draft.count("\n", position, start), start
        yield Passage(file, kind, source, offset, first, first + draft.count("\n", start, end))

    position = 0
    for older in sorted(span for span in inner if span.kind):
        line, position = line + draft.count("\n", position, older.body_start), older.body_start
        yield from _within(file, draft, older, offset, line, dropped, layer + 1)
