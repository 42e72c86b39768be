"""The enriched layer: an asset for each table that `resources.enrichments` declares."""

from collections.abc import Iterator

import dagster as dg

from assets.metadata import asset_key, relation_spec
from assets.tables import IO_MANAGER, TableResult, materialise_tables, table_inputs
from resources.enrichments import all_enrichments
from resources.enrichments.enrichment import Enrichment, Work
from resources.orchestration.compute_resource import ComputeResource
from resources.orchestration.home_resource import HomeResource
from resources.storage.table_store import Effort, Recipe, StoredTable, versions_of
from scirev.schema.enriched import ENRICHED_TABLES, UNPUBLISHED_TABLES


def enrichment_assets(enrichment: Enrichment) -> dg.AssetsDefinition:
    for table in enrichment.outputs:
        if table not in (*ENRICHED_TABLES, *UNPUBLISHED_TABLES):
            raise dg.DagsterInvalidDefinitionError(
                f"List the table {table.name} in scirev/schema/enriched.py."
            )
    parents, version = list(map(asset_key, enrichment.inputs)), enrichment.code_version
    specs = [
        relation_spec(table, parents, {"python", "parquet"}, version).with_io_manager_key(IO_MANAGER)
        for table in enrichment.outputs
    ]

    @dg.multi_asset(name=enrichment.name, specs=specs, ins=table_inputs(enrichment.inputs), can_subset=True)
    def enrich(
        context: dg.AssetExecutionContext, home: HomeResource, compute: ComputeResource, **inputs: StoredTable
    ) -> Iterator[TableResult]:
        with home.open() as folder:
            effort = _effort(enrichment, compute)
            work = Work(
                folder,
                {name: table.scan() for name, table in inputs.items()},
                version,
                workers=compute.workers(folder) if effort >= Effort.COMPUTED else None,
                llm=compute.llm if effort >= Effort.WITH_SECOND_OPINIONS else None,
            )
            recipe = Recipe(version, versions_of(inputs), str(enrichment.settings(work)))
            yield from materialise_tables(
                context, folder, enrichment.outputs, recipe, effort, lambda: enrichment.function(work)
            )

    return enrich


def _effort(enrichment: Enrichment, compute: ComputeResource) -> Effort:
    if compute.load_only:
        return Effort.CACHED_ONLY
    return Effort.WITH_SECOND_OPINIONS if compute.llm and enrichment.asks_language_model else Effort.COMPUTED


ENRICHED_ASSETS = list(map(enrichment_assets, all_enrichments()))
