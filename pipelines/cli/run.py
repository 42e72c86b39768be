"""Commands that change the home and publish it."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from pipelines.cli.console import printable
from pipelines.cli.llm import llm_options
from pipelines.cli.options import cluster_option, home_option, jobs_option, reading_options
from pipelines.cli.selection import set_option, skip_rule_option
from resources.home import Home
from resources.sources.source_list import Adviser, Columns
from scirev.api.arguments import second_opinion, selection_of

log = logging.getLogger("scirev")

_load_only_option = click.option(
    "--load-only", is_flag=True, help="Read, normalise, check and publish, with no enrichment or report."
)


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--sample", is_flag=True, help="Add the bundled, model-written sample.")
@reading_options
@_load_only_option
@cluster_option
@jobs_option
@skip_rule_option
@set_option
@llm_options
@home_option
def run(
    paths: Sequence[Path],
    sample: bool,
    dataset: str | None,
    columns: Columns | None,
    load_only: bool,
    cluster: str | None,
    jobs: int | None,
    skipped: tuple[str, ...],
    settings: tuple[str, ...],
    home: Home,
    **llm: Any,
) -> None:
    """Load files and folders, check them and publish the warehouse.

    PATHS are remembered, never copied or changed. Each run also reads the inbox and whatever has
    changed in the paths of earlier runs. Options are remembered until others are given.
    """
    from resources.home.migration import upgraded
    from resources.sources.registry import SAMPLE, Registry

    if (dataset or columns is not None) and not paths:
        raise click.UsageError("--dataset and --columns say how PATHS are to be read, so give at least one.")
    adviser = second_opinion(home.answers, **llm)
    if adviser and load_only:
        raise click.UsageError("A second opinion needs the scores that --load-only leaves out.")
    selection = selection_of(settings, skipped) if settings or skipped else None
    given = [*paths, *([SAMPLE] if sample else [])]
    for path in given:
        if not (path.is_file() or path.is_dir()):
            raise click.UsageError(
                f"{path} is not a file or folder. A pipe cannot be read again, so save it first."
            )
    with upgraded(home):
        _wait_for_writers(home)
        registry = Registry(home)
        for path in paths:
            registry.remember(path, dataset, columns)
        if sample:
            registry.remember(SAMPLE)
        if not registry.sources and not registry.inputs() and not home.warehouse.exists():
            raise click.UsageError(
                f"No files to load. Give a file or folder, use --sample, or fill {home.inbox}."
            )
        registry.selection = selection or registry.selection
        if adviser:
            registry.adviser = Adviser(adviser.model, adviser.band, adviser.max_tokens)
        registry.save()
        compute = {
            "load_only": load_only,
            "cluster": cluster,
            "jobs": jobs,
            "llm": adviser and adviser.address,
        }
        _publish(home, compute, answers_for=[*given, home.inbox])


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option("--sample", is_flag=True, help="Forget the bundled sample.")
@_load_only_option
@home_option
def forget(paths: Sequence[Path], sample: bool, load_only: bool, home: Home) -> None:
    """Remove sources, with their rows, texts and names, from the home. The files themselves stay."""
    from resources.home.migration import upgraded
    from resources.sources.registry import SAMPLE, Registry

    if not paths and not sample:
        raise click.UsageError("Give the file or folder to forget.")
    home.require()
    with upgraded(home):
        _wait_for_writers(home)
        registry = Registry(home)
        forgotten = [
            place for path in (*paths, *([SAMPLE] if sample else [])) for place in registry.forget(path)
        ]
        registry.save()
        for location in forgotten:
            click.echo(printable(f"Forgot {registry.path(location)}"))
        _publish(home, {"load_only": load_only}, answers_for=[])


def _wait_for_writers(home: Home) -> None:
    """Publication would stop at a writer too, but only after the work is done."""
    from scirev.warehouse.connection import read_only

    if home.warehouse.exists():
        read_only(home.warehouse).close()


def _publish(home: Home, compute: Mapping[str, object], answers_for: Sequence[Path]) -> None:
    """Runs the job. A refused file fails the command if it is new, or lies under `answers_for`."""
    log.info("Starting a run in %s", home.root)
    from scirev.parallel.workers import collect_garbage_seldom

    collect_garbage_seldom()
    from pipelines.cli.summary import print_summary
    from pipelines.execution import execute
    from resources.sources.registry import Registry

    before = Registry(home).sources
    report = execute(home, compute)
    registry = Registry(home)
    asked_for = {
        place for path in answers_for for place in registry.within(registry.location(path), registry.sources)
    }
    changed = {place for place, source in registry.sources.items() if source != before.get(place)}
    print_summary(home, registry, report, asked_for | changed)

    is_refused = any(registry.sources[place].status == "refused" for place in asked_for | changed)
    if is_refused or report.errors or not report.is_published:
        raise SystemExit(1)
