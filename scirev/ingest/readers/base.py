"""What a reader is, and the typed view of a record that it starts from."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

import msgspec
import polars as pl

from scirev.errors import BadRecord
from scirev.ingest.containers.record import Fields, Record, field_name
from scirev.ingest.containers.sheet import Sheet
from scirev.ingest.readers.hints import NO_HINTS, Hints
from scirev.privacy.pseudonyms import Pseudonyms
from scirev.schema.raw import Row

Shape = TypeVar("Shape", bound=msgspec.Struct)


@dataclass
class Origin:
    """What a reader knows of the file around a record."""

    stem: str
    dataset: str
    pseudonyms: Pseudonyms
    # What the reader's `survey` found.
    surveyed: Any = None
    hints: Hints = NO_HINTS
    # What was guessed, in sentences for the terminal. They can hold names, so they are never published.
    guesses: list[str] = field(default_factory=list)
    # The annotator and the question that the file's name tells, where the files beside it bear that out.
    annotator: str | None = None
    question: str | None = None
    # It has labels, which another annotator's file beside it would turn into ratings.
    awaits_sibling: bool = False
    # Of a workbook, also those that hold no records.
    sheet_names: tuple[str, ...] = ()
    # A column whose value is written once for a run of records, and its latest value.
    merged_column: str | None = None
    merged_value: Any = None

    def say(self, guess: str) -> None:
        if guess not in self.guesses:
            self.guesses.append(guess)


@dataclass(frozen=True, kw_only=True)
class Reader:
    name: str
    # A record is of this format if it has all the fields of any one of these, and `accepts` its fields.
    required_fields: tuple[tuple[str, ...], ...]
    accepts: Callable[[set[str]], bool] = lambda _: True
    # Fields, at any depth, that never name an annotator and so can be shown in quarantine.
    public_fields: frozenset[str]
    # None for plain inputs, which are named after their file.
    dataset: str | None = None
    # Whether --columns applies, though the format is known by its fields.
    takes_columns: bool = False
    # A first pass over the file, for a format whose records cannot be read alone. May raise RefusedFile.
    survey: Callable[[Iterator[Record], Origin], object] | None = None


@dataclass(frozen=True, kw_only=True)
class RecordReader(Reader):
    # Gives at least one row, or raises BadRecord.
    convert: Callable[[Record, Origin], Iterable[Row]]
    # Picks among the readings of a preview's row.
    is_consistent: Callable[[Record], bool] = lambda _: True


class TableRows(NamedTuple):
    # Each has the column `row`, as in `Sheet.rows`. Bad records are rows of Quarantined, less `raw`.
    frames: Mapping[type[Row], pl.DataFrame]
    # As for a reader, but of this file.
    public_fields: frozenset[str]


@dataclass(frozen=True, kw_only=True)
class TableReader(Reader):
    """For flat records that come by the million. Takes all at once, as columns of text."""

    # May raise RefusedFile.
    convert: Callable[[list[Sheet], Origin], TableRows]


# A record's number and its line.
Position = tuple[int, int]


class Gatherer(Protocol):
    """Holds records back until their group is whole. In the end each has a row with its own position."""

    def add(self, position: Position, record: Record) -> Iterable[tuple[Position, Row]]:
        """The rows of the group that this record ends, if it does. Raises BadRecord."""

    def finish(self) -> Iterable[tuple[Position, Row]]: ...


@dataclass(frozen=True, kw_only=True)
class GroupReader(Reader):
    """For a format in which a run of records makes one revision."""

    gatherer: Callable[[], Gatherer]


def parse(record: Record, shape: type[Shape]) -> tuple[Shape, Fields]:
    """The fields that `shape` names, checked against its types, and the remaining fields."""
    known: Fields = {}
    further: Fields = {}
    for key, value in record.fields.items():
        # pandas writes NaN for a missing value of any type.
        if value is None or value != value:
            continue
        name = field_name(key)
        fields = known if name in shape.__struct_fields__ else further
        if fields.setdefault(name, value) is not value and fields[name] != value:
            raise BadRecord(f"`{name}` is given twice, with different values")
    try:
        return msgspec.convert(known, shape, strict=False), further
    except msgspec.ValidationError as error:
        raise BadRecord(_in_plain_words(str(error))) from None


def _in_plain_words(message: str) -> str:
    message = re.sub(r"Object missing required field (`\w+`)", r"\1 is missing", message)
    return re.sub(r"(.*) - at `\$\.(.*)`", r"in `\2`: \1", message).replace("Expected", "expected")


def extra_json(further: Fields, record: Record, origin: Origin) -> str | None:
    """The value of `revisions.extra`."""
    # An empty cell is how CSV says null.
    given = {name: value for name, value in further.items() if value != ""}
    if not given:
        return None
    extra = origin.pseudonyms.within(given)
    if cut := [name for name in given if (name,) in record.cut]:
        extra["cut_fields"] = cut
    return msgspec.json.encode(extra, enc_hook=str).decode()
