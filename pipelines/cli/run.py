"""Commands that change the home and publish it."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

import pipelines
from pipelines.cli.llm import llm_options
from pipelines.cli.options import cluster_option, home_option, jobs_option, reading_options
from pipelines.cli.selection import set_option, skip_rule_option
from resources.home import Home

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
    paths: Sequence[Path], skipped: tuple[str, ...], settings: tuple[str, ...], home: Home, **options: Any
) -> None:
    """Load files and folders, check them and publish the warehouse.

    PATHS are remembered, never copied or changed. Each run also reads the inbox and whatever has
    changed in the paths of earlier runs. Options are remembered until others are given.
    """
    _report(home, lambda: pipelines.run(paths, home=home.root, skip_rule=skipped, set=settings, **options))


@click.command()
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--sample", is_flag=True, help="Forget the bundled sample.")
@_load_only_option
@home_option
def forget(paths: Sequence[str], sample: bool, load_only: bool, home: Home) -> None:
    """Remove sources, with their rows, texts and names, from the home. The files themselves stay."""
    _report(home, lambda: pipelines.forget(paths, home=home.root, sample=sample, load_only=load_only))


def _report(home: Home, command: Callable[[], "pipelines.RunReport"]) -> None:
    from pipelines.api import findings_log
    from pipelines.cli.summary import print_summary

    # The summary has them.
    findings_log.setLevel(logging.ERROR)
    try:
        report = command()
    except pipelines.RunFailed as failure:
        print_summary(home, failure.report)
        raise SystemExit(1) from None
    print_summary(home, report)
    if report.refused:
        raise SystemExit(1)
