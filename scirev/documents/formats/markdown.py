"""The paragraphs of Markdown."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from scirev.documents.formats.base import DocumentFormat, Lines, as_paragraphs, read_text
from scirev.documents.latex.paragraphs import Paragraph

_FRONT_MATTER = re.compile(r"\A---\n(?=[\w-]+:).*?\n(?:---|\.\.\.)\n", re.S)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_ONLY_AN_IMAGE = re.compile(r"!\[(.*)\]\([^()]*\)(?:\{[^{}]*\})?", re.S)


def markdown_paragraphs(text: str) -> Iterator[Lines]:
    """Prose, list items and captions with their inline markup; no headings, code, tables or comments."""
    from markdown_it import MarkdownIt

    body = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), text)
    tokens = MarkdownIt("commonmark").enable("table").disable("inline").parse(body)
    for opening, token in pairwise(tokens):
        if opening.type == "paragraph_open" and token.map:
            prose = _COMMENT.sub("", token.content)
            image = _ONLY_AN_IMAGE.fullmatch(prose)
            yield token.map[0] + 1, token.map[1], image[1] if image else prose


def _paragraphs(file: Path, name: str) -> Iterator[Paragraph]:
    return as_paragraphs(name, markdown_paragraphs(read_text(file, name)))


FORMAT = DocumentFormat("Markdown", (".md", ".markdown"), _paragraphs)
