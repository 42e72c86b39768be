"""The job, and what starts it unattended."""

import os
import time
from collections.abc import Sequence
from itertools import takewhile

import dagster as dg
from tzlocal import get_localzone_name

from pipelines.dead_runs import fail_dead_runs, is_any_run_waiting
from resources.home import Home
from resources.sources.inbox import is_inbox_in
from resources.sources.raw_layer import RawLayer
from resources.storage.fingerprints import fingerprint
from resources.warehouse.publication import last_publication
from scirev.text import digest

# A file that is still being copied keeps changing.
SETTLE_SECONDS = 3
# Before the third try at the same inbox, and twice as long before each further one.
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 20, 3600
_RESTART_TAG, _INBOX_TAG = "scirev/restart", "scirev/inbox"
_COUNTED_RUNS = 12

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
    """Starts a run while the inbox differs from what is published, and after a run that was killed."""
    # Not the resource: that would wait for the lock of a run in progress.
    home = Home.find()
    try:
        with home.locked(wait=False):
            dead = fail_dead_runs(context.instance)
    except TimeoutError:
        return dg.SkipReason("A run is in progress")
    # A run that the sensor started over is not started over at once, lest memory end each in turn.
    if any(_RESTART_TAG not in run.tags for run in dead):
        return dg.RunRequest(run_key=dead[0].run_id, tags={_RESTART_TAG: ""})

    inbox, files = RawLayer(home).inbox_fingerprint()
    publication = last_publication(home)
    if is_inbox_in(home, inbox, publication.raw_version) if publication else not files:
        return dg.SkipReason(f"Nothing new in {home.inbox}")
    if any(0 <= time.time() - file.stat().st_ctime < SETTLE_SECONDS for file in files):
        return dg.SkipReason("A file is still being written")
    if is_any_run_waiting(context.instance):
        return dg.SkipReason("A run is about to start")
    latest = context.instance.get_run_records(limit=_COUNTED_RUNS)
    if (seconds := _pause_left(latest, inbox)) > 0:
        return dg.SkipReason(
            f"The last runs failed to publish this inbox. The next starts in {seconds:.0f} s"
        )
    # Dagster starts one run for a key, so the key changes once a run has tried.
    tried = (fingerprint(home.sources), *(record.dagster_run.run_id for record in latest[:1]))
    return dg.RunRequest(run_key=digest(inbox.encode(), *map(str.encode, tried)), tags={_INBOX_TAG: inbox})


def _pause_left(latest: Sequence[dg.RunRecord], inbox: str) -> float:
    tries = list(takewhile(lambda record: record.dagster_run.tags.get(_INBOX_TAG) == inbox, latest))
    if len(tries) < 2:
        return 0
    pause: float = min(FIRST_PAUSE_SECONDS * 2 ** (len(tries) - 2), LONGEST_PAUSE_SECONDS)
    return tries[0].update_timestamp.timestamp() + pause - time.time()
