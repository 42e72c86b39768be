"""A mined paper as raw rows."""

from collections.abc import Iterator
from operator import attrgetter

from scirev.documents.latex.limits import SkipReason
from scirev.documents.latex.sources import Packed, refuses_input, unpack
from scirev.errors import NotAnInput, RefusedFile, UnreadableFile
from scirev.mining import mine_paper
from scirev.schema.raw import DroppedPassages, MinedPassage, Paper, Quarantined, Revision, Row

_details = attrgetter(*MinedPassage._fields)


def mined_rows(packed: Packed) -> Iterator[Row]:
    """A paper that is skipped is quarantined, or raises RefusedFile if it takes its input with it."""
    mined = mine_paper(unpack(packed))
    if skipped := mined.skipped:
        problem = f"{skipped.reason}: {skipped.detail}"
        if skipped.is_transient:
            raise UnreadableFile(problem)
        if refuses_input(packed, skipped):
            raise (NotAnInput if skipped.reason is SkipReason.NO_TEX else RefusedFile)(problem)
        yield Quarantined(problem, mined.paper_id)
        return
    yield Paper(mined.paper_id, len(mined.rows))
    yield from (DroppedPassages(mined.paper_id, reason, n) for reason, n in mined.dropped.items())
    for row in mined.rows:
        yield Revision(
            row.revision_id,
            row.comment,
            row.paragraph,
            row.paper_id,
            source_file=row.source_file,
            paragraph_id=row.paragraph_id,
            candidate_index=row.candidate_index,
        )
        yield MinedPassage(*_details(row))
