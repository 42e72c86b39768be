"""`scirev agreement`."""

from pathlib import Path

import click

from pipelines.cli.console import printable
from pipelines.cli.options import format_option, reading_options
from pipelines.cli.rows import print_rows
from resources.sources.source_list import Columns
from scirev.schema.agreement_views import AGREEMENT, AGREEMENT_VIEWS

_SHOWN_LABELS = 12


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@reading_options
@click.option(
    "--view",
    type=click.Choice([view.name for view in AGREEMENT_VIEWS]),
    default=AGREEMENT.name,
    show_default=True,
    help="What to print.",
)
@format_option
def agreement(
    paths: tuple[Path, ...], dataset: str | None, columns: Columns | None, view: str, output_format: str
) -> None:
    """Print the agreement between annotators.

    PATHS are files or folders with ratings, Label Studio exports or an annotated corpus. Files that belong
    together, such as one for each annotator, are one dataset. No home is needed.
    """
    from scirev.agreement import Ratings
    from scirev.ingest.readers.hints import Hints

    ratings = Ratings(paths, Hints(columns or (), dataset))
    notes = [*ratings.guesses(), *ratings.left_out(), *ratings.loaded.refusals]
    if ratings.loaded.n_passed_over:
        notes.append(f"Passed over files that hold no ratings: {ratings.loaded.n_passed_over:,}")
    if ratings.annotations.is_empty():
        notes.append(f"{', '.join(map(str, paths))} has no ratings.")
    for note in notes:
        click.echo(printable(note), err=True)
    is_headline = view == AGREEMENT.name
    if is_headline:
        rows = ratings.query("FROM agreement_of('scored_annotations')")
    else:
        rows = ratings.views([known for known in AGREEMENT_VIEWS if known.name == view])[view]
    print_rows(rows.columns, rows.iter_rows(), output_format)

    # A rare label explains a low alpha beside a high percent agreement.
    if is_headline and output_format == "table":
        datasets = ratings.annotations["dataset"].unique().sort()
        for name in datasets:
            for (question,), labels in ratings.label_counts(name).group_by("question", maintain_order=True):
                counts = [f"{label} {n:,}" for _, label, n in labels.head(_SHOWN_LABELS).rows()]
                more = [f"and {len(labels) - _SHOWN_LABELS:,} more"] if len(labels) > _SHOWN_LABELS else []
                subject = f"{question} in {name}" if len(datasets) > 1 else question
                click.echo(printable(f"Labels of {subject}: {', '.join(counts + more)}"))
    if ratings.loaded.refusals:
        raise SystemExit(1)
