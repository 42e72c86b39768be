"""The options and the output of `scirev export` without a subcommand."""

import math
from pathlib import Path
from typing import Any

import click

from pipelines.cli.console import printable
from pipelines.cli.options import home_option, together
from resources.home import Home
from scirev.export.request import KEEPABLE, LAYOUTS, Request
from scirev.export.splits.shares import Shares


def _parse_shares(_: click.Context, __: click.Parameter, text: str) -> tuple[float, ...]:
    try:
        shares = tuple(map(float, text.replace("/", ",").split(",")))
    except ValueError:
        shares = ()
    if len(shares) != 3 or min(shares) < 0 or not shares[0] or not math.isfinite(sum(shares)):
        raise click.BadParameter(
            "must be three numbers such as 80,10,10, of which only the last two can be 0"
        )
    return shares


training_set_options = together(
    click.option(
        "--out", type=click.Path(path_type=Path), help="A folder, or a .parquet, .jsonl or .csv file."
    ),
    click.option(
        "--layout",
        type=click.Choice(list(LAYOUTS)),
        default="pairs",
        show_default=True,
        help="What a row looks like.",
    ),
    click.option(
        "--format",
        "file_format",
        type=click.Choice(["parquet", "jsonl"]),
        help="Of the files in a folder.  [default: parquet]",
    ),
    click.option(
        "--shares",
        default="80,10,10",
        show_default=True,
        callback=_parse_shares,
        help="Of train, validation and test.",
    ),
    click.option(
        "--seed", default=0, show_default=True, help="Another seed gives other splits. The home keeps each."
    ),
    click.option("--dataset", "datasets", multiple=True, metavar="NAME", help="Only these datasets."),
    click.option("--label", "labels", multiple=True, metavar="LABEL", help="Only with one of these labels."),
    click.option("--question", metavar="NAME", help="Whose answers are the labels.  [default: intention]"),
    click.option(
        "--licence",
        "--license",
        "licences",
        multiple=True,
        metavar="NAME",
        help="Only under these licences, such as cc-by-4.0.",
    ),
    click.option("--min-score", type=click.FloatRange(0, 1), help="Only with this score from the detector."),
    click.option(
        "--min-agreement", type=click.FloatRange(0, 1), help="Only where annotators agree this far."
    ),
    click.option("--selected", is_flag=True, help="Only what ParaRev's selection keeps."),
    click.option(
        "--where", metavar="SQL", help="A condition on the columns of revisions and of the pairs layout."
    ),
    click.option(
        "--keep",
        multiple=True,
        type=click.Choice(KEEPABLE),
        metavar="REASON",
        help=f"Do not leave out for this reason: {', '.join(KEEPABLE)}.",
    ),
    home_option,
)


def export_training_set(
    out: Path | None,
    file_format: str | None,
    shares: tuple[float, float, float],
    seed: int,
    home: Home,
    **asked: Any,
) -> None:
    if out is None:
        raise click.UsageError("Give --out: a folder, or a file that ends in .parquet, .jsonl or .csv.")
    request = Request(shares=Shares(shares, seed), **asked)
    from resources.outputs.training_set import write_training_set

    tally = write_training_set(home, request, out, file_format)
    sizes = ", ".join(f"{tally.by('split')[split]:,} {split}" for split in request.shares.by_split)
    lines = [f"Wrote {tally.total:,} revisions to {out}: {sizes}."]
    if n_sample := tally.by("is_model_written").total():
        lines.append(f"{n_sample:,} are from the bundled sample, which is model-written and model-labelled.")
    if tally.left_out:
        lines += [f"Left out {sum(n for n, _ in tally.left_out.values()):,}:", *tally.omissions()]
    if "joins_splits" in tally.left_out:
        lines.append(
            "A --seed that this home has not used starts afresh, and has room for what joins splits."
        )
    if missed := tally.missed_shares(request.shares):
        lines.append(f"{missed} Another --seed may come closer.")
    click.echo("\n".join(map(printable, lines)), err=True)
