"""Prints the data dictionary: `python -m scirev.checks.data_dictionary > docs/tables.md`."""

from scirev.checks import RULES
from scirev.schema.enriched import ENRICHED_TABLES
from scirev.schema.model import Relation
from scirev.schema.tables import CHECKS, CORE_TABLES, PUBLICATION
from scirev.schema.views import VIEWS


def data_dictionary() -> str:
    head = "# Tables, views and checks\n\nGenerated from the column dictionary in `scirev/schema`.\n"
    return "\n".join([head, *map(_section, (*CORE_TABLES, *ENRICHED_TABLES, PUBLICATION, CHECKS, *VIEWS))])


def _section(relation: Relation) -> str:
    key = f" Key: {', '.join(f'`{name}`' for name in relation.key)}." if relation.key else ""
    lines = [f"## {relation.name}", "", relation.description + key, ""]
    lines += ["| Column | Type | Meaning |", "| --- | --- | --- |"]
    lines += (f"| `{column.name}` | {column.type} | {column.meaning} |" for column in relation.columns)
    if rules := [rule for rule in RULES if rule.relation == relation]:
        lines += ["", "| Check | On failure | Passes when |", "| --- | --- | --- |"]
        lines += (f"| `{r.name}` | {'blocks' if r.blocks else 'warns'} | {r.description} |" for r in rules)
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(data_dictionary(), end="")
