"""The core layer: normalised tables in which each record stands once."""

from collections.abc import Iterator

import dagster as dg

from assets.metadata import relation_spec
from assets.raw import DATASETS
from assets.tables import IO_MANAGER, TableResult, materialise_tables
from resources.orchestration.home_resource import HomeResource
from resources.sources.placing import placement
from resources.storage.code_version import code_version
from resources.storage.table_store import Effort, Recipe
from scirev.normalise import normalise
from scirev.schema.tables import CORE_TABLES

_CODE_VERSION = code_version(normalise.__module__)


@dg.multi_asset(
    specs=[
        relation_spec(table, [DATASETS.key], {"polars", "parquet"}, _CODE_VERSION).with_io_manager_key(
            IO_MANAGER
        )
        for table in CORE_TABLES
    ],
    can_subset=True,
)
def normalise_tables(context: dg.AssetExecutionContext, home: HomeResource) -> Iterator[TableResult]:
    with home.open() as folder:
        raw = home.raw_layer
        recipe = Recipe(_CODE_VERSION, {DATASETS.key.to_user_string(): raw.placed_version()})
        yield from materialise_tables(
            context,
            folder,
            CORE_TABLES,
            recipe,
            Effort.COMPUTED,
            lambda: normalise(raw.listing(), raw.scan(), placement(raw.registry), raw.pseudonyms),
        )
