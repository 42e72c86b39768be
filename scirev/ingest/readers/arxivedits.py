"""arXivEdits: pairs of tokenised sentences, with the edits that its annotators marked."""

import re
from collections.abc import Iterator
from typing import Literal

import msgspec

from scirev.errors import BadRecord
from scirev.ingest.containers.cells import Scalar, as_text
from scirev.ingest.containers.record import Record
from scirev.ingest.readers.base import Origin, RecordReader, extra_json, parse
from scirev.schema.raw import HumanEdit, Revision, Row, SentencePair
from scirev.text import digest

_KINDS = {"Insertion": "insertion", "Deletion": "deletion", "Substitute": "substitution"}
_HAS_SPANS = {"insertion": (False, True), "deletion": (True, False), "substitution": (True, True)}


class _Edit(msgspec.Struct):
    type: Literal["Insertion", "Deletion", "Substitute"]
    intention: str | None = None
    old: tuple[int, int] | None = msgspec.field(default=None, name="sentence-1-token-indices")
    new: tuple[int, int] | None = msgspec.field(default=None, name="sentence-2-token-indices")


_Edits = dict[str, _Edit | None]


class _Pair(msgspec.Struct):
    sentence_1: str
    sentence_2: str
    edits_combination_0: _Edits
    edits_combination_1: _Edits = {}
    edits_combination_2: _Edits = {}
    arxiv_id: Scalar = None
    sentence_1_level: Scalar = None
    sentence_2_level: Scalar = None
    # Named so that it stays out of `extra`: it starts again in each file.
    sentence_pair_index: Scalar = None


def _convert(record: Record, origin: Origin) -> Iterator[Row]:
    pair, further = parse(record, _Pair)
    texts = pair.sentence_1, pair.sentence_2
    if record.cut:
        raise BadRecord("the preview cuts the record")
    if not (texts[0].strip() or texts[1].strip()):
        raise BadRecord("`sentence-1` and `sentence-2` are both empty")
    # The corpus's pipeline writes 0 where there is no paper.
    paper_id = as_text(pair.arxiv_id or None)
    levels = map(as_text, (pair.sentence_1_level, pair.sentence_2_level))
    before, after = (f"v{level}" if level and level.isdecimal() else level for level in levels)
    name = digest(*(text.encode() for text in texts))[:10]
    revision_id = ".".join(part for part in (paper_id, before, after, name) if part)
    yield Revision(
        revision_id,
        *texts,
        paper_id=paper_id,
        extra=extra_json(further, record, origin),
        version_before=before,
        version_after=after,
        n_sentences_before=1,
        n_sentences_after=1,
    )
    yield SentencePair(revision_id, 0, texts[0] or None, texts[1] or None, False)
    tokens = [[token.span() for token in re.finditer(r"\S+", text)] for text in texts]
    for number, marked in enumerate(
        (pair.edits_combination_0, pair.edits_combination_1, pair.edits_combination_2)
    ):
        edits = [edit for edit in marked.values() if edit]
        for position, (edit, spans) in enumerate(zip(edits, _characters(edits, tokens, number), strict=True)):
            yield HumanEdit(revision_id, number, position, _KINDS[edit.type], *spans, edit.intention)


def _characters(
    edits: list[_Edit], tokens: list[list[tuple[int, int]]], number: int
) -> Iterator[tuple[int, int, int, int]]:
    """An empty side goes after as many unedited tokens as stand before the edit on its other side."""
    edited: tuple[set[int], set[int]] = set(), set()
    for edit in edits:
        if (bool(edit.old), bool(edit.new)) != _HAS_SPANS[_KINDS[edit.type]]:
            raise BadRecord(f"in `edits-combination-{number}`: the spans of an edit do not fit its type")
        for side, span in enumerate((edit.old, edit.new)):
            if span and not 0 <= span[0] < span[1] <= len(tokens[side]):
                raise BadRecord(
                    f"in `edits-combination-{number}`: {list(span)} is not in `sentence-{side + 1}`"
                )
            edited[side].update(range(*span) if span else ())

    def offsets(side: int, own: tuple[int, int] | None, other: tuple[int, int] | None) -> tuple[int, int]:
        if own:
            return tokens[side][own[0]][0], tokens[side][own[1] - 1][1]
        n_kept = len(set(range(other[0] if other else 0)) - edited[1 - side])
        kept = [start for place, (start, _) in enumerate(tokens[side]) if place not in edited[side]]
        place = kept[n_kept] if n_kept < len(kept) else tokens[side][-1][1] if tokens[side] else 0
        return place, place

    return ((*offsets(0, edit.old, edit.new), *offsets(1, edit.new, edit.old)) for edit in edits)


READER = RecordReader(
    name="arxivedits",
    dataset="arxivedits",
    required_fields=(("sentence_1", "sentence_2", "edits_combination_0"),),
    convert=_convert,
    public_fields=frozenset(
        {*_Pair.__struct_fields__, "easy_or_hard", "type", "intention"}
        | {f"sentence_{side}_token_indices" for side in (1, 2)}
    ),
)
