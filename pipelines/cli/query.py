"""Commands that only read the home."""

import click

from pipelines.cli.options import format_option, home_option
from pipelines.cli.rows import print_rows
from resources.home import Home
from scirev.errors import ScirevError

_FETCHED_ROWS = 2048


@click.command()
@click.argument("query")
@format_option
@home_option
def sql(query: str, output_format: str, home: Home) -> None:
    """Run a read-only query on the warehouse.

    Try: scirev sql "FROM agreement"
    """
    import duckdb

    from resources.warehouse.connection import read_only

    home.check_format()
    with read_only(home.warehouse) as database:
        try:
            statements = database.extract_statements(query)
            if not statements:
                raise click.UsageError("The query is empty.")
            if any(statement.type != duckdb.StatementType.SELECT for statement in statements):
                # Read-only mode alone would still let COPY write files, over the warehouse too.
                database.execute("SET enable_external_access = false")
            result = database.execute(query)
            rows = (row for batch in iter(lambda: result.fetchmany(_FETCHED_ROWS), []) for row in batch)
            print_rows([column[0] for column in result.description], rows, output_format)
        except duckdb.Error as error:
            raise ScirevError(str(error)) from error


@click.command()
@format_option
@home_option
def who(output_format: str, home: Home) -> None:
    """Show which annotator each pseudonym stands for."""
    from resources.home.identities import load_pseudonyms

    home.require()
    people = sorted(load_pseudonyms(home).people.items(), key=lambda person: person[1].casefold())
    print_rows(["annotator", "name"], people, output_format)
