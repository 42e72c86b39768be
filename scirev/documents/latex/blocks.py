"""Cuts text into paragraphs, captions and the environments that are not prose."""

import re

from scirev.documents.latex.groups import Groups, is_escaped
from scirev.documents.latex.limits import Budget
from scirev.documents.latex.prose import Dropped
from scirev.documents.latex.scanner import VERBATIM
from scirev.documents.latex.spans import BLANKS, unmasked

# The start and end of a block, and why it is not prose if its environment tells.
Block = tuple[int, int, Dropped | None]

_OPAQUE = {
    Dropped.TABLE: r"tabular[xy]?|tabu|longtable|supertabular|(?:spl|long)?(?:deluxetable|tblr)|NiceTabular",
    Dropped.CODE: rf"{VERBATIM}|algorithmic|tikzpicture|(?:ps|pgf)?picture|axis|CCSXML",
    Dropped.BIBLIOGRAPHY: r"thebibliography|references|biblist",
}
_BOUNDARY = re.compile(
    r"\\(?:begin ?\{(?P<opaque>(?:"
    + "|".join(f"(?P<{reason}>{names})" for reason, names in _OPAQUE.items())
    + r")\*?)\}"
    r"|(?P<edge>(?:begin|end) ?\{(?:document|abstract|frontmatter|center|minipage|algorithm"
    r"|acknowledge?ments?|(?:wrap|sub|sideways|SC)?(?:figure|table)"
    r"|theorem|lemma|proposition|corollary|definition|remark|proof)\*?\})"
    r"|(?P<prose>caption(?:of\{\w{1,20}+\})?|abstract)(?![A-Za-z])\*?"
    r"|(?P<heading>(?:sub){0,2}section|chapter|part|title|author|affiliation|affil|address|date|keywords|input"
    r"|include|subfile|bibliography|bibliographystyle|includegraphics|icml[a-z]++|institute|email)(?![A-Za-z])\*?"
    r"|(?P<run_in>(?:sub)?paragraph|bibitem)(?![A-Za-z])"
    r"|(?:par|maketitle|newpage|clearpage|appendix|tableofcontents|centering)(?![A-Za-z]))"
)
_BLANK_LINE = re.compile(r"\n[ \t]*+\n\s*+")
_LEADING_MARKUP = re.compile(
    rf"(?:[{BLANKS}}}]++|\\(?:label|[vh]space\*?)\{{[^{{}}]{{0,200}}+\}}|\\(?:noindent|(?:small|med|big)skip)\b)*+"
)


def blocks(text: str, start: int, end: int, budget: Budget) -> list[Block]:
    """`text` has its hidden parts masked."""
    groups = Groups(text, budget)
    unclosed: set[str] = set()
    found: list[Block] = []
    position = start
    while boundary := _BOUNDARY.search(text, position, end):
        budget.spend()
        position = boundary.end()
        if is_escaped(text, boundary.start()):
            continue
        _add_paragraphs(found, text, start, boundary.start())
        role = boundary.lastgroup
        if role == "opaque" and (name := boundary[role]) not in unclosed:
            closing = text.find(f"\\end{{{name}}}", position, end)
            if closing < 0:
                unclosed.add(name)
            else:
                position = closing + len(f"\\end{{{name}}}")
                found.append((boundary.start(), position, next(filter(boundary.group, _OPAQUE))))
        elif role in ("edge", "prose", "heading"):
            position = groups.optional(position)[1]
            if role != "edge" and (inside := groups.argument(position)):
                if role == "prose":
                    _add_paragraphs(found, text, inside[0], min(inside[1], end))
                position = inside[1] + 1
        start = boundary.start() if role == "run_in" else position
    _add_paragraphs(found, text, start, end)
    budget.spend(len(found))
    return found


def trimmed(text: str, start: int, end: int) -> tuple[int, int, str]:
    """A block's offsets and source, without the blanks and layout commands at its edges."""
    if markup := _LEADING_MARKUP.match(text, start, end):
        start = markup.end()
    block = text[start:end].rstrip(BLANKS)
    return start, start + len(block), unmasked(block)


def _add_paragraphs(found: list[Block], text: str, start: int, end: int) -> None:
    for blank in _BLANK_LINE.finditer(text, start, end):
        if blank.start() > start:
            found.append((start, blank.start(), None))
        start = blank.end()
    if end > start + 1:
        found.append((start, end, None))
