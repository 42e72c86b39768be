"""The job, and what starts it unattended."""

import os
import time
from contextlib import suppress

import dagster as dg
from tzlocal import get_localzone_name

from pipelines.dead_runs import fail_dead_runs, unfinished_runs
from resources.home import Home
from resources.sources.raw_layer import RawLayer

# A file that is still being copied keeps changing.
SETTLE_SECONDS = 3
_RESTART_TAG = "scirev/restart"

refresh_job = dg.define_asset_job(
    "refresh", description="Reads new and changed files, normalises, enriches, checks and publishes."
)

daily_refresh = dg.ScheduleDefinition(
    name="daily_refresh",
    description="Picks up changes to every source, in the inbox or elsewhere.",
    job=refresh_job,
    cron_schedule=os.environ.get("SCIREV_SCHEDULE", "0 3 * * *"),
    execution_timezone=get_localzone_name() or "UTC",
    default_status=dg.DefaultScheduleStatus.RUNNING,
)


@dg.sensor(job=refresh_job, minimum_interval_seconds=10, default_status=dg.DefaultSensorStatus.RUNNING)
def inbox_sensor(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
    """Starts a run when a file in the inbox is new or has changed, and after a run that was killed."""
    # Not the resource: that would wait for the lock of a run in progress.
    home = Home.find()
    home.create()
    if unfinished_runs(context.instance):
        with suppress(TimeoutError), home.locked(wait=False):
            dead = fail_dead_runs(context.instance)
            # A run that the sensor started over is not started over again, lest memory end each in turn.
            if any(_RESTART_TAG not in run.tags for run in dead):
                return dg.RunRequest(run_key=dead[0].run_id, tags={_RESTART_TAG: ""})
    inbox, files = RawLayer(home).inbox_fingerprint()
    if not files:
        return dg.SkipReason(f"Nothing new in {home.inbox}")
    if any(0 <= time.time() - file.stat().st_ctime < SETTLE_SECONDS for file in files):
        return dg.SkipReason("A file is still being written")
    # Dagster starts one run for a key, so the same files never start a second.
    return dg.RunRequest(run_key=inbox)
