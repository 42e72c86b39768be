"""Training sets. DuckDB chooses and writes the rows, so nothing here imports a frame library."""

from importlib.resources import files


def query(name: str, **placeholders: str) -> str:
    """The SQL file of this name, with its {placeholders} filled."""
    return (files(__name__) / "sql" / f"{name}.sql").read_text("utf-8").format(**placeholders)
