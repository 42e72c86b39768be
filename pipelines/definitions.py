"""What Dagster loads."""

import os

import dagster as dg

from assets.checks import CHECKS
from assets.core import normalise_tables
from assets.enriched import ENRICHED_ASSETS
from assets.raw import RAW_ASSETS
from assets.report import write_report
from assets.tables import IO_MANAGER
from assets.warehouse import publish_warehouse
from pipelines.automation import daily_refresh, inbox_sensor, refresh_job
from resources.home import CLUSTER_VARIABLE, Home
from resources.orchestration.compute_resource import ComputeResource
from resources.orchestration.home_resource import HomeResource
from resources.orchestration.table_io_manager import table_io_manager

defs = dg.Definitions(
    assets=[*RAW_ASSETS, normalise_tables, *ENRICHED_ASSETS, publish_warehouse, write_report],
    asset_checks=CHECKS,
    jobs=[refresh_job],
    schedules=[daily_refresh],
    sensors=[inbox_sensor],
    resources={
        "home": HomeResource(path=str(Home.find().root)),
        IO_MANAGER: table_io_manager,
        "compute": ComputeResource(cluster=os.environ.get(CLUSTER_VARIABLE) or None),
    },
    # A process for each step would import Great Expectations anew, and could not share the home's lock.
    executor=dg.in_process_executor,
)
