"""The stretches of a file that TeX does not typeset, and the file without them."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    """How a passage was hidden."""

    COMMENT = "comment"
    INLINE_COMMENT = "inline_comment"
    CONDITIONAL = "conditional"
    ENVIRONMENT = "comment_environment"
    MACRO = "macro"
    CHANGES = "changes"
    LATEXDIFF = "latexdiff"
    AFTER_END = "after_end"
    UNUSED_FILE = "unused_file"


class Span(NamedTuple):
    """Without a kind it is only a mark, such as `\\fi`, and has no body of hidden text."""

    start: int
    end: int
    kind: Kind | None = None
    body_start: int = 0
    body_end: int = 0


# Hidden text is overwritten and not cut out, so that an offset means the same with and without it.
MASK, COMMENT_MASK, VERBATIM_BACKSLASH = "\0", "\1", "\2"
BLANKS = " \t\n\f\v\xa0" + MASK + COMMENT_MASK
COMMENTS = (Kind.COMMENT, Kind.INLINE_COMMENT)

_JOINED_LINES = re.compile(f"{COMMENT_MASK}++\n?[ \t]*+")
_MASKED_AFTER_COMMAND = re.compile(f"(\\\\[A-Za-z]++)(?=[{MASK}{COMMENT_MASK}]++\n?[ \t]*+[A-Za-z])")


def masked(text: str, spans: Iterable[Span], verbatim: Iterable[tuple[int, int]]) -> str:
    changes = [(s.start, s.end, COMMENT_MASK if s.kind in COMMENTS else MASK) for s in spans]
    pieces: list[str] = []
    position = 0
    for start, end, mask in sorted(changes + [(start, end, "") for start, end in verbatim]):
        if (start := max(start, position)) < end:
            replacement = mask * (end - start) or text[start:end].replace("\\", VERBATIM_BACKSLASH)
            pieces += text[position:start], replacement
            position = end
    return "".join([*pieces, text[position:]]) if pieces else text


def unmasked(text: str) -> str:
    """What is left, on one line. As in TeX, a comment takes its line end with it."""
    if COMMENT_MASK in text or MASK in text:
        text = _JOINED_LINES.sub("", _MASKED_AFTER_COMMAND.sub(r"\1 ", text)).replace(MASK, "")
    text = text.replace(VERBATIM_BACKSLASH, "\\").replace("\n", " ")
    return " ".join(text.split()) if "  " in text or not text.isprintable() else text.strip()
