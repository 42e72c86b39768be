"""The options for a second opinion."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pipelines.cli.options import together
from resources.home import ANSWERS_FILE

if TYPE_CHECKING:
    from resources.clients.second_opinion import SecondOpinion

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


def second_opinion(out: Path, llm: str | None, **options: Any) -> "SecondOpinion | None":
    """What the values of `llm_options` ask for."""
    given = {name.removeprefix("llm_"): value for name, value in options.items() if value}
    if not llm and not given:
        return None
    if not llm or "model" not in given:
        raise click.UsageError("A second opinion needs both --llm and --llm-model.")
    if "band" in given and given["band"][0] > given["band"][1]:
        raise click.UsageError("--llm-band takes the low score first.")
    from resources.clients.second_opinion import SecondOpinion

    return SecondOpinion(llm, **{"cache": out.with_name(ANSWERS_FILE), **given})
