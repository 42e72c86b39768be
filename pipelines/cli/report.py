"""The HTML report, from the warehouse alone."""

from pathlib import Path

import click

from pipelines.cli.console import printable
from pipelines.cli.options import home_option
from resources.home import Home


@click.command()
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The .html file to write.  [default: report.html in the home]",
)
@click.option(
    "--paper", "papers", metavar="ID", multiple=True, help="Browse only this paper's revisions. Repeatable."
)
@home_option
def report(out: Path | None, papers: tuple[str, ...], home: Home) -> None:
    """Write one HTML file with a summary, charts and a browser of revisions.

    It works offline and stays under 10 MB. The home needs nothing but its scirev.duckdb.
    """
    if out and out.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter("must end in .html", param_hint="--out")
    from resources.outputs.report_file import write_report

    home.check_format()
    out = out or home.report
    written = write_report(home.warehouse, out, papers)
    click.echo(printable(f"Wrote {out}, with {written.n_shown:,} of {written.n_entries:,} revisions"))
