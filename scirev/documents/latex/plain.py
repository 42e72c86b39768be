"""The plain reading of LaTeX: roughly what a reader of the PDF sees."""

import re
import unicodedata
from collections.abc import Mapping

from scirev.documents.latex.prose import DISPLAY

_COMBINING_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0307\u0308\u0306\u030c\u030b\u0327\u030a\u0328"
_ACCENTS = dict(zip("`'^~=.\"uvHcrk", _COMBINING_MARKS, strict=True))
_SYMBOLS = {
    **{name: name for name in ("%", "&", "#", "_", "$", "LaTeX", "TeX")},
    **{"{": "\3", "}": "\4"},
    **dict.fromkeys(("\\", " ", ",", ";", ":", "\n", "item", "quad", "qquad", "newline", "par", "and"), " "),
    **dict.fromkeys(("dots", "ldots", "textellipsis"), "…"),
    **dict(zip(("ss", "o", "O", "l", "L", "ae", "oe", "aa", "AA", "i"), "ßøØłŁæœåÅi", strict=True)),
    **{"S": "§", "textendash": "–", "textemdash": "—", "textbackslash": "\\", "textdegree": "°"},
    **{"eg": "e.g.", "ie": "i.e.", "etal": "et al.", "etc": "etc."},
}
_ARGUMENT = r"\{(?:[^{}]++|\{[^{}]*+\})*+\}"
_OPTIONS = r"(?:\[[^\[\]]*+\]){0,2}+"
# Environments whose arguments are names or sizes, by the number of these.
_SETTINGS = {
    1: "multicols|adjustbox|spacing|otherlanguage|addmargin|overpic",
    2: "restatable|adjustwidth|list",
}
_WITH_SETTINGS = "|".join(
    rf"\{{(?:{names})\*?\}}(?:{_OPTIONS}\s*+{_ARGUMENT}){{{count}}}" for count, names in _SETTINGS.items()
)
_TOKEN = re.compile(
    rf"\\(?:begin ?\{{(?:{DISPLAY})\*?\}}(?:[^\\]++|\\(?!end ?\{{(?:{DISPLAY})))*+"
    r"(?:\\end ?\{[^{}]*+\})?(?P<display>)"
    r"|\[(?:[^\\]++|\\[^\]])*+(?:\\\])?(?P<bracketed>)"
    r"|\((?P<inline>(?:[^\\]++|\\[^()])*+)\\\)"
    rf"|(?:[a-z]{{0,6}}[cC]ite[a-zA-Z]*+)\*?{_OPTIONS} ?{_ARGUMENT}(?P<citation>)"
    rf"|(?!href|hyperref)[A-Za-z]{{0,12}}ref\*? ?{_ARGUMENT}(?P<ref>)"
    r"|(?:url|path)\{(?P<url>[^{}]*+)\}|verb\*?(?P<bar>[^A-Za-z\s])(?P<verbatim>.{0,999}?)(?P=bar)"
    rf"|begin ?(?:{_WITH_SETTINGS}|{_ARGUMENT}{_OPTIONS})(?P<begin>)"
    r"|(?:end|label|[vh]space|(?:text|page)?color|href|index|includegraphics|nocite|setlength|setcounter"
    r"|hypertarget|hyperlink|(?:this)?pagestyle|(?:step|refstep|addto)counter|colorbox|selectlanguage)"
    rf"\*?{_OPTIONS} ?{_ARGUMENT}(?P<silent>)"
    r"|(?P<note>footnote(?:text|mark)?|thanks)(?![A-Za-z])(?:\[\d*+\])?"
    r"|(?P<line_break>\\\*?)(?:\[[^\[\]]{0,20}+\])?"
    r"|(?P<accent>[`'^~=.\"]|[uvHcrk](?=[{ ])) ?(?:\{\\?(?P<braced>[A-Za-z])\}|\\?(?P<letter>[A-Za-z]))"
    r"|(?P<command>[A-Za-z@]++|.)\*?(?:(?<=[A-Za-z*])(?<!\\item)\[[^\[\]]{0,200}+\](?=\{))?)"
    r"|\$(?:\$(?:[^$\\]++|\\.)*+\$\$(?P<dollars>)|(?P<maths>(?:[^$\\]++|\\.)*+\$))",
    re.S,
)
_PLACEHOLDERS = {
    **dict.fromkeys(("display", "bracketed", "dollars"), " [equation] "),
    **dict.fromkeys(("begin", "note", "line_break"), " "),
    **{"citation": "[citation]", "ref": "[ref]", "silent": ""},
}
_STAND_INS = (("{", "\3"), ("}", "\4"), ("~", "\5"), ("''", "\6"), ("--", "\7"))
_TYPOGRAPHY = (
    ("{", ""),
    ("}", ""),
    ("~", " "),
    ("---", "—"),
    ("--", "–"),
    ("``", "“"),
    ("''", "”"),
    *((stand_in, character) for character, stand_in in _STAND_INS),
)
_MAX_EXPANSION = 100
_NO_ABBREVIATIONS: Mapping[str, str] = {}


def plain_text(latex: str, abbreviations: Mapping[str, str] = _NO_ABBREVIATIONS, depth: int = 2) -> str:
    r"""Inline maths stays as written. `abbreviations` are the paper's own macros; `latex` has no comments.

    >>> plain_text(r"As \citet{a} show, \emph{na\"ive} $x^2$ costs 5\%~more---see \[ y \] and~\ref{b}.")
    'As [citation] show, naïve $x^2$ costs 5% more—see [equation] and [ref].'
    """
    text = latex
    if "\\" in text or "$" in text:
        text = _TOKEN.sub(lambda token: _reading(token, abbreviations, depth), text)
    for written, read in _TYPOGRAPHY:
        if written[0] in text:
            text = text.replace(written, read)
    return " ".join(text.split()) if "  " in text or "\n" in text or "\t" in text else text.strip()


def _protected(text: str) -> str:
    """Stand-ins keep maths and verbatim text from the typography."""
    for character, stand_in in _STAND_INS:
        if character in text:
            text = text.replace(character, stand_in)
    return text


def _reading(token: re.Match[str], abbreviations: Mapping[str, str], depth: int) -> str:
    role = token.lastgroup or ""
    if role == "command":
        body = abbreviations.get(token[role])
        if body and depth and len(body) <= _MAX_EXPANSION and token[role] not in _SYMBOLS:
            return _protected(plain_text(body, abbreviations, depth - 1)[:_MAX_EXPANSION])
        return _SYMBOLS.get(token[role], "")
    if role in _PLACEHOLDERS:
        return _PLACEHOLDERS[role]
    if role in ("braced", "letter"):
        return unicodedata.normalize("NFC", token[role] + _ACCENTS[token["accent"]])
    return _protected(
        token[0] if role == "maths" else f"${token[role]}$" if role == "inline" else token[role]
    )
