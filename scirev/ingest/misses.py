"""Why a file is no input, and whether it was meant as one."""

import re
from collections.abc import Iterable

from scirev.errors import NotAnInput, RefusedFile
from scirev.ingest.containers.excel import WORKBOOK_SUFFIXES
from scirev.ingest.containers.input_file import InputFile
from scirev.ingest.containers.record import Record, field_name
from scirev.ingest.containers.table import one_by_one
from scirev.ingest.readers import all_readers
from scirev.ingest.readers.hints import Hints
from scirev.ingest.sampling import Sample

TABLE_SUFFIXES = (
    frozenset({".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".json", ".parquet"}) | WORKBOOK_SUFFIXES
)
NOT_RECOGNISED = (
    "not recognised: it has neither `before` and `after`, nor `item`, `annotator` and `label`, nor the "
    "fields of a known corpus. If its columns have other names, give --columns ROLE=COLUMN; "
    "for a column of each annotator's labels, --columns annotator=1,annotator=2"
)

_PLAIN_RATINGS = ("item", "annotator", "label")
# Files of all kinds have these.
_COMMON_FIELDS = frozenset(
    {
        "id",
        "data",
        "annotations",
        "completions",
        "annotator",
        "categories",
        "license",
        "sentence_1",
        "sentence_2",
    }
)
_NOTE_SUFFIXES = (".md", ".markdown", ".rst", ".txt")
_JSON_KEY = re.compile(rb"""["']([\w -]{1,40})["']\s*:""")


def closest_miss(keys: Iterable[str]) -> tuple[int, RefusedFile | None]:
    """How many fields of the closest corpus, or of pairs, are there, and what it lacks."""
    names = set(map(field_name, keys))
    if "sentence_3" in names:
        # A series of items, as in a survey, and not the two sides of a pair.
        names -= {"sentence_1", "sentence_2"}
    best: tuple[int, RefusedFile | None] = (0, None)
    for reader in all_readers():
        for fields in reader.required_fields:
            present = names.intersection(fields)
            is_most = 2 * len(present) > len(fields) or len(fields) == 2
            if best[0] < len(present) < len(fields) and is_most:
                lacking = " or ".join(f"`{name}`" for name in fields if name not in names)
                advice = (
                    ""
                    if reader.name != "pairs"
                    else ". Name that column with --columns " + lacking.strip("`") + "=COLUMN"
                )
                refusal = RefusedFile if present - _COMMON_FIELDS else NotAnInput
                best = len(present), refusal(f"it looks like {reader.name}, but has no {lacking}{advice}")
    return best


def shows_known_fields(file: InputFile) -> bool:
    """Whether a file that cannot be parsed starts as JSON records of a known format do."""
    if not file.head.lstrip().startswith((b"{", b"[")):
        return False
    names = {field_name(key.decode()) for key in _JSON_KEY.findall(file.head)}
    signatures = (_PLAIN_RATINGS, *(fields for reader in all_readers() for fields in reader.required_fields))
    return any(names.issuperset(fields) for fields in signatures)


def is_quotation(file: InputFile, sample: Sample, hints: Hints) -> bool:
    """Whether the records are only an example in a note or a script."""
    if file.suffix in TABLE_SUFFIXES or (hints.is_named and file.suffix not in _NOTE_SUFFIXES):
        return False
    records: list[Record] = list(one_by_one(sample.pieces[:100]))
    n_bad = sum(record.problem is not None for record in records)
    if 2 * n_bad >= len(records) or re.search(rb"(?m)^\s*```", file.head):
        return True
    if hints.is_named:
        return False
    starts_with_records = not records[0].problem and records[0].line <= 2
    return not starts_with_records and (n_bad > 0 or file.suffix not in ("", ".txt", ".dat"))
