"""Papers as records. They are told from tables before any reader is chosen, so there is no `READER`."""

from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter

from scirev.documents.latex.limits import SkipReason
from scirev.documents.latex.sources import is_whole_input, unpack
from scirev.errors import NotAnInput, RefusedFile, UnreadableFile
from scirev.ingest.containers.record import Record
from scirev.ingest.readers.base import Origin, RecordReader
from scirev.mining import mine_paper
from scirev.schema.mining import MINED_DATASET
from scirev.schema.raw import (
    DroppedPassages,
    MinedPassage,
    Paper,
    Quarantined,
    Revision,
    Row,
    UnpairedParagraph,
)
from scirev.schema.tables import LATEX_FORMAT, VERSIONS_FORMAT

_details = attrgetter(*MinedPassage._fields)


def _mine(record: Record, _: Origin) -> Iterator[Row]:
    packed = record.fields["content"]
    mined = mine_paper(unpack(packed))
    if skipped := mined.skipped:
        problem = f"{skipped.reason}: {skipped.detail}"
        if skipped.is_transient:
            raise UnreadableFile(problem)
        if is_whole_input(packed) and skipped.reason.is_fault:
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


def _change(record: Record, _: Origin) -> Iterator[Row]:
    change = record.fields["content"]
    revision: Revision = change.revision
    if change.sentence_pairs:
        yield from (revision, *change.sentence_pairs)
        return
    yield UnpairedParagraph(
        revision.paper_id,
        revision.version_before,
        revision.version_after,
        change.reasons[0],
        revision.text_before or revision.text_after,
        change.places_before or change.places_after,
    )


MINER = RecordReader(
    name=LATEX_FORMAT, dataset=MINED_DATASET, required_fields=(), convert=_mine, public_fields=frozenset()
)
CHANGED_PARAGRAPHS = replace(MINER, name=VERSIONS_FORMAT, dataset=VERSIONS_FORMAT, convert=_change)
