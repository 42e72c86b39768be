"""Puts deleted words back into their sentence, since a word or two is no draft by itself."""

import re
from collections.abc import Iterator

from scirev.documents.latex.document import ScannedFile
from scirev.documents.latex.groups import Groups
from scirev.documents.latex.spans import Kind, Span, masked, unmasked

TRACKED = (Kind.CHANGES, Kind.LATEXDIFF)

_SENTENCE_END = re.compile(
    r"[.!?](?=[\s\0\1]++[A-Z\\]|[\s\0\1]*+\Z)|\n[ \t]*+\n|\\(?:begin|end|[a-z]*section)\b.*"
)
_ADDITION = re.compile(r"\\(?:(?:ch)?(?:added|replaced)|DIFadd(?:FL)?)(?![A-Za-z])")
_REACH = 1000


def earlier_sentences(file: ScannedFile, changes: list[Span]) -> Iterator[tuple[Kind, int, int, str]]:
    """The kind, offsets and earlier text of each sentence with a change. `changes` are in order."""
    if not changes:
        return
    earlier, live = _earlier_text(file, changes), file.live
    end = 0
    for change in changes:
        if change.start >= end and change.kind:
            file.known.budget.spend(5)
            start = max(end, change.start - _REACH)
            start = max(
                (stop.end() for stop in _SENTENCE_END.finditer(live, start, change.start)), default=start
            )
            stop = _SENTENCE_END.search(live, change.end, change.end + _REACH)
            end = stop.start() + (len(stop[0]) == 1) if stop else min(change.end + _REACH, len(live))
            sentence = earlier[start:end]
            start += len(sentence) - len(sentence.lstrip(" \t\n\0\1"))
            yield change.kind, start, end, unmasked(sentence)


def _earlier_text(file: ScannedFile, changes: list[Span]) -> str:
    """The file with the changes' deletions shown and all additions masked."""
    restored = set(changes)
    spans = [span for span in file.spans if span not in restored]
    for change in changes:
        spans += Span(change.start, change.body_start), Span(change.body_end, change.end)
    groups = Groups(file.text, file.known.budget)
    for addition in _ADDITION.finditer(file.text):
        file.known.budget.spend()
        if inside := groups.argument(groups.optional(addition.end())[1]):
            spans.append(Span(*inside))
    return masked(file.text, spans, ())
