"""Hands tables from one asset to the next, through the home's table store."""

import dagster as dg

from resources.orchestration.home_resource import HomeResource
from resources.storage.table_store import StoredTable, TableStore, table_key
from scirev.schema.enriched import ENRICHED_TABLES, UNPUBLISHED_TABLES
from scirev.schema.tables import CORE_TABLES

_RELATIONS = {
    table_key(relation): relation for relation in (*CORE_TABLES, *ENRICHED_TABLES, *UNPUBLISHED_TABLES)
}


class TableIOManager(dg.IOManager):
    def __init__(self, home: HomeResource) -> None:
        self.home = home

    def handle_output(self, context: dg.OutputContext, obj: StoredTable) -> None:
        with self.home.open() as home:
            TableStore(home).commit(obj)

    def load_input(self, context: dg.InputContext) -> StoredTable:
        with self.home.open() as home:
            return TableStore(home).load(_RELATIONS[context.asset_key.to_user_string()])


# A nested ConfigurableResource would not see the home that the run's config names.
@dg.io_manager(required_resource_keys={"home"})
def table_io_manager(context: dg.InitResourceContext) -> TableIOManager:
    """Keeps each table as Parquet in the home, and passes it on as a lazy scan with its data version."""
    return TableIOManager(context.resources.home)
