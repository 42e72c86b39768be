"""Where in a sheet the ratings are."""

from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from scirev.ingest.containers.sheet import Sheet
from scirev.ingest.readers.roles import Roles
from scirev.ingest.readers.vocabulary import NAMES, is_generic, words

_SHOWN_COLUMNS = 30


class Answer(NamedTuple):
    """A column of labels, and what is the same for all of them."""

    column: str
    annotator: str | None = None
    question: str | None = None
    item: str | None = None
    # Where the annotator differs from row to row.
    annotator_column: str | None = None


@dataclass
class Layout:
    sheet: Sheet
    roles: Roles
    item: str | None = None
    question: str | None = None
    # Columns that tell apart items of the same id, as `system` does.
    item_parts: list[str] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    # Columns of a wide table that are no annotators, with the reason.
    unread: dict[str, str] = field(default_factory=dict)
    # Columns of JSON whose ratings now stand in columns of their own.
    unpacked: list[str] = field(default_factory=list)
    # A column such as `round` shows that items were rated again on purpose.
    has_rounds: bool = False
    # `row` and `reason` of the records that are no ratings. They are no longer in `sheet`.
    set_aside: list[pl.DataFrame] = field(default_factory=list)

    @property
    def other_columns(self) -> list[str]:
        """Those that are filled, and have no role yet."""
        roles = self.roles
        used = {
            self.item,
            self.question,
            roles.paper,
            roles.before,
            roles.after,
            *self.item_parts,
            *self.unpacked,
        }
        used.update(column for answer in self.answers for column in (answer.column, answer.annotator_column))
        return [column for column in roles.free if column not in used and not self.sheet.is_empty(column)]

    @property
    def lacks_annotator(self) -> bool:
        return any(answer.annotator is None and answer.annotator_column is None for answer in self.answers)

    def put_aside(self, mask: pl.Series, reason: str) -> None:
        mask = mask.fill_null(False)
        if mask.any():
            self.set_aside.append(self.sheet.rows.filter(mask).to_frame().with_columns(reason=pl.lit(reason)))
            self.sheet = self.sheet.where(~mask)

    def public_name(self, column: str) -> str:
        """For what is published, since a column can be named after a person."""
        may_be_name = column.istitle() and NAMES.intersection(words(column))
        return column if is_generic(column) and not may_be_name else f"column {self.sheet.number(column)}"

    def setting(self, role: str, *columns: str) -> str:
        """The --columns that gives some columns a role."""
        names = (self.public_name(column).removeprefix("column ") for column in columns)
        return "--columns " + ",".join(f"{role}={name}" for name in names)


def quoted(names: list[str]) -> str:
    more = f" and {len(names) - _SHOWN_COLUMNS:,} more" if len(names) > _SHOWN_COLUMNS else ""
    return ", ".join(f"`{name}`" for name in names[:_SHOWN_COLUMNS]) + more


def n_distinct(*columns: pl.Series) -> int:
    return pl.DataFrame({str(place): column for place, column in enumerate(columns)}).n_unique()
