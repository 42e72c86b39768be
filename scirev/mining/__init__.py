"""Pairs the text that authors hid in their LaTeX with the paragraphs that it became."""

from collections import Counter
from typing import NamedTuple

from scirev.documents.latex.document import scan_paper
from scirev.documents.latex.limits import RefusedPaper
from scirev.documents.latex.paper import Paper, SkippedPaper
from scirev.documents.latex.prose import Dropped
from scirev.mining.drafts import drafts_by_paragraph
from scirev.mining.rows import MinedRow, rows_of

__all__ = ["MinedPaper", "MinedRow", "mine_paper"]


class MinedPaper(NamedTuple):
    """`dropped` counts the passages that gave no row, by reason. A paper that is `skipped` has no rows."""

    paper_id: str
    rows: list[MinedRow]
    dropped: dict[str, int]
    skipped: SkippedPaper | None = None


def mine_paper(paper: Paper | SkippedPaper) -> MinedPaper:
    if isinstance(paper, SkippedPaper):
        return MinedPaper(paper.paper_id, [], {}, paper)
    dropped: Counter[Dropped] = Counter()
    try:
        rows = rows_of(paper.paper_id, drafts_by_paragraph(scan_paper(paper), dropped))
    except RefusedPaper as refusal:
        return mine_paper(SkippedPaper.of(paper.paper_id, refusal))
    return MinedPaper(paper.paper_id, rows, {reason.value: n for reason, n in sorted(dropped.items()) if n})
