"""`scirev fetch`."""

from pathlib import Path

import click

from pipelines.cli.console import printable
from pipelines.cli.options import home_option
from resources.clients.hub import REPOSITORIES, fetch_corpus
from resources.home import Home
from scirev.documents.latex.paper import arxiv_id


def _check_ids(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str]:
    ids = [arxiv_id(text) for text in given]
    if None in ids:
        raise click.BadParameter(f"{given[ids.index(None)]!r} is not like 2403.00241v1 or hep-lat/9107001")
    return list(filter(None, ids))


@click.command()
@click.argument("source", type=click.Choice([*REPOSITORIES, "arxiv"], case_sensitive=False))
@click.argument("ids", nargs=-1, callback=_check_ids)
@click.option(
    "--server",
    metavar="ADDRESS",
    envvar="SCIREV_ARXIV_URL",
    help="A mirror of arXiv.  [default: $SCIREV_ARXIV_URL, else https://export.arxiv.org]",
)
@home_option
def fetch(source: str, ids: list[str], server: str | None, home: Home) -> None:
    """Download a corpus from Hugging Face, or the papers with the given IDS from arXiv, into the inbox."""
    if (source == "arxiv") != bool(ids):
        raise click.UsageError(
            "Only `fetch arxiv` takes ids." if ids else "`fetch arxiv` needs at least one id."
        )
    home.create()
    n_failed = 0
    if ids:
        n_failed = _fetch_arxiv(ids, home.inbox / source, server)
    else:
        for path in fetch_corpus(source, home.inbox / source):
            click.echo(printable(str(path)))
    if n_failed:
        raise click.ClickException(f"{n_failed} of {len(set(ids))} papers could not be fetched.")
    click.echo("Load it with `scirev run`. Under `scirev ui`, a run starts by itself.", err=True)


def _fetch_arxiv(ids: list[str], folder: Path, server: str | None) -> int:
    """The number of papers that failed."""
    from resources.clients.arxiv import SERVER, fetch_papers

    n_failed = 0
    for paper_id, path, problem in fetch_papers(ids, folder, server or SERVER):
        click.echo(printable(str(path or f"{paper_id}: {problem}")), err=not path)
        n_failed += not path
    return n_failed
