"""How a relation shows in the Dagster UI."""

import re
from collections.abc import Iterable
from typing import Any

import dagster as dg
import polars as pl

from resources.storage.table_store import StoredTable, table_key
from scirev.schema.model import Relation
from scirev.schema.views import VIEWS

PREVIEW_ROWS = 5
# A table of no more rows is shown whole.
SMALL_TABLE_ROWS = 12
_LISTED_ROWS = 200
_PREVIEW_CHARS = 80
# These can hold a name that only a later file shows to be an annotator's, and the history would keep it.
_FREE_FORM = ("extra", "data", "task_data", "raw", "kept_value", "other_value")
_SHOWN_WHOLE = ("path", "problem", "reason", "detail", "skipped_reason", "undefined_reason")


def asset_key(relation: Relation) -> dg.AssetKey:
    return dg.AssetKey(f"out__{relation.name}" if relation in VIEWS else table_key(relation))


def relation_spec(
    relation: Relation, parents: Iterable[dg.AssetKey], kinds: set[str], code_version: str
) -> dg.AssetSpec:
    columns = [
        dg.TableColumn(
            column.name, column.type, column.meaning, dg.TableColumnConstraints(not column.required)
        )
        for column in relation.columns
    ]
    key = asset_key(relation)
    return dg.AssetSpec(
        key,
        description=relation.description,
        deps=parents,
        group_name=key.to_user_string().partition("__")[0],
        kinds=kinds,
        code_version=code_version,
        metadata={"dagster/column_schema": dg.TableSchema(columns)},
        skippable=True,
    )


def table_metadata(table: StoredTable) -> dict[str, Any]:
    metadata = rows_metadata(table.note.n_rows, table.scan().head(SMALL_TABLE_ROWS).collect())
    if by_dataset := table.note.rows_by_dataset:
        metadata["rows_by_dataset"] = listed(
            pl.DataFrame({"dataset": list(by_dataset), "rows": by_dataset.values()})
        )
    return metadata


def rows_metadata(n_rows: int, first_rows: pl.DataFrame) -> dict[str, Any]:
    shown = first_rows if len(first_rows) == n_rows else first_rows.head(PREVIEW_ROWS)
    return {
        "dagster/row_count": n_rows,
        "preview": _table(shown.drop(_FREE_FORM, strict=False), _PREVIEW_CHARS),
        "preview_shows": f"all {n_rows:,} rows"
        if len(shown) == n_rows
        else f"the first {len(shown)} of {n_rows:,} rows",
    }


def listed(rows: pl.DataFrame) -> dg.TableMetadataValue:
    """With whole cells, and a last row that says how many more there are."""
    shown = rows.head(_LISTED_ROWS)
    if len(rows) > len(shown):
        more = pl.DataFrame({rows.columns[0]: [f"and {len(rows) - len(shown):,} more"]})
        shown = pl.concat([shown, more], how="diagonal_relaxed")
    return _table(shown, None)


def _table(rows: pl.DataFrame, n_chars: int | None) -> dg.TableMetadataValue:
    """A table value rather than Markdown, so that a corpus's text is never rendered as markup."""
    records = [
        dg.TableRecord(
            {name: _cell(value, None if name in _SHOWN_WHOLE else n_chars) for name, value in row.items()}
        )
        for row in rows.to_dicts()
    ]
    return dg.MetadataValue.table(records, dg.TableSchema([dg.TableColumn(name) for name in rows.columns]))


def _cell(value: Any, n_chars: int | None) -> str:
    text = (
        "NULL"
        if value is None
        else re.sub(r"\s+", " ", str(round(value, 6) if isinstance(value, float) else value))
    )
    return f"{text[:n_chars]}…" if n_chars and len(text) > n_chars else text
