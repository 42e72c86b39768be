"""`scirev agreement`, the Python API and the views, on a million ratings and on many sets of labels."""

import json
import random
import subprocess
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.timing import SCIREV, Case, python, timed
from scirev.schema.agreement_views import AGREEMENT_VIEWS

RATINGS, PER_ITEM = 1_000_000, 3

_KRIPPENDORFF = """
ratings = pandas.read_csv(path, dtype=str)
ratings["label"] = ratings["label"].factorize()[0]
matrix = ratings.pivot(index="annotator", columns="item", values="label")
krippendorff.alpha(matrix, level_of_measurement="nominal")
"""
_NLTK = """
import csv, json, sys
from nltk.metrics import AnnotationTask, binary_distance, masi_distance
rows = list(csv.reader(open({path!r})))[1:]
if rows[0][2].startswith("["):
    sets = [(who, item, frozenset(json.loads(label))) for item, who, label in rows]
    AnnotationTask(sets, masi_distance).alpha()
else:
    AnnotationTask([(who, item, label) for item, who, label in rows], binary_distance).alpha()
"""


def write_ratings(path: Path, n_annotators: int = 10, n_labels: int = 5, are_sets: bool = False) -> Path:
    rng, shape = np.random.default_rng(0), (RATINGS // PER_ITEM, PER_ITEM)

    def labels() -> pl.Series:
        own, drawn = rng.integers(n_labels, size=(shape[0], 1)), rng.integers(n_labels, size=shape)
        return "label_" + pl.Series(np.where(rng.random(shape) < 0.7, own, drawn).ravel()).cast(pl.String)

    steps = rng.integers(1, n_annotators // PER_ITEM + 1, size=shape).cumsum(axis=1)
    annotators = (rng.integers(n_annotators, size=(shape[0], 1)) + steps) % n_annotators
    pl.DataFrame(
        {
            "item": "item_" + pl.Series(np.indices(shape)[0].ravel()).cast(pl.String),
            "annotator": "annotator_" + pl.Series(annotators.ravel()).cast(pl.String),
            "label": '["' + labels() + '", "' + labels() + '"]' if are_sets else labels(),
        }
    ).write_csv(path)
    return path


def write_tags(path: Path, n_items: int) -> Path:
    """Three annotators each choose 1 to 5 of 40 tags at random, so few sets occur twice."""
    rng, tags = random.Random(0), [f"tag_{number}" for number in range(40)]
    rows = [
        (f"item_{item}", f"annotator_{annotator}", json.dumps(rng.sample(tags, rng.randint(1, 5))))
        for item in range(n_items)
        for annotator in range(PER_ITEM)
    ]
    pl.DataFrame(rows, ["item", "annotator", "label"], orient="row").write_csv(path)
    return path


def growth_cases(scratch: Path) -> list[Case]:
    few, many = (write_tags(scratch / f"tags_{n_items}.csv", n_items) for n_items in (6_000, 60_000))
    commands = {
        "`agreement`": ["agreement"],
        "`agreement --view annotator_agreement`": ["agreement", "--view", "annotator_agreement"],
        "`run`": ["run"],
    }
    return [
        Case(
            f"{name}, 60,000 items with 1 to 5 of 40 tags, CPU time",
            [SCIREV, *command, many],
            "6,000 items",
            [SCIREV, *command, few],
            target="≤ 1,500 MB beside ≤ 600 MB",
            compares="cpu",
        )
        for name, command in commands.items()
    ]


def cases(_: Path, scratch: Path) -> list[Case]:
    plain, home = write_ratings(scratch / "plain.csv"), scratch / "home"
    subprocess.run([SCIREV, "run", plain, "--home", home], check=True, capture_output=True)
    connect = f"import duckdb; database = duckdb.connect('{home}/scirev.duckdb', True)"
    group_by = "database.sql('SELECT item_id, count(*) FROM annotations GROUP BY item_id').to_arrow_table()"
    slowest_view = max(
        (view.name for view in AGREEMENT_VIEWS),
        key=lambda name: float(subprocess.check_output(timed(connect, _reading(name)))),
    )
    files = {
        "10 annotators, 5 labels": plain,
        "sets of labels": write_ratings(scratch / "sets.csv", n_labels=9, are_sets=True),
        "5,000 annotators": write_ratings(scratch / "crowd.csv", n_annotators=5000),
        "500 labels": write_ratings(scratch / "labels.csv", n_labels=500),
    }
    return [
        Case(
            "`alpha(path)` in Python, a million ratings",
            timed(f"from scirev.agreement import alpha; path = '{plain}'", "alpha(path)"),
            "pandas and `krippendorff`, no interval",
            timed(f"import pandas, krippendorff; path = '{plain}'", _KRIPPENDORFF),
            target="≤ 0.4",
        ),
        *(
            Case(
                f"`agreement`, a million ratings, {name}",
                [SCIREV, "agreement", path],
                "nltk's alpha alone",
                python(_NLTK.format(path=str(path))),
                target="≤ 0.33" if path is plain else "none",
            )
            for name, path in files.items()
        ),
        Case(
            f"SQL, all rows of the slowest agreement view, `{slowest_view}`",
            timed(connect, _reading(slowest_view)),
            "`GROUP BY item_id`",
            timed(connect, group_by),
            target="≤ 5",
        ),
        *growth_cases(scratch),
    ]


def _reading(view: str) -> str:
    return f"database.table('{view}').to_arrow_table()"
