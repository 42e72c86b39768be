"""Tells prose from the other things that LaTeX sources hold."""

import re
from enum import StrEnum

MAX_CHARACTERS = 20_000
MIN_WORDS = 3


class Dropped(StrEnum):
    """Why a hidden passage gave no row."""

    PREAMBLE = "preamble"
    TEMPLATE = "template"
    TABLE = "table"
    EQUATION = "equation"
    CODE = "code"
    BIBLIOGRAPHY = "bibliography"
    MARKUP = "markup"
    TOO_SHORT = "too_short"
    TOO_LONG = "too_long"
    REPEATED = "repeated"
    NO_MATCH = "no_match"


DISPLAY = r"equation|align|alignat|flalign|eqnarray|gather|multline|displaymath|IEEEeqnarray|dmath"

_WORD = r"[^\W\d_]{2,}+"
_RUN_OF_WORDS = re.compile(rf" {_WORD},? {_WORD},? {_WORD},? {_WORD}")
_NOT_WORDS = re.compile(
    r"\$[^$]*+\$|\\(?:begin|end|label|[a-z]{0,5}ref|cite[a-z]{0,9}|url|[a-z]{0,9}color)\{[^{}]*+\}|\\[A-Za-z]++"
)
_FREE_WORD = re.compile(rf"(?<![^\s{{(~`\"]){_WORD}(?![\d_^=(\[/])|[\u3040-\u9fff]{{2}}")
_MATHS = re.compile(rf"\\begin ?\{{(?:{DISPLAY})|\\\[|[$=^_]")
_DISPLAY = re.compile(rf"\\begin ?\{{(?:{DISPLAY})(?:[^\\]++|\\(?!end ?\{{(?:{DISPLAY})))*+")
_CODE = re.compile(r"\\(?:draw|node|addplot|path|fill|pgf[a-z]*+|State|STATE|usepackage|setlength|tikzset)\b")


def why_not_prose(source: str) -> Dropped | None:
    r"""
    >>> why_not_prose(r"We show that $x$ is small."), why_not_prose(r"x^2 + \alpha &= 3 \\")
    (None, <Dropped.EQUATION: 'equation'>)
    """
    if len(source) > MAX_CHARACTERS:
        return Dropped.TOO_LONG
    if "\\" not in source and "&" not in source and _RUN_OF_WORDS.search(source):
        return None
    if source.startswith("\\bibitem"):
        return Dropped.BIBLIOGRAPHY
    if _CODE.match(source):
        return Dropped.CODE
    text = _DISPLAY.sub(" ", source) if "\\begin" in source else source
    n_cells = text.count("&") - text.count("\\&")
    if n_cells > 1 and len(text) < 80 * n_cells and "\\begin" not in text and "\\[" not in text:
        return Dropped.EQUATION if "&=" in text or "=&" in text else Dropped.TABLE
    if _RUN_OF_WORDS.search(text):
        return None
    words = _FREE_WORD.findall(_NOT_WORDS.sub(" ", text))
    if len(words) >= MIN_WORDS and sum(map(len, words)) > len(text) / 5:
        return None
    if _MATHS.search(source):
        return Dropped.EQUATION
    return Dropped.MARKUP if "\\" in source or not words else Dropped.TOO_SHORT
