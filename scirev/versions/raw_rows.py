"""A changed paragraph as raw rows."""

from scirev.schema.raw import Row, UnpairedParagraph
from scirev.versions.compare import Change


def raw_rows(change: Change) -> list[Row]:
    revision = change.revision
    if change.sentence_pairs:
        return [revision, *change.sentence_pairs]
    unpaired = UnpairedParagraph(
        revision.paper_id,
        revision.version_before,
        revision.version_after,
        change.reasons[0],
        revision.text_before or revision.text_after,
        change.places_before or change.places_after,
    )
    return [unpaired]
