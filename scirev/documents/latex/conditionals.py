r"""TeX's `\if … \else … \fi`."""

import operator
import re

from scirev.documents.latex.definitions import Definitions
from scirev.documents.latex.limits import check_nesting

_PRIMITIVES = frozenset(
    {"if", "ifx", "ifcat", "ifnum", "ifdim", "ifodd", "ifcase", "iftrue", "iffalse", "ifdefined", "ifcsname"}
    | {"ifmmode", "ifhmode", "ifvmode", "ifinner", "ifvoid", "ifhbox", "ifvbox", "ifeof", "ifpdf"}
)
_TAKES_ARGUMENTS = re.compile(r"\s{0,20}+[{\[]")
_OPERAND = r"(\\[A-Za-z@]++\s?|[^\\%])"
_TWO_TOKENS = re.compile(rf"\s{{0,20}}+{_OPERAND}(?:{_OPERAND}|(?=%))")
_NUMBER = r"\s{0,20}+(-?[0-9]{1,9}+|\\[A-Za-z@]++)"
_COMPARISON = re.compile(rf"{_NUMBER}\s{{0,20}}+([<=>]){_NUMBER}")
_RELATIONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_TOKEN = re.compile(r"%[^\n]*+|\\(?:[\\%]|(if[A-Za-z@]*+|else|fi)(?![A-Za-z@]))")
# `\newif\ifdraft` names a conditional, and opens none.
_NAMES_A_CONDITIONAL = ("\\newif", "\\newif ", "\\let")
_TEXT = ("begin", "section", "subsection", "paragraph", "item", "noindent")


def is_conditional(name: str, text: str, position: int, known: Definitions) -> bool:
    r"""`\iff`, `\ifthenelse{…}` and their like have no `\fi`."""
    if name in _PRIMITIVES or name[2:] in known.switches:
        return True
    return name != "iff" and not known.has_macro(name) and not _TAKES_ARGUMENTS.match(text, position)


def evaluate(name: str, text: str, position: int, known: Definitions) -> tuple[bool | None, int]:
    """The test's value, or None if only TeX could tell, and where the test ends."""
    if name in ("iftrue", "iffalse"):
        return name == "iftrue", position
    if name in ("if", "ifx") and (tokens := _TWO_TOKENS.match(text, position)):
        first, second = _expanded(tokens[1], known), _expanded(tokens[2] or " ", known)
        if name == "ifx" and "\\" in tokens[0]:
            return None, position
        if first == "0" and second is None and len(tokens[2].strip()) > 1 and tokens[2][1:].strip() in _TEXT:
            return False, tokens.end(1)
        if first and second:
            # In `\if0Old text` the O is compared, but it is also the start of the draft.
            is_test = not second.isalpha() or first.isalpha() or "\\" in tokens[0]
            return first == second, tokens.end() if is_test and tokens[2] != "\n" else tokens.end(1)
    if name == "ifnum" and (numbers := _COMPARISON.match(text, position)):
        left, right = _expanded(numbers[1], known), _expanded(numbers[3], known)
        if left and right and re.fullmatch(r"-?[0-9]{1,9} -?[0-9]{1,9}", f"{left} {right}"):
            return _RELATIONS[numbers[2]](int(left), int(right)), numbers.end()
    if name == "ifdefined" and (macro := re.compile(r" ?\\([A-Za-z@]++)").match(text, position)):
        return (True, macro.end()) if known.has_macro(macro[1]) else (None, position)
    return known.switches.get(name[2:]), position


def _expanded(token: str, known: Definitions) -> str | None:
    if not token.startswith("\\"):
        return token
    body = known.abbreviations.get(token[1:].strip(), "")
    return body if body.isalnum() else None


def skip_branch(text: str, position: int, known: Definitions) -> tuple[int, int, bool]:
    r"""Where the `\else` or `\fi` of an open conditional starts and ends, and whether it is an `\else`."""
    depth = 0
    for token in _TOKEN.finditer(text, position):
        known.budget.spend()
        name = token[1]
        if name in ("else", "fi"):
            if depth == 0:
                return token.start(), token.end(), name == "else"
            depth -= name == "fi"
        elif name and not text.endswith(_NAMES_A_CONDITIONAL, 0, token.start()):
            depth += is_conditional(name, text, token.end(), known)
            check_nesting(depth, "conditionals")
    return len(text), len(text), False
