"""The raw layer: the sources are found, each kind is read into Parquet, and they are put into datasets."""

from typing import Any

import dagster as dg
import polars as pl

from assets.metadata import listed
from resources.orchestration.compute_resource import ComputeResource
from resources.orchestration.dagster_history import clear_stale_history
from resources.orchestration.home_resource import HomeResource
from resources.sources.inbox import note_inbox_read
from resources.sources.kinds import source_kinds
from resources.sources.kinds.base import SourceKind
from resources.storage.code_version import code_version

Result = dg.MaterializeResult[None]


@dg.asset(
    name="raw__files",
    group_name="raw",
    kinds={"file"},
    code_version=code_version("resources.sources.finding"),
)
def find_sources(context: dg.AssetExecutionContext, home: HomeResource) -> Result:
    """The files and folders to read: those in the inbox, and those that were given to `scirev run`."""
    with home.open() as folder:
        home.note_inbox()
        found = home.raw_layer.find()
        metadata: dict[str, Any] = {
            "dagster/row_count": len(found),
            "by_kind": listed(found.group_by("kind").len().sort("kind")),
        }
        if found.is_empty() and home.raw_layer.listing().is_empty():
            advice = (
                f"There is nothing to load. Put dumps, ratings or papers into {folder.inbox}, or give their "
                "paths to `scirev run`. `scirev run --sample` loads a small sample."
            )
            context.log.warning(advice)
            metadata["next_step"] = advice
        return dg.MaterializeResult(
            data_version=dg.DataVersion(home.raw_layer.found_version()), metadata=metadata
        )


def reading_asset(kind: SourceKind) -> dg.AssetsDefinition:
    @dg.asset(
        name=f"raw__{kind.name}",
        description=kind.description,
        deps=[find_sources],
        group_name="raw",
        kinds={"parquet"},
        code_version=kind.code_version,
    )
    def read(home: HomeResource, compute: ComputeResource) -> Result:
        with home.open() as folder, compute.workers(folder)() as workers:
            read_now = home.raw_layer.read(kind, workers)
            sources = home.raw_layer.sources_of(kind)
            # No file is named here: a name in it can be one that only another kind of source makes known.
            statuses = sources.group_by("format", "status").agg(
                files=pl.len(), records=pl.sum("records_read")
            )
            return dg.MaterializeResult(
                data_version=dg.DataVersion(home.raw_layer.data_version(kind)),
                metadata={
                    "dagster/row_count": int(sources["records_read"].sum()),
                    "files_read": len(read_now),
                    "files": listed(statuses.sort("format", "status")),
                },
            )

    return read


READING_ASSETS = list(map(reading_asset, source_kinds()))


@dg.asset(
    name="raw__datasets",
    deps=READING_ASSETS,
    group_name="raw",
    kinds={"parquet"},
    code_version=code_version("resources.sources.placing"),
)
def place_sources(context: dg.AssetExecutionContext, home: HomeResource) -> Result:
    """All that was read, with each file in its dataset and each paper under an id of its own."""
    with home.open() as folder:
        raw = home.raw_layer
        raw.place()
        clear_stale_history(raw.registry)
        version = raw.placed_version()
        if (
            home.inbox_before
            and {asset.key for asset in READING_ASSETS} <= context.job_def.asset_layer.selected_asset_keys
        ):
            note_inbox_read(folder, home.inbox_before, version)
        sources = (
            raw.listing()
            .select("dataset", "path", "format", "status", "records_read")
            .sort("dataset", "path")
        )
        return dg.MaterializeResult(
            data_version=dg.DataVersion(version),
            metadata={"dagster/row_count": len(sources), "files": listed(sources)},
        )


DATASETS = place_sources
RAW_ASSETS = [find_sources, *READING_ASSETS, place_sources]
