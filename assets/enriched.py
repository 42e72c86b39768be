"""The enriched layer: what scirev works out about each revision."""

from collections.abc import Iterator

import dagster as dg

from assets.metadata import asset_key, described, materialised, relation_spec
from resources.layers import Layers
from resources.orchestration.compute_resource import ComputeResource
from resources.orchestration.home_resource import HomeResource
from scirev.schema.changes import INTENTION_SCORES
from scirev.schema.enriched import ENRICHED_TABLES

_CHANGES = ["core__revisions", "core__annotations", "enriched__detections"]
_INPUTS = {
    "detections": ["core__revisions", "core__candidates"],
    "selection": ["core__revisions", "core__sentence_pairs"],
    "edits": _CHANGES,
    "revision_measures": _CHANGES,
    "intention_scores": ["core__revisions", "core__annotations"],
    "predicted_intentions": ["enriched__revision_measures", "enriched__intention_scores"],
    "splits": ["core__revisions", "core__candidates"],
}
ENRICHED_SPECS = [
    relation_spec("enriched", table, map(dg.AssetKey, _INPUTS[table.name]), {"python", "parquet"})
    for table in ENRICHED_TABLES
]


@dg.multi_asset(specs=ENRICHED_SPECS)
def enrich(home: HomeResource, compute: ComputeResource) -> Iterator[dg.MaterializeResult[None]]:
    with home.open() as folder:
        layers = Layers(folder)
        layers.enrich(None if compute.load_only else compute.workers(folder), compute.llm)
        rows = layers.enriched.scan()
        scores = rows[INTENTION_SCORES.name].collect()
        yield described(asset_key("enriched", INTENTION_SCORES), len(scores), scores)
        for table in ENRICHED_TABLES:
            if table is not INTENTION_SCORES:
                yield materialised(asset_key("enriched", table), rows[table.name])
