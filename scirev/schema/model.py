"""What the dictionary can say about a column and about a relation."""

from dataclasses import dataclass, replace
from typing import Literal, Self

SqlType = Literal[
    "VARCHAR", "VARCHAR[]", "VARCHAR[][]", "JSON", "BIGINT", "DOUBLE", "FLOAT[]", "BOOLEAN", "TIMESTAMP"
]


@dataclass(frozen=True)
class Column:
    name: str
    type: SqlType
    meaning: str
    required: bool = False
    allowed: tuple[str, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    # Paragraph-sized values, which are worth compressing harder.
    is_prose: bool = False

    def here(self, meaning: str) -> Self:
        """The same column, with the meaning it has in one relation."""
        return replace(self, meaning=meaning)

    def optional(self) -> Self:
        return replace(self, required=False)


@dataclass(frozen=True)
class Reference:
    """Columns whose values must be the key of a row of `target`."""

    columns: tuple[str, ...]
    target: "Relation"


@dataclass(frozen=True)
class Relation:
    name: str
    description: str
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    references: tuple[Reference, ...] = ()

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]
