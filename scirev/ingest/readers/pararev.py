"""ParaRev: paragraph pairs with sentence alignments and up to two annotations of their intention."""

from collections.abc import Iterator

import msgspec

from scirev.errors import BadRecord
from scirev.ingest.containers.cells import Scalar, as_text
from scirev.ingest.containers.record import Fields, Record
from scirev.ingest.readers.base import Origin, RecordReader, extra_json, parse
from scirev.schema.labels import INTENTION
from scirev.schema.raw import Annotation, Revision, Row, SentencePair
from scirev.text import fold

_SLOTS = ("annot_1", "annot_2")


class _Slot(msgspec.Struct):
    # A float is NaN, which pandas and the early file write for a missing value.
    annotation: list[str] | str | float | None = None
    instruction: str | list[str | float | None] | float | None = None
    annotator: Scalar = None


class _Sentence(msgspec.Struct):
    text: str | None = None


# The `datasets` library can store a list of objects as an object of lists.
_Sentences = list[_Sentence | str] | dict[str, list[str]] | None


class _Pair(msgspec.Struct):
    id_paragraph: str | int
    parag_1: str
    parag_2: str
    annot_1: _Slot | None = None
    annot_2: _Slot | None = None
    id_source: Scalar = None
    id_target: Scalar = None
    # Named so that it stays out of `extra`: the id already ends in it.
    index_paragraph: Scalar = None
    list_sentences_1: _Sentences = None
    list_sentences_2: _Sentences = None


def _convert(record: Record, origin: Origin) -> Iterator[Row]:
    pair, further = parse(record, _Pair)
    if further:
        _gather_flattened_slots(pair, further)
    revision_id = as_text(pair.id_paragraph)
    if revision_id is None:
        raise BadRecord("`id_paragraph` is empty")
    before = _sentences(pair.list_sentences_1, "list_sentences_1", record)
    after = _sentences(pair.list_sentences_2, "list_sentences_2", record)
    lists_are_whole = not record.cut & {("list_sentences_1",), ("list_sentences_2",)}
    if lists_are_whole and len(before) != len(after):
        raise BadRecord("the two sentence lists differ in length, so they cannot be aligned")

    parts = revision_id.split(".")
    source, target = parts[:2] if len(parts) == 3 else (None, None)
    source = as_text(pair.id_source) or source
    yield Revision(
        revision_id,
        pair.parag_1,
        pair.parag_2,
        paper_id=source,
        before_is_cut=("parag_1",) in record.cut,
        after_is_cut=("parag_2",) in record.cut,
        extra=extra_json(further, record, origin),
        version_before=source,
        version_after=as_text(pair.id_target) or target,
        n_sentences_before=len(before) if before and lists_are_whole else None,
        n_sentences_after=len(after) if after and lists_are_whole else None,
    )
    # A sentence whose counterpart a preview hides would pass for an insertion or a deletion, so it
    # stays out. Its words are in the paragraph.
    for position, ((old, old_is_cut), (new, new_is_cut)) in enumerate(zip(before, after, strict=False)):
        yield SentencePair(revision_id, position, old or None, new or None, old_is_cut or new_is_cut)
    for name, slot in zip(_SLOTS, (pair.annot_1, pair.annot_2), strict=True):
        # Part of a set of labels is another answer than the annotator gave.
        if slot and _texts(slot.annotation) and (name, "annotation") not in record.cut:
            yield _annotation(slot, name, revision_id, record, origin)


def _gather_flattened_slots(pair: _Pair, further: Fields) -> None:
    """pandas' json_normalize gives each part of a slot a column, such as `annot_1.annotator`."""
    for name in _SLOTS:
        keys = [key for key in further if key.startswith(f"{name}.")]
        if keys and getattr(pair, name) is None:
            fields = {key.partition(".")[2]: further.pop(key) for key in keys}
            setattr(pair, name, parse(Record(0, fields), _Slot)[0])


def _texts(value: object) -> list[str]:
    return [
        text for text in (value if isinstance(value, list) else [value]) if isinstance(text, str) and text
    ]


def _sentences(listed: _Sentences, field: str, record: Record) -> list[tuple[str, bool]]:
    """Each sentence of which anything was seen, and whether it is cut."""
    entries = listed.get("text", []) if isinstance(listed, dict) else listed or []
    texts = [entry if isinstance(entry, str) else entry.text for entry in entries]
    sentences = [(text or "", False) for text in texts]
    if (field,) in record.cut and texts:
        last = len(texts) - 1
        is_bare = isinstance(entries[last], str)
        places = [(field, last), (field, "text", last)] if is_bare else [(field, last, "text")]
        if texts[last] is None or record.cut.intersection(places):
            sentences[last:] = [(text, True) for text in texts[last:] if text]
    return sentences


def _annotation(slot: _Slot, name: str, item_id: str, record: Record, origin: Origin) -> Annotation:
    annotator = None if (name, "annotator") in record.cut else as_text(slot.annotator)
    return Annotation(
        INTENTION.name,
        item_id,
        annotator and origin.pseudonyms.of(annotator),
        slot=name,
        labels=sorted(set(map(INTENTION.label, _texts(slot.annotation)))),
        instruction=" ".join(_texts(slot.instruction)) or None,
        is_truncated=(name,) in record.cut,
    )


def _starts_as_its_sentences(record: Record) -> bool:
    pair, _ = parse(record, _Pair)
    sides = (
        (pair.parag_1, ("parag_1",) in record.cut, pair.list_sentences_1, "list_sentences_1"),
        (pair.parag_2, ("parag_2",) in record.cut, pair.list_sentences_2, "list_sentences_2"),
    )
    for text, is_cut, listed, field in sides:
        paragraph = fold(text)
        sentences = fold("".join(sentence for sentence, _ in _sentences(listed, field, record)))
        if not (paragraph.startswith(sentences) or (is_cut and sentences.startswith(paragraph))):
            return False
    return True


READER = RecordReader(
    name="pararev",
    dataset=INTENTION.dataset,
    required_fields=(("id_paragraph", "parag_1", "parag_2"),),
    convert=_convert,
    public_fields=frozenset({*_Pair.__struct_fields__, "annotation", "instruction", "text"}) - set(_SLOTS),
    is_consistent=_starts_as_its_sentences,
)
