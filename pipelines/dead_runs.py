"""A run that was killed stays in progress for Dagster, and would hold up every run queued behind it."""

import time

import dagster as dg

COMMAND_LINE_TAG = "scirev/command_line"
# How long a run from the UI can take to get its process, and from then on to take the home's lock.
STARTING_SECONDS, LOCKING_SECONDS = 120, 20

_Status = dg.DagsterRunStatus
_UNFINISHED = [_Status.NOT_STARTED, _Status.STARTING, _Status.STARTED, _Status.CANCELING]


def fail_dead_runs(instance: dg.DagsterInstance) -> list[dg.DagsterRun]:
    """For a caller who holds the home's lock, which these runs would hold by now if they were alive."""
    dead = [
        record.dagster_run
        for record in instance.get_run_records(dg.RunsFilter(statuses=_UNFINISHED))
        if _is_due(record)
    ]
    for run in dead:
        instance.report_run_failed(run, "The run was killed. The next one goes on from where it stopped.")
    return dead


def is_any_run_waiting(instance: dg.DagsterInstance) -> bool:
    return instance.get_runs_count(dg.RunsFilter(statuses=[_Status.QUEUED, *_UNFINISHED])) > 0


def _is_due(record: dg.RunRecord) -> bool:
    run = record.dagster_run
    if COMMAND_LINE_TAG in run.tags and not run.parent_run_id:
        return True
    has_started = run.status in (_Status.STARTED, _Status.CANCELING)
    return time.time() - record.update_timestamp.timestamp() > (
        LOCKING_SECONDS if has_started else STARTING_SECONDS
    )
