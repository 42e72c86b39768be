"""Mines many papers on several cores, with a few of them in memory at a time."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from scirev.detector.model import shipped_model
from scirev.documents.latex.limits import MIB
from scirev.documents.latex.sources import Packed, PackedPaper, bytes_held, is_whole_input, unpack
from scirev.mining import MinedPaper, mine_paper
from scirev.parallel.batching import batched
from scirev.parallel.workers import Workers

_PAPERS_PER_JOB, _BYTES_PER_JOB = 8, 8 * MIB


class Mined(NamedTuple):
    """`scores` has one for each row, unless none were asked for."""

    paper: MinedPaper
    scores: list[float] | None
    # The paper was a file or folder of its own, and not one of many in an archive.
    is_whole_input: bool
    # Its file or folder, or the archive that holds it.
    path: Path | None


def mine_all(papers: Iterable[Packed], workers: Workers, with_scores: bool) -> Iterator[Mined]:
    """In the order of `papers`. The workers unpack them too."""
    jobs = batched(papers, bytes_held, _PAPERS_PER_JOB, _BYTES_PER_JOB)
    for job in workers.map(partial(_mine_job, with_scores=with_scores), jobs):
        yield from job


def _mine_job(job: list[Packed], with_scores: bool) -> list[Mined]:
    papers = [mine_paper(unpack(packed)) for packed in job]
    rows = [row for paper in papers for row in paper.rows] if with_scores else []
    scores = iter(
        shipped_model().judge([row.comment for row in rows], [row.paragraph for row in rows])[1].tolist()
    )
    return [
        Mined(
            paper,
            [next(scores) for _ in paper.rows] if with_scores else None,
            is_whole_input(packed),
            _path(packed),
        )
        for packed, paper in zip(job, papers, strict=True)
    ]


def _path(packed: Packed) -> Path | None:
    if not isinstance(packed, PackedPaper):
        return None
    path = packed.content if isinstance(packed.content, Path) else packed.archive
    return path and Path(os.path.normpath(path.absolute()))
