"""`scirev run` and `scirev forget` as functions."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pipelines.run_report import RunReport
from resources.home import Home
from resources.home.migration import upgraded
from resources.sources.registry import SAMPLE, Registry
from resources.sources.source_list import Adviser, Columns
from scirev.api.arguments import (
    PathLike,
    Settings,
    UsageError,
    existing_paths,
    flattened,
    os_errors_as_ours,
    second_opinion,
    selection_of,
)
from scirev.errors import ScirevError
from scirev.ingest.readers.hints import parse_columns
from scirev.parallel.workers import collect_garbage_seldom
from scirev.warehouse.connection import read_only

log = logging.getLogger("scirev")
findings_log = logging.getLogger("scirev.findings")


class RunFailed(ScirevError):
    """A step or a blocking check failed, and the warehouse is as it was."""

    def __init__(self, report: RunReport) -> None:
        blocking = (f"{check.name}: {check.verdict}" for check in report.failed_checks if check.blocks)
        super().__init__("\n".join(("The run failed.", *blocking, *report.errors)))
        self.report = report


@os_errors_as_ours()
def run(
    *paths: PathLike | Iterable[PathLike],
    home: PathLike | None = None,
    sample: bool = False,
    dataset: str | None = None,
    columns: str | Columns | None = None,
    load_only: bool = False,
    cluster: str | None = None,
    jobs: int | None = None,
    skip_rule: str | Iterable[str] = (),
    set: Settings = (),
    llm: str | None = None,
    llm_model: str | None = None,
    llm_band: tuple[float, float] | None = None,
    llm_max_tokens: int | None = None,
    assets: str | Sequence[str] | None = None,
) -> RunReport:
    """Loads the paths and whatever else has changed, checks, enriches and publishes. Raises RunFailed.

    `assets` limits the run to some keys. As in Dagster, `+out__agreement` takes all before it too.
    """
    folder, given = Home.find(None if home is None else Path(home)), _existing(paths)
    if (dataset or columns is not None) and not given:
        raise UsageError("--dataset and --columns say how PATHS are to be read, so give at least one.")
    if jobs is not None and jobs < 1:
        raise UsageError("--jobs must be 1 or more.")
    selection = selection_of(set, skip_rule) if set or skip_rule else None
    asked = second_opinion(folder.answers, llm, llm_model, llm_band, llm_max_tokens)
    adviser = Adviser(asked.model, asked.band, asked.max_tokens) if asked else None
    if adviser and load_only:
        raise UsageError("A second opinion needs the scores that --load-only leaves out.")
    roles = _roles(columns) if isinstance(columns, str) else columns

    def remember(registry: Registry) -> list[str]:
        for path in given:
            registry.remember(path, dataset, roles)
        if sample:
            registry.remember(SAMPLE)
        if not registry.sources and not registry.inputs() and not folder.warehouse.exists():
            raise UsageError(
                f"No files to load. Give a file or folder, use --sample, or fill {folder.inbox}."
            )
        registry.selection = selection or registry.selection
        if adviser:
            registry.adviser = adviser
        return []

    compute = {"load_only": load_only, "cluster": cluster, "jobs": jobs, "llm": llm}
    return _change_and_run(folder, remember, compute, [*given, *[SAMPLE] * sample, folder.inbox], assets)


@os_errors_as_ours()
def forget(
    *paths: PathLike | Iterable[PathLike],
    home: PathLike | None = None,
    sample: bool = False,
    load_only: bool = False,
) -> RunReport:
    """Removes sources, with their rows, texts and names, and publishes. Raises RunFailed."""
    folder, named = Home.find(None if home is None else Path(home)), flattened(paths)
    given = [Path(path).expanduser() for path in named] + [SAMPLE] * sample
    # An empty text, as from an unset variable, would mean the current folder and all in it.
    if not given or "" in named:
        raise UsageError("Give the file or folder to forget.")
    folder.require()

    def remove(registry: Registry) -> list[str]:
        return [location for path in given for location in registry.forget(path)]

    return _change_and_run(folder, remove, {"load_only": load_only}, [])


def _change_and_run(
    home: Home,
    change: Callable[[Registry], list[str]],
    compute: Mapping[str, object],
    asked_for: Sequence[Path],
    assets: str | Sequence[str] | None = None,
) -> RunReport:
    """`change` returns the locations that it forgot."""
    with upgraded(home):
        # Publication would stop at a writer too, but only after the work is done.
        if home.warehouse.exists():
            read_only(home.warehouse).close()
        before = Registry(home)
        forgotten = [before.path(location) for location in change(before)]
        before.save()
        log.info("Starting a run in %s", home.root)
        collect_garbage_seldom()
        from pipelines.execution import execute

        report = execute(home, compute, [assets] if isinstance(assets, str) else assets)
        after = Registry(home)
    named = {place for path in asked_for for place in after.within(after.location(path), after.sources)}
    concerned = {
        at: source for at, source in after.sources.items() if at in named or source != before.sources.get(at)
    }
    report = replace(
        report,
        forgotten=forgotten,
        concerned=sorted(concerned),
        refused={
            after.path(at): source.problem or ""
            for at, source in concerned.items()
            if source.status == "refused"
        },
    )
    for path, source in ((after.path(at), source) for at, source in concerned.items()):
        for note in (*source.guesses, *source.placement_notes):
            findings_log.warning("Guessed for %s: %s", path, note)
    for path, problem in report.refused.items():
        findings_log.warning("Refused %s: %s", path, problem)
    if report.errors or any(check.blocks for check in report.failed_checks):
        raise RunFailed(report)
    return report


def _existing(paths: Iterable[PathLike | Iterable[PathLike]]) -> list[Path]:
    for path in (given := existing_paths(paths)):
        if not (path.is_file() or path.is_dir()):
            raise UsageError(
                f"{path} is not a file or folder. A pipe cannot be read again, so save it first."
            )
    return given


def _roles(columns: str) -> Columns:
    try:
        return parse_columns(columns) if columns else ()
    except ValueError as error:
        raise UsageError(f"--columns {error}") from error
