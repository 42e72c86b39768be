"""What the assets of the core and the enriched layer share: they are made only if their recipe changed."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import dagster as dg
import polars as pl

from assets.metadata import asset_key, table_metadata
from resources.home import Home
from resources.storage.table_store import Effort, Recipe, StoredTable, TableStore
from scirev.schema.model import Relation

IO_MANAGER = "tables"
# Hands on a `StoredTable`.
TableResult = dg.MaterializeResult[StoredTable]


def table_inputs(relations: Sequence[Relation]) -> dict[str, dg.AssetIn]:
    return {
        relation.name: dg.AssetIn(asset_key(relation), input_manager_key=IO_MANAGER) for relation in relations
    }


def materialise_tables(
    context: dg.AssetExecutionContext,
    home: Home,
    relations: Sequence[Relation],
    recipe: Recipe,
    effort: Effort,
    plan: Callable[[], Mapping[str, pl.LazyFrame]],
) -> Iterator[TableResult]:
    """Tables of one step describe the same rows, so those that are not selected are kept in step too."""
    store = TableStore(home)
    made = {relation.name: store.find_made(relation, recipe, effort) for relation in relations}
    plans = {} if all(made.values()) else plan()
    for relation in relations:
        table = made[relation.name] or store.stage(relation, plans[relation.name], recipe, effort)
        if asset_key(relation) in context.selected_asset_keys:
            yield dg.MaterializeResult(
                asset_key=asset_key(relation),
                value=table,
                data_version=dg.DataVersion(table.data_version),
                metadata=table_metadata(table) | {"recomputed": not made[relation.name]},
            )
        else:
            store.commit(table)
