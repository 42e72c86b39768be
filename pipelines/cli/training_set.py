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

_FILE_FORMATS = ("parquet", "jsonl", "csv")
# Whoever writes one of these means a file, and would be surprised by a folder.
_OTHER_FILE_FORMATS = ("json", "ndjson", "tsv", "txt", "xlsx", "gz", "zip", "arrow", "duckdb", "db", "wal")


def _parts(_: click.Context, __: click.Parameter, text: str) -> tuple[float, ...]:
    try:
        parts = tuple(map(float, text.replace("/", ",").split(",")))
    except ValueError:
        parts = ()
    if len(parts) != 3 or min(parts) < 0 or not parts[0] or not math.isfinite(sum(parts)):
        raise click.BadParameter(
            "must be three numbers such as 80,10,10, of which only the last two can be 0"
        )
    return parts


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
        type=click.Choice(_FILE_FORMATS[:2]),
        help="Of the files in a folder.  [default: parquet]",
    ),
    click.option(
        "--shares",
        default="80,10,10",
        show_default=True,
        callback=_parts,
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
    suffix = out.suffix.lower().removeprefix(".")
    is_folder = suffix not in _FILE_FORMATS
    _check(request, out, suffix, file_format)
    from resources.outputs.training_set import write_training_set

    tally = write_training_set(
        home, request, out, (file_format or "parquet") if is_folder else suffix, is_folder
    )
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


def _check(request: Request, out: Path, suffix: str, file_format: str | None) -> None:
    if suffix in _OTHER_FILE_FORMATS:
        raise click.BadParameter("a file must end in .parquet, .jsonl or .csv", param_hint="--out")
    if suffix in _FILE_FORMATS and out.is_dir():
        raise click.BadParameter("is a folder with the name of a file", param_hint="--out")
    if suffix in _FILE_FORMATS and file_format not in (None, suffix):
        raise click.UsageError("--format goes with a folder. A file takes the format of its extension.")
    if request.is_corpus and suffix == "csv":
        raise click.UsageError(f"The {request.layout} layout is nested, so it needs .jsonl or .parquet.")
    if request.is_corpus and "truncated" in request.keep:
        raise click.UsageError(
            f"The {request.layout} layout cannot mark a text as cut, so it cannot keep one."
        )
