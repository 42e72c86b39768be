"""The YAML at the top of a data card, from which `datasets` learns the files and their types."""

import json
import re
from collections.abc import Collection, Mapping

import duckdb
from duckdb.sqltypes import DuckDBPyType

_DTYPES = {
    "varchar": "string",
    "boolean": "bool",
    "double": "float64",
    "bigint": "int64",
    "ubigint": "uint64",
}
# The Hub refuses a card with a licence that it does not know.
_HUB_LICENCES = (
    *("cc0-1.0", "cc-by-3.0", "cc-by-4.0", "cc-by-sa-4.0", "cc-by-nc-sa-3.0", "cc-by-nc-sa-4.0"),
    *("cc-by-nc-nd-4.0", "unknown"),
)


def card_header(files: Mapping[str, str], rows: duckdb.DuckDBPyRelation, licences: Collection[str]) -> str:
    """`files` names each split's file. Values are JSON, which YAML reads and no text can escape."""
    data_files = [{"split": split, "path": name} for split, name in files.items()]
    fields = {
        **_licence_fields(licences),
        "task_categories": ["text-generation"],
        "configs": [{"config_name": "default", "data_files": data_files}],
        # JSON lines have no types of their own, and a column can be empty in one split.
        "dataset_info": {"features": list(map(_feature, rows.columns, rows.types))},
    }
    return "".join(["---\n", *(f"{name}: {json.dumps(value)}\n" for name, value in fields.items()), "---\n"])


def _licence_fields(licences: Collection[str]) -> dict[str, object]:
    """For `other` the Hub wants one name, of small letters, digits, dots and hyphens.

    >>> _licence_fields(["cc-by-4.0", "Our terms (2)"])
    {'license': ['cc-by-4.0', 'other'], 'license_name': 'our-terms-2'}
    """
    others = [name for name in licences if name not in _HUB_LICENCES]
    fields: dict[str, object] = {
        "license": sorted({"other" if name in others else name for name in licences})
    }
    if others:
        name = "-".join(re.findall(r"[a-z0-9.]+", others[0].lower())) if len(others) == 1 else "various"
        fields["license_name"] = name or "custom"
    return fields


def _feature(name: str, kind: DuckDBPyType) -> dict[str, object]:
    return {"name": name, **_type(kind)}


def _type(kind: DuckDBPyType) -> dict[str, object]:
    parts = (
        [(name, part) for name, part in kind.children if isinstance(part, DuckDBPyType)]
        if kind.id in ("list", "struct")
        else []
    )
    if kind.id == "struct":
        return {"struct": [_feature(*part) for part in parts]}
    if kind.id == "list":
        [(form, item)] = _type(parts[0][1]).items()
        return {"list": {form: item} if form == "list" else item}
    return {"dtype": "json" if str(kind) == "JSON" else _DTYPES[kind.id]}
