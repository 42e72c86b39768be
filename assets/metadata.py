"""How a relation shows in the Dagster UI."""

import re
from collections.abc import Iterable
from typing import Any

import dagster as dg
import polars as pl

from scirev.schema.model import Relation

PREVIEW_ROWS = 5
_PREVIEW_CHARS = 80
# These can hold a name that only a later file shows to be an annotator's, and the history would keep it.
_FREE_FORM = ("extra", "data", "task_data", "raw", "kept_value", "other_value")


def asset_key(layer: str, relation: Relation) -> dg.AssetKey:
    return dg.AssetKey(f"{layer}__{relation.name}")


def relation_spec(
    layer: str, relation: Relation, deps: Iterable[dg.AssetKey], kinds: set[str]
) -> dg.AssetSpec:
    columns = [
        dg.TableColumn(
            column.name, column.type, column.meaning, dg.TableColumnConstraints(not column.required)
        )
        for column in relation.columns
    ]
    return dg.AssetSpec(
        asset_key(layer, relation),
        description=relation.description,
        deps=deps,
        group_name=layer,
        kinds=kinds,
        metadata={"dagster/column_schema": dg.TableSchema(columns)},
    )


def materialised(key: dg.AssetKey, rows: pl.LazyFrame, **counts: int) -> dg.MaterializeResult[None]:
    return described(key, rows.select(pl.len()).collect().item(), rows.head(PREVIEW_ROWS).collect(), **counts)


def described(
    key: dg.AssetKey, n_rows: int, preview: pl.DataFrame, **counts: int
) -> dg.MaterializeResult[None]:
    shown = table(preview.drop(_FREE_FORM, strict=False))
    metadata: dict[str, Any] = {"dagster/row_count": n_rows, "preview": shown, **counts}
    return dg.MaterializeResult(asset_key=key, metadata=metadata)


def table(rows: pl.DataFrame) -> dg.TableMetadataValue:
    """A table value rather than Markdown, so that a corpus's text is never rendered as markup."""
    records = [dg.TableRecord({name: _cell(value) for name, value in row.items()}) for row in rows.to_dicts()]
    return dg.MetadataValue.table(records, dg.TableSchema([dg.TableColumn(name) for name in rows.columns]))


def _cell(value: Any) -> str:
    text = "NULL" if value is None else re.sub(r"\s+", " ", str(value))
    return text if len(text) <= _PREVIEW_CHARS else f"{text[:_PREVIEW_CHARS]}…"
