"""The core layer: normalised tables in which each record stands once."""

from collections.abc import Iterator

import dagster as dg

from assets.metadata import asset_key, materialised, relation_spec
from assets.raw import RAW_SPECS, SOURCE_FILES
from resources.layers import Layers
from resources.orchestration.home_resource import HomeResource
from scirev.schema.tables import TABLES

# A table comes from the raw one of its name, but for these.
_RAW_INPUTS = {
    "revisions": ["revisions", "licences"],
    "papers": ["papers", "licences"],
    "candidates": ["revisions"],
    "sentence_pairs": ["sentence_pairs", "revisions"],
    "annotations": ["annotations", "revisions"],
}
_ALL_RAW = [spec.key for spec in (SOURCE_FILES, *RAW_SPECS)]


def _inputs(table: str) -> list[dg.AssetKey]:
    keys = [dg.AssetKey(f"raw__{name}") for name in _RAW_INPUTS.get(table, [table])]
    return keys if keys[0] in _ALL_RAW else _ALL_RAW


CORE_SPECS = [relation_spec("core", table, _inputs(table.name), {"polars", "parquet"}) for table in TABLES]


# One step builds them all, so that they always describe the same sources.
@dg.multi_asset(specs=CORE_SPECS)
def normalise_tables(home: HomeResource) -> Iterator[dg.MaterializeResult[None]]:
    with home.open() as folder:
        layers = Layers(folder)
        layers.normalise()
        rows = layers.core.scan()
        for table in TABLES:
            yield materialised(asset_key("core", table), rows[table.name])
