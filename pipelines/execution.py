"""Runs the job in this process, on the home's own Dagster instance so that the UI lists the run."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass

import dagster as dg
from sqlalchemy.exc import DBAPIError

from assets.raw import SOURCE_FILES
from assets.report import REPORT
from assets.warehouse import WAREHOUSE
from pipelines.automation import refresh_job
from pipelines.dead_runs import COMMAND_LINE_TAG, fail_dead_runs
from pipelines.definitions import defs
from resources.home import Home
from resources.orchestration.dagster_home import prepare_dagster_home, quick_event_log
from scirev.errors import ScirevError

# Files the run under the UI's code location, so that the job's page and the timeline show it.
_TAGS = {".dagster/repository": "__repository__@scirev", COMMAND_LINE_TAG: ""}


@dataclass(frozen=True)
class FailedCheck:
    name: str
    blocks: bool
    verdict: str


@dataclass(frozen=True)
class RunReport:
    is_published: bool
    has_report: bool
    files_read: int
    n_checks: int
    failed_checks: list[FailedCheck]
    errors: list[str]


def execute(home: Home, compute: Mapping[str, object]) -> RunReport:
    config = {
        "resources": {"home": {"config": {"path": str(home.root)}}, "compute": {"config": compute}},
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
    }
    try:
        with quick_event_log(), dg.DagsterInstance.from_config(str(prepare_dagster_home(home))) as instance:
            fail_dead_runs(instance)
            job = defs.resolve_job_def(refresh_job.name)
            result = job.execute_in_process(config, instance=instance, raise_on_error=False, tags=_TAGS)
    except dg.DagsterExecutionInterruptedError as error:
        raise KeyboardInterrupt from error
    except (DBAPIError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        raise ScirevError(
            f"Dagster's history in {home.dagster} cannot be written: {cause}. If the disk has room, "
            "delete that folder; it holds none of your data."
        ) from error

    if any(map(_is_interruption, result.all_events)):
        raise KeyboardInterrupt

    built = {event.asset_key: event.materialization for event in result.get_asset_materialization_events()}
    checks = result.get_asset_check_evaluations()
    failed = [
        FailedCheck(
            f"{check.asset_key.path[-1].partition('__')[2]}.{check.check_name}",
            blocks=check.severity is dg.AssetCheckSeverity.ERROR,
            verdict=check.description or "",
        )
        for check in checks
        if not check.passed
    ]
    errors = (
        [] if any(check.blocks for check in failed) else list(map(_message, result.get_step_failure_events()))
    )
    files_read = built[SOURCE_FILES.key].metadata["files_read"].value if SOURCE_FILES.key in built else 0
    return RunReport(
        WAREHOUSE.key in built, REPORT.key in built, int(str(files_read)), len(checks), failed, errors
    )


def _is_interruption(event: dg.DagsterEvent) -> bool:
    """Dagster records Ctrl-C as an error of the step or the run."""
    error = getattr(event.event_specific_data, "error", None)
    while error and error.cls_name != dg.DagsterExecutionInterruptedError.__name__:
        error = error.cause or error.context
    return error is not None


def _message(failure: dg.DagsterEvent) -> str:
    data = failure.step_failure_data
    if data.user_failure_data and data.user_failure_data.description:
        return data.user_failure_data.description
    return f"{failure.step_key} failed unexpectedly:\n{data.error}"
