"""arXiv's metadata snapshot, of which only each paper's licence and latest version are kept."""

import re
from collections.abc import Iterator

import msgspec

from scirev.ingest.containers.record import Record
from scirev.ingest.readers.base import Origin, RecordReader, parse
from scirev.mining.licences import licence_key
from scirev.schema.raw import Licence

_VERSION = re.compile(r"\bv(\d{1,4})\b")


class _Entry(msgspec.Struct):
    id: str
    license: str | None = None
    update_date: str | None = None
    # Objects with `version`, or only their names in early snapshots. In CSV it is text.
    versions: list[object] | str = ""


def _convert(record: Record, _: Origin) -> Iterator[Licence]:
    entry, _further = parse(record, _Entry)
    latest = max(map(int, _VERSION.findall(str(entry.versions))), default=None)
    yield Licence(licence_key(entry.id), entry.license or None, entry.update_date, latest)


READER = RecordReader(
    name="arxiv_metadata",
    dataset="arxiv_metadata",
    required_fields=(("id", "license", "categories"),),
    accepts=lambda names: not names & {"before", "after", "final_parag"},
    convert=_convert,
    public_fields=frozenset({*_Entry.__struct_fields__, "categories", "title", "version", "created"}),
)
