"""Finds where braces and optional arguments close, in time that is linear in the text."""

import re

from scirev.documents.latex.limits import Budget, check_nesting


def _nested(depth: int) -> str:
    inner = rf"|\{{{_nested(depth - 1)}\}}" if depth else ""
    return rf"(?:[^{{}}%\\]++|\\[\s\S]{inner}|%[^\n]*+)*+"


# What is between a pair of braces, unless it is nested more deeply than nearly any text is.
SHALLOW = _nested(4)
_SHALLOW_GROUP = re.compile(rf"\{{{SHALLOW}\}}")
_BRACE = re.compile(r"[{}]|\\[\\{}%]|%[^\n]*+")
# What TeX skips before an argument: spaces, comments and one line end.
_GAP = r"[ \t]*+(?:\n[ \t]*+)?+(?:%[^\n]{0,500}+\n[ \t]*+){0,20}+"
_OPENING = re.compile(_GAP + r"\{")
_OPTIONAL = re.compile(_GAP + r"\[((?:[^\[\]{}]|\{[^{}]{0,200}+\}){0,200}+)\]")


class Groups:
    def __init__(self, text: str, budget: Budget) -> None:
        self._text, self._budget = text, budget
        self._ends: dict[int, int | None] = {}

    def argument(self, position: int) -> tuple[int, int] | None:
        """The inside of the braces that come next, unless there are none or they never close."""
        opening = _OPENING.match(self._text, position)
        if not opening:
            return None
        start = opening.end() - 1
        if start not in self._ends:
            if shallow := _SHALLOW_GROUP.match(self._text, start):
                return start + 1, shallow.end() - 1
            self._match_from(start)
        end = self._ends[start]
        return None if end is None else (start + 1, end)

    def optional(self, position: int) -> tuple[str | None, int]:
        """The optional argument that comes next, and the position after it."""
        found = _OPTIONAL.match(self._text, position)
        return (found[1], found.end()) if found else (None, position)

    def _match_from(self, start: int) -> None:
        open_braces, count = [], 0
        for count, token in enumerate(_BRACE.finditer(self._text, start), start=1):
            if token[0] == "{":
                open_braces.append(token.start())
                check_nesting(len(open_braces), "braces")
            elif token[0] == "}":
                self._ends[open_braces.pop()] = token.start()
                if not open_braces:
                    break
            if count % 8 == 0:
                self._budget.spend()
        self._ends.update(dict.fromkeys(open_braces))


def is_escaped(text: str, position: int) -> bool:
    r"""An odd number of backslashes comes before the position.

    >>> is_escaped(r"5\%", 2), is_escaped(r"5\\%", 3)
    (True, False)
    """
    start = position
    while start and text[start - 1] == "\\":
        start -= 1
    return (position - start) % 2 == 1
