"""The `scirev` command. Its modules import the heavy libraries only inside the commands that need them."""

import io
import sys
from typing import Any

import click

from pipelines.cli.agreement import agreement
from pipelines.cli.console import printable, show_progress
from pipelines.cli.detect import detect
from pipelines.cli.diff import diff
from pipelines.cli.export import export
from pipelines.cli.fetch import fetch
from pipelines.cli.mine import mine
from pipelines.cli.query import sql, who
from pipelines.cli.report import report
from pipelines.cli.run import forget, run
from pipelines.cli.ui import ui
from scirev.api.arguments import UsageError
from scirev.errors import ScirevError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except UsageError as error:
            raise click.UsageError(printable(str(error))) from error
        except (ScirevError, OSError) as error:
            raise click.ClickException("\n".join(map(printable, str(error).split("\n")))) from error


@click.group(
    cls=_Commands,
    commands=[run, ui, sql, agreement, mine, detect, diff, report, export, fetch, forget, who],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("--home", metavar="DIR", help="The home folder; each command takes this option too.")
@click.version_option(package_name="scirev")
def main(home: str | None) -> None:
    """From raw scientific-revision corpora to one checked DuckDB file.

    Start with `scirev run --sample`.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    click.get_current_context().call_on_close(show_progress())
