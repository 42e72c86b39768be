"""Files of records, which the readers in `scirev.ingest.readers` know."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from resources.sources.kinds.base import Chunk, Input, Reading, SourceKind, Summary
from scirev.ingest.batches import Batch
from scirev.ingest.readers.hints import Hints
from scirev.schema import raw

if TYPE_CHECKING:
    from scirev.ingest.chunks import Lines, Whole


class Tables(SourceKind):
    name = "tables"
    description = (
        "The records of corpus dumps, Label Studio exports, and people's own pairs and ratings. "
        "A record that cannot be read goes to the quarantine, with its line and the reason."
    )
    row_types = (
        raw.Revision,
        raw.SentencePair,
        raw.HumanEdit,
        raw.Licence,
        raw.Annotation,
        raw.Task,
        raw.Unscored,
        raw.Quarantined,
    )

    def whole(self, input_: Input, hints: Hints) -> Chunk:
        from scirev.ingest.chunks import Whole

        return partial(_read, Whole(input_.path, hints))

    def split(self, input_: Input, hints: Hints) -> Iterator[tuple[Chunk, int]]:
        from scirev.ingest.chunks import Whole

        for chunk, size in Whole(input_.path, hints).split():
            yield partial(_read, chunk), size


def _read(chunk: "Whole | Lines", reading: Reading) -> Iterator[Batch]:
    conversion, container, pieces = chunk.open(reading.source_id, reading.pseudonyms)
    yield from conversion.convert(pieces)
    reader, origin = conversion.reader, conversion.origin
    reading.summary = Summary(
        reader.name, container, reader.dataset, conversion.records_read, origin.guesses, origin.awaits_sibling
    )


KIND = Tables()
