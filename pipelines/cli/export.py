"""`scirev export`."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from pipelines.cli.options import home_option
from pipelines.cli.training_set import export_training_set, training_set_options
from resources.home import Home


@click.group(invoke_without_command=True, no_args_is_help=True, subcommand_metavar="[label-studio ...]")
@training_set_options
@click.pass_context
def export(context: click.Context, /, **options: Any) -> None:
    """Write a training set, with splits that do not leak.

    A folder gets a file for each split and a data card, and opens with datasets.load_dataset. One file
    gets a split column. What would mislead a model is left out, and counted.

    Try: scirev export --out training-set
    """
    if context.invoked_subcommand is None:
        export_training_set(**options)
    elif any(context.get_parameter_source(name) is ParameterSource.COMMANDLINE for name in options):
        raise click.UsageError(f"Give the options of {context.invoked_subcommand} after its name.")


@export.command("label-studio")
@click.argument("what", type=click.Choice(["candidates", "intentions", "queue"]))
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to write."
)
@click.option("--dataset", help="Only this dataset.")
@click.option("--question", help="Which question of the queue.")
@click.option(
    "--where", metavar="SQL", help="A condition on candidate_comments, revisions or adjudication_queue."
)
@click.option("--limit", type=click.IntRange(min=1), help="At most this many tasks.")
@home_option
def label_studio(
    what: str,
    out: Path,
    dataset: str | None,
    question: str | None,
    where: str | None,
    limit: int | None,
    home: Home,
) -> None:
    """Write tasks and a labelling config for Label Studio.

    \b
    candidates  Is this comment a draft of this paragraph?
    intentions  Why was this paragraph revised?
    queue       The items on which annotators differ, the most contested first.
    """
    if question and what != "queue":
        raise click.UsageError("--question goes with queue.")
    from resources.outputs.labelling_project import export_project

    files, n_tasks = export_project(home, what, out, dataset, question, where, limit)
    click.echo("\n".join(map(str, files)))
    click.echo(
        f"{n_tasks:,} tasks. In a new Label Studio project, paste config.xml as the labelling interface "
        "and import the tasks. Then give its export to `scirev run`.",
        err=True,
    )
