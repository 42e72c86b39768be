"""What the user has said about how a file is to be read."""

from typing import NamedTuple


class Hints(NamedTuple):
    # From --columns: each role with its column, in the order given.
    columns: tuple[tuple[str, str], ...] = ()
    # From --dataset.
    dataset: str | None = None
    # As against a file that was only found in a folder, which needs more to pass for an input.
    is_named: bool = True


NO_HINTS = Hints()


def parse_columns(text: str) -> tuple[tuple[str, str], ...]:
    """Raises ValueError with a message for the user.

    >>> parse_columns("item=Sentence no, label=Verdict")
    (('item', 'Sentence no'), ('label', 'Verdict'))
    """
    pairs = [entry.partition("=") for entry in text.split(",")]
    if not all(role.strip() and column.strip() for role, _, column in pairs):
        raise ValueError("must be ROLE=COLUMN, with commas between several")
    return tuple((role.strip().lower(), column.strip()) for role, _, column in pairs)
