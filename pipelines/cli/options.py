"""Options that several commands share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from resources.home import CLUSTER_VARIABLE, Home
from scirev.api.arguments import out_file

Command = Callable[..., None]


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several options as one decorator, in the order of the help."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _find_home(context: click.Context, _: click.Parameter, given: str | None) -> Home:
    return Home.find(given or context.find_root().params.get("home"))


home_option = click.option(
    "--home",
    type=click.Path(file_okay=False),
    callback=_find_home,
    help="The home folder.  [default: $SCIREV_HOME, else ./scirev-home]",
)

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    default="table",
    show_default=True,
    help="How to print the rows.",
)


def _check_out(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    return out_file(path)


out_option = partial(
    click.option,
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_check_out,
    help="The file to write: .parquet, .jsonl or .csv.",
)


def _parse_columns(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> object:
    from scirev.ingest.readers.hints import parse_columns

    try:
        return tuple(role for text in given if text for role in parse_columns(text)) if given else None
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


def _check_dataset(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    if name is not None and not (name.strip() and name.isprintable()):
        raise click.BadParameter("must be a name")
    return name and name.strip()


reading_options = together(
    click.option(
        "--dataset",
        metavar="NAME",
        callback=_check_dataset,
        help="Put the tables in PATHS into this dataset.",
    ),
    click.option(
        "--columns",
        metavar="ROLE=COLUMN,...",
        multiple=True,
        callback=_parse_columns,
        help="Which column is the item, annotator, label, question, before, after or paper_id.",
    ),
)

cluster_option = click.option(
    "--cluster",
    metavar="ADDRESS",
    envvar=CLUSTER_VARIABLE,
    help=f"Read, mine and enrich on this Dask scheduler.  [default: ${CLUSTER_VARIABLE}, else this machine]",
)

jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), help="Worker processes.  [default: one per core]"
)
