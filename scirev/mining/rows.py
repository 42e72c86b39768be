"""Turns pairs into rows, with ids that depend on their texts and not on their lines."""

from collections.abc import Mapping
from typing import NamedTuple

from scirev.documents.latex.paragraphs import Paragraph
from scirev.documents.latex.plain import plain_text
from scirev.mining.passages import Passage
from scirev.text import digest
from scirev.text.words import is_unchanged, similarities


class MinedRow(NamedTuple):
    """`scirev.schema.mining.MINED_ROWS` says what the fields mean."""

    revision_id: str
    paper_id: str
    source_file: str
    paragraph_id: str
    candidate_index: int
    comment: str
    paragraph: str
    similarity: float
    kind: str
    comment_line_start: int
    comment_line_end: int
    paragraph_file: str
    paragraph_line_start: int
    paragraph_line_end: int
    comment_plain: str
    paragraph_plain: str
    is_unchanged: bool
    is_outside_graph: bool


def rows_of(paper_id: str, drafts: Mapping[Paragraph, list[Passage]]) -> list[MinedRow]:
    if not drafts:
        return []
    pairs = [
        (draft.source, paragraph.source) for paragraph, its_drafts in drafts.items() for draft in its_drafts
    ]
    similarity = iter(similarities(*zip(*pairs, strict=True)).tolist())
    copies: dict[str, int] = {}

    def new_id(*parts: str) -> str:
        first = digest("\n".join(parts).encode(errors="replace"))
        copies[first] = n_earlier = copies.get(first, -1) + 1
        return digest(first.encode(), b"%d" % n_earlier) if n_earlier else first

    rows = []
    for paragraph, its_drafts in drafts.items():
        paragraph_id = new_id(paper_id, paragraph.source_file, paragraph.source)
        rows += [
            MinedRow(
                new_id(paragraph_id, draft.source),
                paper_id,
                draft.file.name,
                paragraph_id,
                candidate_index,
                draft.source,
                paragraph.source,
                kept := next(similarity),
                draft.kind.value,
                draft.line_start,
                draft.line_end,
                paragraph.source_file,
                paragraph.line_start,
                paragraph.line_end,
                plain_text(draft.source, draft.file.known.abbreviations),
                paragraph.plain,
                kept == 1 and is_unchanged(draft.source, paragraph.source),
                draft.file.is_outside_graph,
            )
            for candidate_index, draft in enumerate(its_drafts)
        ]
    return rows
