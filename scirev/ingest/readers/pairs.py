"""Plain pairs: anyone's own texts before and after revision."""

from collections.abc import Iterator

import msgspec

from scirev.errors import BadRecord
from scirev.ingest.containers.cells import Scalar, as_id
from scirev.ingest.containers.record import Fields, Record, field_name
from scirev.ingest.readers.base import Origin, RecordReader, extra_json, parse
from scirev.ingest.readers.vocabulary import paper_column
from scirev.schema.raw import Revision
from scirev.text import digest, fold

NO_TEXT = "`before` and `after` are both empty"
_METADATA = ("meta", "metadata", "meta_info", "info")


class _Pair(msgspec.Struct):
    before: str
    after: str
    id: Scalar = None
    paper_id: Scalar = None


def _convert(record: Record, origin: Origin) -> Iterator[Revision]:
    if column := origin.merged_column:
        origin.merged_value = as_id(record.fields.get(column)) or origin.merged_value
        record = msgspec.structs.replace(record, fields={**record.fields, column: origin.merged_value})
    if origin.hints.columns:
        record = _renamed(record, origin.hints.columns)
    pair, further = parse(record, _Pair)
    if not (pair.before.strip() or pair.after.strip()):
        raise BadRecord(NO_TEXT)
    paper_id = as_id(pair.paper_id) or paper_in(further)
    yield Revision(
        as_id(pair.id) or derived_id(pair.before, pair.after, as_id(pair.paper_id)),
        pair.before,
        pair.after,
        paper_id,
        before_is_cut=("before",) in record.cut,
        after_is_cut=("after",) in record.cut,
        extra=extra_json(further, record, origin),
    )


def _renamed(record: Record, columns: tuple[tuple[str, str], ...]) -> Record:
    """The record with each of `columns` under the name of its role."""
    roles = {field_name(column): "id" if role == "item" else role for role, column in columns}
    fields, cut = {}, set(record.cut)
    for key, value in record.fields.items():
        name = field_name(key)
        role = roles.get(name)
        if role is None:
            # A field that only bears the name of a role makes way.
            fields[f"{name}_field" if name in roles.values() else key] = value
        elif role != "ignore":
            fields[role] = value
            cut.update([(role,)] if (name,) in record.cut else [])
            if role in ("id", "paper_id") and name not in _Pair.__struct_fields__:
                fields[key] = value
    return msgspec.structs.replace(record, fields=fields, cut=frozenset(cut))


def paper_in(fields: Fields) -> str | None:
    """The id of the paper, under any of its usual names."""
    key = paper_column(tuple(fields))
    if key and isinstance(fields[key], Scalar) and (paper_id := as_id(fields[key])):
        return paper_id
    for name in _METADATA:
        if isinstance(fields.get(name), dict) and (paper_id := paper_in(fields[name])):
            return paper_id
    return None


def derived_id(before: str, after: str, paper_id: str | None) -> str:
    texts = fold(before), fold(after)
    if texts[0] == texts[1]:
        # The edit is in the very spaces or ligatures that folding removes.
        texts = digest(before.encode()).encode(), after.encode()
    return digest((paper_id or "").encode(), *texts)


READER = RecordReader(
    name="pairs",
    required_fields=(("before", "after"),),
    convert=_convert,
    public_fields=frozenset(_Pair.__struct_fields__),
)
