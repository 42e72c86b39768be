"""A rule is plain data, so that listing the rules does not import Great Expectations."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl

from scirev.schema.model import Relation

Tables = Mapping[str, pl.LazyFrame]


class Expectation(NamedTuple):
    """The name of a Great Expectations class, and its arguments."""

    kind: str
    columns: tuple[str, ...]
    arguments: dict[str, Any]
    # Picks rows among which one fails if any row does. None where that depends on all rows.
    deciding: pl.Expr | None


@dataclass(frozen=True)
class Rule:
    relation: Relation
    name: str
    description: str
    # The columns that name an offender, and those that the expectations read. Never the texts.
    project: Callable[[Tables], pl.LazyFrame]
    expectations: tuple[Expectation, ...]
    # Otherwise the rule reports a finding, and only warns.
    blocks: bool = True
    # What a failure means for the figures, and what to do.
    advice: str = (
        "Nothing is published, so the warehouse is as it was. Correct the file that these rows come from, or "
        "`scirev forget` it. If no file is at fault, scirev is."
    )
    # For a rule whose every offender is worth a line in the log, with the offender's fields in braces.
    offender_line: str | None = None

    @property
    def title(self) -> str:
        return f"{self.relation.name}.{self.name}"


def keyed(relation: Relation, *columns: str, **derived: pl.Expr) -> Callable[[Tables], pl.LazyFrame]:
    """Projects a relation onto what identifies its rows and these columns."""
    identity = relation.key or relation.column_names[:3]
    return lambda tables: tables[relation.name].select(*dict.fromkeys((*identity, *columns)), **derived)


def one_of(column: str, values: Iterable[object]) -> Expectation:
    arguments = {"column": column, "value_set": list(values)}
    return Expectation(
        "ExpectColumnValuesToBeInSet", (column,), arguments, pl.col(column).is_first_distinct()
    )


def null(column: str) -> Expectation:
    return Expectation(
        "ExpectColumnValuesToBeNull", (column,), {"column": column}, pl.col(column).is_first_distinct()
    )


def between(column: str, minimum: float | None, maximum: float | None = None) -> Expectation:
    arguments = {"column": column, "min_value": minimum, "max_value": maximum}
    place, value = pl.int_range(pl.len()), pl.col(column)
    extremes = (place == value.arg_min()) | (place == value.arg_max())
    return Expectation("ExpectColumnValuesToBeBetween", (column,), arguments, extremes)


def equal(left: str, right: str) -> Expectation:
    arguments, pairs = {"column_A": left, "column_B": right}, pl.struct(left, right).is_first_distinct()
    return Expectation("ExpectColumnPairValuesToBeEqual", (left, right), arguments, pairs)


def unique(*columns: str) -> Expectation:
    if len(columns) == 1:
        return Expectation("ExpectColumnValuesToBeUnique", columns, {"column": columns[0]}, None)
    return Expectation("ExpectCompoundColumnsToBeUnique", columns, {"column_list": list(columns)}, None)
