"""What the user has said about how a file is to be read."""

from typing import NamedTuple

ROLES = ("item", "annotator", "label", "question", "before", "after", "paper_id", "ignore")
_OTHER_SPELLINGS = {"id": "item", "paper": "paper_id"}
_REPEATABLE = ("annotator", "label", "ignore")


class Hints(NamedTuple):
    # From --columns: each role with its column, in the order given.
    columns: tuple[tuple[str, str], ...] = ()
    # From --dataset.
    dataset: str | None = None
    # As against a file that was only found in a folder, which needs more to pass for an input.
    is_named: bool = True

    @property
    def numbered_columns(self) -> frozenset[int]:
        return frozenset(int(column) for _, column in self.columns if column.isdecimal())


NO_HINTS = Hints()


def parse_columns(text: str) -> tuple[tuple[str, str], ...]:
    """Raises ValueError with a message for the user.

    >>> parse_columns("item=Sentence no, label=Verdict")
    (('item', 'Sentence no'), ('label', 'Verdict'))
    """
    pairs = [entry.partition("=") for entry in text.split(",")]
    if not all(role.strip() and column.strip() for role, _, column in pairs):
        raise ValueError("must be ROLE=COLUMN, with commas between several")
    columns = tuple((role_of(role), column.strip()) for role, _, column in pairs)
    roles = [role for role, _ in columns]
    for role in roles:
        if role not in ROLES:
            raise ValueError(f"`{role}` is no role; the roles are {', '.join(ROLES)}")
        if roles.count(role) > 1 and role not in _REPEATABLE:
            raise ValueError(f"`{role}` is given twice; only {', '.join(_REPEATABLE)} can be")
    if roles.count("annotator") > 1 and roles.count("label") not in (0, roles.count("annotator")):
        raise ValueError("several `annotator` columns hold the labels, or take one `label` column each")
    return columns


def role_of(spelling: str) -> str:
    role = spelling.strip().lower()
    return _OTHER_SPELLINGS.get(role, role)
