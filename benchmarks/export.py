"""`scirev export`, and the search for near-duplicates."""

import json
import subprocess
from pathlib import Path

import duckdb
import numpy as np
import polars as pl

from benchmarks.timing import SCIREV, Case, python, timed
from resources.home import Home
from resources.splits.published import keep_published_splits
from scirev.export.splits.assignment import assign
from scirev.export.splits.on_demand import corpus_of
from scirev.export.splits.record import SplitRecord
from scirev.export.splits.shares import Shares

SMALL, LARGE = 100, 1_000_000
_WORDS_PER_TEXT, _REVISIONS_PER_PAPER = 90, 20
# What a full run would store. Working it out for a million revisions is not what is measured here.
_ENRICHMENT = """
    INSERT INTO splits BY NAME FROM grouped;
    INSERT INTO detections SELECT dataset, revision_id, 0.5, 0.9, true, NULL FROM candidates;
    INSERT INTO predicted_intentions
    SELECT dataset, revision_id, ['Concision'], 0, 0, 0, 1, 0, 0, 0, 0, 0 FROM revisions
"""


def split_table_of(database: duckdb.DuckDBPyConnection) -> pl.DataFrame:
    return assign(corpus_of(database, SplitRecord().texts), Shares(), SplitRecord())[0]


def drawn_pairs(data: Path, n_revisions: int) -> pl.DataFrame:
    """Words drawn from real papers. A fifth of them is replaced, and one pair in fifty repeats another."""
    with (data / "latex" / "model_labelled_pairs.jsonl").open(encoding="utf-8") as pairs:
        words = pl.Series([word for pair in map(json.loads, pairs) for word in pair["after"].split()])
    rng = np.random.default_rng(0)

    def texts(drawn: np.ndarray) -> pl.Series:
        return words.gather(drawn.ravel()).reshape(drawn.shape).arr.join(" ")

    def batch(n_rows: int) -> pl.DataFrame:
        before, other = rng.integers(len(words), size=(2, n_rows, _WORDS_PER_TEXT))
        before[::50] = before[rng.integers(n_rows, size=len(before[::50]))]
        after = np.where(rng.random(before.shape) < 0.2, other, before)
        return pl.DataFrame({"before": texts(before), "after": texts(after)})

    rows = pl.concat(batch(min(50_000, n_revisions - start)) for start in range(0, n_revisions, 50_000))
    return rows.with_row_index("number").with_columns(paper=pl.col("number") // _REVISIONS_PER_PAPER)


def build_home(data: Path, scratch: Path, n_revisions: int) -> Path:
    """Half in ParaRev's format and half in EarlySciRev's."""
    home, pairs = scratch / f"home-{n_revisions}", drawn_pairs(data, n_revisions)
    (inbox := home / "inbox").mkdir(parents=True)
    pairs.head(n_revisions // 2).select(
        id_paragraph=pl.format("a{}.b{}.{}", "paper", "paper", "number"), parag_1="before", parag_2="after"
    ).write_parquet(inbox / "pararev.parquet")
    pairs.tail(n_revisions // 2).select(
        source_file=pl.format("2301.{}.jsonl", pl.col("paper").cast(pl.String).str.zfill(5)),
        final_parag="after",
        candidate_comments=pl.concat_list("before"),
    ).write_parquet(inbox / "earlyscirev.parquet")
    subprocess.run([SCIREV, "run", "--load-only", "--home", home], check=True, capture_output=True)
    with duckdb.connect(home / "scirev.duckdb") as database:
        database.register("grouped", split_table_of(database))
        database.execute(_ENRICHMENT)
    keep_published_splits(Home(home))
    return home


def export_cases(home: Path, n_revisions: int) -> list[Case]:
    def case(out: str, layout: str = "pairs") -> Case:
        name = f"`export --out {out} --layout {layout}`, {n_revisions:,} revisions"
        command = [SCIREV, "export", "--out", out, "--layout", layout, "--home", home]
        if n_revisions == SMALL:
            return Case(
                name,
                command,
                "its imports",
                python("import pipelines.cli, resources.outputs.training_set"),
                "≤ 2",
            )
        rows = "FROM revisions" + (
            f" WHERE dataset = '{layout}'" if layout in ("pararev", "earlyscirev") else ""
        )
        copy = f"COPY ({rows}) TO '{out if '.' in out else 'rows.parquet'}'"
        peer = python(f"import duckdb; duckdb.connect('{home}/scirev.duckdb', True).execute({copy!r})")
        return Case(name, command, "DuckDB's `COPY`", peer, "≤ 2" if layout == "pairs" else "none")

    plain = map(case, ("folder", "rows.parquet", "rows.jsonl", "rows.csv"))
    return [*plain, *(case("rows.jsonl", layout) for layout in ("chat", "pararev", "earlyscirev"))]


def cases(data: Path, scratch: Path) -> list[Case]:
    return [case for n in (SMALL, LARGE) for case in export_cases(build_home(data, scratch, n), n)]


def near_duplicate_cases(data: Path, scratch: Path) -> list[Case]:
    def grouping(n_revisions: int) -> list[str | Path]:
        setup = (
            "import duckdb; from benchmarks.export import split_table_of\n"
            f"database = duckdb.connect('{build_home(data, scratch, n_revisions)}/scirev.duckdb', True)"
        )
        return list(timed(setup, "split_table_of(database)"))

    many, few = LARGE // 4, LARGE // 40
    name = f"near-duplicates and groups of {many:,} revisions"
    return [Case(name, grouping(many), f"the same of {few:,}", grouping(few), "about 10")]
