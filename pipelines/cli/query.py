"""Commands that only read the home."""

import click

from pipelines.cli.options import format_option, home_option
from pipelines.cli.rows import print_rows
from resources.home import Home


@click.command()
@click.argument("query")
@format_option
@home_option
def sql(query: str, output_format: str, home: Home) -> None:
    """Run a read-only query on the warehouse.

    Try: scirev sql "FROM agreement"
    """
    from scirev.api.connecting import answer_to

    with answer_to(query, home.root) as (columns, rows):
        print_rows(columns, rows, output_format)


@click.command()
@format_option
@home_option
def who(output_format: str, home: Home) -> None:
    """Show which annotator each pseudonym stands for."""
    from resources.home.identities import load_pseudonyms

    home.require()
    people = sorted(load_pseudonyms(home).people.items(), key=lambda person: person[1].casefold())
    print_rows(["annotator", "name"], people, output_format)
