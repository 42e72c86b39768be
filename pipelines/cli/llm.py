"""The options for a second opinion."""

from pathlib import Path

import click

from pipelines.cli.options import together
from scirev.warehouse.home import ANSWERS_FILE

llm_options = together(
    click.option(
        "--llm",
        metavar="ADDRESS",
        help="Send the unsure pairs to this OpenAI-compatible server, such as http://localhost:8080/v1.",
    ),
    click.option("--llm-model", metavar="NAME", help="The model that the server is to use."),
    click.option(
        "--llm-band",
        type=(click.FloatRange(0, 1), click.FloatRange(0, 1)),
        metavar="LOW HIGH",
        help="The scores that count as unsure.  [default: 0.3 0.7]",
    ),
    click.option(
        "--llm-max-tokens",
        type=click.IntRange(min=1),
        help="The longest answer; a model that reasons first needs more.  [default: 8]",
    ),
)
llm_cache_option = click.option(
    "--llm-cache",
    type=click.Path(dir_okay=False, path_type=Path),
    help=f"Where answers are kept.  [default: {ANSWERS_FILE} beside --out]",
)
