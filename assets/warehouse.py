"""The published file, and its views. A view's parents are the relations that its SQL reads."""

from collections.abc import Iterator
from typing import Any

import dagster as dg
import duckdb

from assets.metadata import SMALL_TABLE_ROWS, asset_key, listed, relation_spec, rows_metadata
from assets.tables import table_inputs
from resources.orchestration.home_resource import HomeResource
from resources.storage.table_store import StoredTable
from resources.warehouse.publication import publish_if_changed, publisher_version, view_version
from scirev.checks.findings import headline_agreement
from scirev.schema.agreement_views import AGREEMENT
from scirev.schema.enriched import ENRICHED_TABLES
from scirev.schema.model import Relation
from scirev.schema.tables import CORE_TABLES
from scirev.schema.views import VIEWS
from scirev.sql import relations_read_by
from scirev.warehouse.connection import read_only

_TABLES = (*CORE_TABLES, *ENRICHED_TABLES)
_AGREEMENT_PREVIEW_ROWS = 200
_PLOTTED_ALPHAS = 20

WAREHOUSE = dg.AssetSpec(
    "out__warehouse",
    description="scirev.duckdb with all tables and views, replaced in one step once the blocking checks have "
    "passed. What you made in it is kept.",
    deps=map(asset_key, (*_TABLES, *VIEWS)),
    group_name="out",
    kinds={"duckdb"},
    code_version=publisher_version(),
    skippable=True,
)
_VIEW_SPECS = [
    relation_spec(view, map(asset_key, relations_read_by(view)), {"duckdb", "sql"}, view_version(view))
    for view in VIEWS
]


# The views live in the file, so any of these publishes all.
@dg.multi_asset(specs=[*_VIEW_SPECS, WAREHOUSE], ins=table_inputs(_TABLES), can_subset=True)
def publish_warehouse(
    context: dg.AssetExecutionContext, home: HomeResource, **inputs: StoredTable
) -> Iterator[dg.MaterializeResult[None]]:
    with home.open() as folder:
        publication, is_new = publish_if_changed(
            folder, {table.name: inputs[table.name] for table in _TABLES}
        )
        with read_only(folder.warehouse) as database:
            for view in VIEWS:
                if asset_key(view) in context.selected_asset_keys:
                    yield dg.MaterializeResult(
                        asset_key=asset_key(view),
                        data_version=dg.DataVersion(publication.view_versions[view.name]),
                        metadata=_view_metadata(database, view, publication.view_sizes[view.name]),
                    )
        if WAREHOUSE.key in context.selected_asset_keys:
            yield dg.MaterializeResult(
                asset_key=WAREHOUSE.key,
                data_version=dg.DataVersion(publication.data_version),
                metadata={
                    "path": folder.warehouse,
                    "bytes": folder.warehouse.stat().st_size,
                    "recomputed": is_new,
                },
            )


def _view_metadata(database: duckdb.DuckDBPyConnection, view: Relation, n_rows: int) -> dict[str, Any]:
    rows = database.table(view.name)
    if view is not AGREEMENT:
        return rows_metadata(n_rows, rows.limit(SMALL_TABLE_ROWS).pl())
    alphas = headline_agreement(rows.pl().lazy()).collect()
    # As numbers, which the UI plots over the runs.
    plotted = alphas.drop_nulls("value").head(_PLOTTED_ALPHAS).select("dataset", "question", "value")
    return {
        "alphas": listed(alphas),
        **{f"alpha of {dataset}, {question}": value for dataset, question, value in plotted.iter_rows()},
        **rows_metadata(n_rows, rows.limit(_AGREEMENT_PREVIEW_ROWS).pl()),
    }
