"""The published file and its views."""

from collections.abc import Iterator

import dagster as dg

from assets.core import CORE_SPECS
from assets.enriched import ENRICHED_SPECS
from assets.metadata import PREVIEW_ROWS, asset_key, described, relation_spec
from resources.layers import Layers
from resources.orchestration.home_resource import HomeResource
from scirev.schema.agreement_views import AGREEMENT
from scirev.schema.views import VIEWS
from scirev.warehouse.connection import read_only

WAREHOUSE = dg.AssetSpec(
    "out__warehouse",
    description="scirev.duckdb, replaced in one step once the blocking checks have passed. "
    "Tables, views and macros that you made in it are kept.",
    deps=[spec.key for spec in (*CORE_SPECS, *ENRICHED_SPECS)],
    group_name="out",
    kinds={"duckdb"},
)
VIEW_SPECS = [relation_spec("out", view, [WAREHOUSE.key], {"duckdb", "sql"}) for view in VIEWS]
_AGREEMENT_PREVIEW_ROWS = 30


@dg.multi_asset(specs=[WAREHOUSE, *VIEW_SPECS])
def publish_warehouse(home: HomeResource) -> Iterator[dg.MaterializeResult[None]]:
    with home.open() as folder:
        Layers(folder).publish()
        size = folder.warehouse.stat().st_size
        yield dg.MaterializeResult(
            asset_key=WAREHOUSE.key, metadata={"path": folder.warehouse, "bytes": size}
        )
        with read_only(folder.warehouse) as database:
            for view in VIEWS:
                rows = database.table(view.name)
                [(n_rows,)] = rows.count("*").fetchall()
                preview = rows.limit(_AGREEMENT_PREVIEW_ROWS if view is AGREEMENT else PREVIEW_ROWS).pl()
                yield described(asset_key("out", view), n_rows, preview)
