"""Runs the job in this process, on the home's own Dagster instance so that the UI lists the run."""

import re
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cache

import dagster as dg
from sqlalchemy.exc import DBAPIError

from assets.report import REPORT
from pipelines.automation import refresh_job
from pipelines.dead_runs import COMMAND_LINE_TAG, fail_dead_runs
from pipelines.definitions import defs
from pipelines.run_report import FailedCheck, RunReport
from resources.home import Home
from resources.orchestration.dagster_home import prepare_dagster_home, storage_settings
from scirev.api.arguments import UsageError
from scirev.errors import ScirevError

# Files the run under the UI's code location, so that the job's page and the timeline show it.
_TAGS = {".dagster/repository": "__repository__@scirev", COMMAND_LINE_TAG: ""}


def execute(home: Home, compute: Mapping[str, object], assets: Sequence[str] | None = None) -> RunReport:
    resources = {"home": {"config": {"path": str(home.root)}}, "compute": {"config": compute}}
    try:
        with open_instance(home) as instance:
            fail_dead_runs(instance)
            job = job_of(tuple(assets or ()))
            used = {
                name: settings for name, settings in resources.items() if name in job.required_resource_keys
            }
            config = {"resources": used, "loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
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
            advice=str(check.metadata["what_to_do"].value),
        )
        for check in checks
        if not check.passed
    ]
    errors = (
        [] if any(check.blocks for check in failed) else list(map(_message, result.get_step_failure_events()))
    )
    work = {
        event.asset_key.to_user_string(): {name: entry.value for name, entry in event.metadata.items()}
        for event in built.values()
    }
    return RunReport(
        home.warehouse,
        is_published=any(key.startswith("out__") for key in work if key != REPORT.key.to_user_string()),
        has_report=REPORT.key in built,
        files_read=sum(int(str(metadata.get("files_read", 0))) for metadata in work.values()),
        recomputed=[
            key for key, metadata in work.items() if metadata.get("recomputed") or metadata.get("files_read")
        ],
        n_checks=len(checks),
        failed_checks=failed,
        errors=errors,
    )


def open_instance(home: Home) -> AbstractContextManager[dg.DagsterInstance]:
    return dg.DagsterInstance.local_temp(str(prepare_dagster_home(home)), storage_settings(home))


@cache
def job_of(assets: tuple[str, ...]) -> dg.JobDefinition:
    if not assets:
        return defs.resolve_job_def(refresh_job.name)
    try:
        chosen = dg.define_asset_job("some_assets", " or ".join(map(_as_query, assets)))
        return dg.Definitions.merge(defs, dg.Definitions(jobs=[chosen])).resolve_job_def(chosen.name)
    except dg.DagsterError as error:
        raise UsageError(f"These assets cannot be selected: {error}") from error


def _as_query(asset: str) -> str:
    return asset if ":" in asset else re.sub(r"\w+", r'key:"\g<0>"', asset)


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
