"""`scirev report`, on 100 revisions and on a million."""

import subprocess
from itertools import islice
from pathlib import Path

from benchmarks.timing import SCIREV, Case, python

SMALL, LARGE = 100, 1_000_000

_COPIED_IDS = {
    "revisions": "revision_id",
    "edits": "revision_id",
    "revision_measures": "revision_id",
    "annotations": "item_id",
    "item_agreement": "item_id",
}
# No two texts are equal, so that neither side gains from a dictionary.
_OWN_TEXTS = ", text_before || ' ' || n AS text_before, text_after || ' ' || n AS text_after"


def small_home(data: Path, home: Path) -> Path:
    dump = home.with_suffix(".jsonl")
    with (data / "pararev" / "pararev_early_annotated.jsonl").open("rb") as records:
        dump.write_bytes(b"".join(islice(records, SMALL)))
    subprocess.run([SCIREV, "run", dump, "--home", home], check=True, capture_output=True)
    return home


def large_home(data: Path, home: Path) -> Path:
    """The small one's revisions many times over, each with its edits and annotations."""
    inserts = ";".join(
        f"INSERT INTO {table} SELECT {table}.* "
        f"REPLACE ({key} || '.' || n AS {key}{_OWN_TEXTS if table == 'revisions' else ''}) "
        f"FROM {table}, range(1, {LARGE // SMALL}) AS copies (n)"
        for table, key in _COPIED_IDS.items()
    )
    # Not in this process, whose peak memory the measured ones would inherit.
    program = f"import duckdb; duckdb.connect('{small_home(data, home)}/scirev.duckdb').execute({inserts!r})"
    subprocess.run(python(program), check=True, capture_output=True)
    return home


def cases(data: Path, scratch: Path) -> list[Case]:
    small, large = small_home(data, scratch / "small"), large_home(data, scratch / "large")
    copy = "COPY revisions TO 'revisions.parquet'"
    return [
        Case(
            f"`report`, {SMALL} revisions",
            [SCIREV, "report", "--out", "report.html", "--home", small],
            "its imports",
            python("import pipelines.cli, resources.outputs.report_file"),
            target="≤ 2",
        ),
        Case(
            f"`report`, {LARGE:,} annotated revisions",
            [SCIREV, "report", "--out", "report.html", "--home", large],
            "DuckDB's `COPY` of the revisions to Parquet",
            python(f"import duckdb; duckdb.connect('{large}/scirev.duckdb', True).execute({copy!r})"),
            target="≤ 3",
        ),
    ]
