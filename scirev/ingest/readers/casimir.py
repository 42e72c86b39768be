"""CASIMIR: one aligned sentence pair per record. The adjacent records of a paragraph make a revision."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from scirev.errors import BadRecord
from scirev.ingest.containers.cells import Scalar, as_text
from scirev.ingest.containers.record import Record
from scirev.ingest.readers.base import GroupReader, Position, parse
from scirev.schema.raw import Revision, Row, SentencePair
from scirev.text import digest, fold

# Bounds the memory of a file whose paragraph numbers never change.
MAX_SENTENCES = 1000
_WHOLE_NUMBER = re.compile(r"-?\d+(?:\.0)?")


class _Edit(msgspec.Struct):
    intention: str | None = None


class _Pair(msgspec.Struct):
    id_version_1: Scalar
    id_version_2: Scalar
    text_sentence_1: str = ""
    text_sentence_2: str = ""
    num_section_sentence_1: Scalar = None
    num_section_sentence_2: Scalar = None
    num_paragraph_sentence_1: Scalar = None
    num_paragraph_sentence_2: Scalar = None
    # In Parquet every record has every key, with null for those it lacks. In CSV it is JSON text.
    edits_combination: dict[str, _Edit | None] | list[_Edit] | str = ""


# The side, section and paragraph of a sentence.
_Place = tuple[int, str | None, str | None]


class _Line(NamedTuple):
    position: Position
    texts: tuple[str, str]
    places: list[_Place]
    intentions: list[str]
    n_quarantined_before: int


class _Paragraphs:
    def __init__(self) -> None:
        self._versions = ("", "")
        self._lines: list[_Line] = []
        self._last_places: dict[int, _Place] = {}
        self._last_record = 0
        self._ids: Counter[str] = Counter()

    def add(self, position: Position, record: Record) -> list[tuple[Position, Row]]:
        pair, _ = parse(record, _Pair)
        source, target = as_text(pair.id_version_1), as_text(pair.id_version_2)
        texts = pair.text_sentence_1.strip(), pair.text_sentence_2.strip()
        if not (source and target):
            raise BadRecord("`id_version_1` or `id_version_2` is empty")
        if not any(texts):
            raise BadRecord("`text-sentence-1` and `text-sentence-2` are both empty")
        numbers = (
            (0, _number(pair.num_section_sentence_1), _number(pair.num_paragraph_sentence_1)),
            (1, _number(pair.num_section_sentence_2), _number(pair.num_paragraph_sentence_2)),
        )
        places = [place for place in numbers if texts[place[0]]]
        line = _Line(position, texts, places, _intentions(pair), position[0] - self._last_record - 1)
        is_same_pair = (source, target) == self._versions
        rows = [] if is_same_pair and self._goes_on(places) else self.finish()
        if not is_same_pair:
            self._versions, self._ids = (source, target), Counter()
        self._lines.append(line)
        self._last_record = position[0]
        self._last_places |= {place[0]: place for place in places}
        return rows

    def _goes_on(self, places: list[_Place]) -> bool:
        """One side that stays in its paragraph holds the lines together, as in a split or a merge.

        As in ParaRev's script, a section's run of sentences without a number counts as a paragraph.
        """
        stays = any(self._last_places.get(place[0]) == place for place in places)
        # Only a later line shows whether a deleted and an added sentence open the same paragraph.
        is_undecided = all(place[0] not in self._last_places for place in places)
        return (stays or is_undecided) and len(self._lines) < MAX_SENTENCES

    def finish(self) -> list[tuple[Position, Row]]:
        paired = {place for line in self._lines if len(line.places) == 2 for place in line.places}
        paragraphs: dict[_Place | None, list[_Line]] = defaultdict(list)
        for line in self._lines:
            paragraphs[None if line.places[0] in paired else line.places[0]].append(line)
        self._lines, self._last_places = [], {}
        return [row for lines in paragraphs.values() for row in self._rows(lines)]

    def _rows(self, lines: list[_Line]) -> Iterator[tuple[Position, Row]]:
        source, target = self._versions
        before, after = (" ".join(line.texts[side] for line in lines if line.texts[side]) for side in (0, 1))
        # From the texts, since a count would start again in each file that holds part of a paper.
        name = digest(fold(before), fold(after))[:10]
        self._ids[name] += 1
        revision_id = f"{source}.{target}.{name}" + (f"-{self._ids[name]}" if self._ids[name] > 1 else "")
        extra = {
            "intentions": Counter(intention for line in lines for intention in line.intentions),
            "records_quarantined": sum(line.n_quarantined_before for line in lines[1:]),
        }
        extra = {key: value for key, value in extra.items() if value}
        yield (
            lines[0].position,
            Revision(
                revision_id,
                before,
                after,
                paper_id=source,
                extra=msgspec.json.encode(extra).decode() if extra else None,
                version_before=source,
                version_after=target,
                n_sentences_before=len(lines),
                n_sentences_after=len(lines),
            ),
        )
        for place, (position, (old, new), *_) in enumerate(lines):
            yield position, SentencePair(revision_id, place, old or None, new or None, False)


def _number(value: Scalar) -> str | None:
    """Anything else would silently end its paragraph. pandas writes 1.0 in a column with gaps."""
    text = as_text(value)
    if text and not _WHOLE_NUMBER.fullmatch(text):
        raise BadRecord("the number of a section or a paragraph is not a whole number")
    return text and text.removesuffix(".0")


def _intentions(pair: _Pair) -> list[str]:
    edits = pair.edits_combination
    if isinstance(edits, str):
        try:
            edits = msgspec.json.decode(edits or "{}", type=dict[str, _Edit | None])
        except msgspec.DecodeError:
            raise BadRecord("`edits-combination` is not an object of edits") from None
    listed = edits.values() if isinstance(edits, dict) else edits
    return [edit.intention for edit in listed if edit and edit.intention]


READER = GroupReader(
    name="casimir",
    dataset="casimir",
    required_fields=(("id_version_1", "id_version_2", "text_sentence_1", "text_sentence_2"),),
    gatherer=_Paragraphs,
    public_fields=frozenset({*_Pair.__struct_fields__, "intention"}),
)
