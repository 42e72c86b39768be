"""Mines many papers on several cores, with a few of them in memory at a time."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from scirev.detector.model import shipped_model
from scirev.documents.latex.limits import MIB
from scirev.documents.latex.sources import Packed, PackedPaper, bytes_held, refuses_input, unpack
from scirev.mining import MinedPaper, mine_paper
from scirev.parallel.batching import batched
from scirev.parallel.workers import Workers

_CHUNK_PAPERS, _CHUNK_BYTES = 8, 8 * MIB


class Mined(NamedTuple):
    """`scores` has one for each row, unless none were asked for."""

    paper: MinedPaper
    scores: list[float] | None
    # It was skipped for a fault of its whole file or folder.
    is_refused_input: bool
    # Its file or folder, or the archive that holds it.
    path: Path | None


def mine_all(papers: Iterable[Packed], workers: Workers, with_scores: bool) -> Iterator[Mined]:
    """In the order of `papers`. The workers unpack them too."""
    chunks = batched(papers, bytes_held, _CHUNK_PAPERS, _CHUNK_BYTES)
    for mined in workers.map(partial(_mine_chunk, with_scores=with_scores), chunks):
        yield from mined


def _mine_chunk(chunk: list[Packed], with_scores: bool) -> list[Mined]:
    papers = [mine_paper(unpack(packed)) for packed in chunk]
    scores = _scores(papers) if with_scores else [None] * len(papers)
    mined = []
    for packed, paper, its_scores in zip(chunk, papers, scores, strict=True):
        is_refused_input = paper.skipped is not None and refuses_input(packed, paper.skipped)
        mined.append(Mined(paper, its_scores, is_refused_input, _path(packed)))
    return mined


def _scores(papers: list[MinedPaper]) -> list[list[float]]:
    """For each paper. The detector is quicker on the rows of all at once."""
    rows = [row for paper in papers for row in paper.rows]
    _, scores = shipped_model().judge([row.comment for row in rows], [row.paragraph for row in rows])
    remaining = iter(scores.tolist())
    return [list(islice(remaining, len(paper.rows))) for paper in papers]


def _path(packed: Packed) -> Path | None:
    if not isinstance(packed, PackedPaper):
        return None
    path = packed.content if isinstance(packed.content, Path) else packed.archive
    return path and Path(os.path.normpath(path.absolute()))
