"""The raw layer: each input file as Parquet."""

from collections.abc import Iterator

import dagster as dg
import polars as pl

from assets.metadata import asset_key, materialised, relation_spec
from resources.orchestration.compute_resource import ComputeResource
from resources.orchestration.dagster_history import clear_stale_history
from resources.orchestration.home_resource import HomeResource
from resources.sources.kinds import source_kinds
from resources.sources.raw_layer import RawLayer
from scirev.schema.raw import RAW_TABLES

SOURCE_FILES = dg.AssetSpec(
    "raw__files",
    description="The inputs: those in the inbox and those given to `scirev run`. Only new and changed "
    "ones are read, mined or compared.",
    group_name="raw",
    kinds={"file"},
)
RAW_SPECS = [relation_spec("raw", table, [SOURCE_FILES.key], {"parquet"}) for table in RAW_TABLES.values()]
# Names are hidden only in the core tables, when those in all files are known.
_PREVIEWED = (
    pl.selectors.numeric() | pl.selectors.boolean() | pl.selectors.matches("^(source_id|text.*|kind)$")
)


@dg.multi_asset(specs=[SOURCE_FILES, *RAW_SPECS])
def ingest(home: HomeResource, compute: ComputeResource) -> Iterator[dg.MaterializeResult[None]]:
    with home.open() as folder:
        layer = RawLayer(folder)
        with compute.workers(folder)() as workers:
            read = [key for kind in source_kinds() for key in layer.read(kind, workers)]
        layer.place()
        clear_stale_history(layer.registry)
        files = layer.listing().lazy().select("path", "format", "status", "problem")
        yield materialised(SOURCE_FILES.key, files, files_read=len(read))
        rows = layer.scan()
        for table in RAW_TABLES.values():
            yield materialised(asset_key("raw", table), rows[table.name].select(_PREVIEWED))
