"""Runs of a changed copy of the code: what a change redoes, and what docs/architecture.md says to add."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

import pipelines
from pipelines.definitions import defs
from resources.sources.registry import SAMPLE
from resources.storage.code_version import ROOT
from scirev.privacy.pseudonyms import PREFIX
from tests.papers import REVISED, save
from tests.records import jsonl

pytestmark = pytest.mark.slow

RUN = """
import json, sys, pipelines
from pipelines.definitions import defs

report = pipelines.run(sys.argv[2:], home=sys.argv[1], jobs=1)
assets = {
    spec.key.path[0]: {"version": spec.code_version, "parents": [dep.asset_key.path[0] for dep in spec.deps]}
    for spec in defs.resolve_all_asset_specs()
}
print(json.dumps([report.recomputed, assets]))
"""

JOURNALS = """
from functools import partial

from resources.sources.kinds.base import Match, SourceKind
from scirev.schema.raw import Revision


class Journals(SourceKind):
    name, description, row_types, label = "journals", "Made up.", (Revision,), "{journal}"

    def find(self, entries):
        return [Match((path,)) for path in entries.paths if (path / ".journal").is_file()]

    def files(self, input_):
        return [input_.path / ".journal"]

    def whole(self, input_, hints):
        return partial(read, *input_.files)


def read(file, reading):
    texts = file.read_text().splitlines()
    rows = ([Revision(f"r{n}", texts[n - 1], texts[n], "essay")] for n in range(1, len(texts)))
    return reading.batches(rows, format="journal", corpus="journals")


KIND = Journals()
"""

READER, ENRICHMENT = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "architecture.md").read_text(), re.S)
LISTED_TABLE = """
from resources.enrichments.lengths import LENGTHS

ENRICHED_TABLES += (LENGTHS,)
"""
LONGEST_VIEW = """
VIEWS += (Relation("longest", "Made up.", (shared.DATASET, Column("n", "BIGINT", "Most.")), key=("dataset",)),)
"""


@pytest.fixture
def run_changed(tmp_path, home):
    """Appends texts to files of a copy, and runs it. Gives what was recomputed, and the assets."""

    def run(additions, *paths):
        code = tmp_path / "code"
        for package in ("assets", "pipelines", "resources", "scirev"):
            shutil.copytree(ROOT / package, code / package)
        for name, text in additions.items():
            with (code / name).open("a") as file:
                file.write(text)
        command = [sys.executable, "-c", RUN, home.root, *paths]
        return json.loads(
            subprocess.check_output(command, cwd=code, env=os.environ | {"PYTHONPATH": str(code)})
        )

    return run


def test_a_change_to_the_reports_css_redoes_only_the_report(tmp_path, home, run_changed):
    pipelines.run(shutil.copytree(SAMPLE, tmp_path / "data"), home=home.root, jobs=1)
    recomputed, assets = run_changed({"scirev/report/web/page.css": "/* A comment. */\n"})
    before = {spec.key.path[0]: spec.code_version for spec in defs.resolve_all_asset_specs()}
    assert recomputed == [key for key in assets if assets[key]["version"] != before[key]] == ["out__report"]


def test_one_can_add_a_kind_of_source_a_reader_an_enrichment_and_a_view(tmp_path, warehouse, run_changed):
    folder = save(tmp_path / "essay", {"main.tex": REVISED, ".journal": "One.\nTwo.\nThree."})
    additions = {
        "resources/sources/kinds/journals.py": JOURNALS,
        "scirev/ingest/readers/toy.py": READER,
        "resources/enrichments/lengths.py": ENRICHMENT,
        "scirev/schema/enriched.py": LISTED_TABLE,
        "scirev/sql/views/longest.sql": "select dataset, max(length) as n from lengths group by all",
        "scirev/schema/views.py": LONGEST_VIEW,
    }
    pair = {"uid": "u", "orig": "Old.", "edited": "New.", "rater": "Qwzx Vbnm", "tags": ["b", "a"]}
    _, assets = run_changed(additions, folder, jsonl(tmp_path / "toy.jsonl", pair))
    [(annotator, slot, labels)] = warehouse.rows("SELECT annotator, slot, labels FROM annotations")
    assert annotator == slot and annotator.startswith(PREFIX) and labels == ["a", "b"]
    assert "raw__journals" in assets["raw__datasets"]["parents"]
    assert assets["enriched__lengths"]["parents"] == ["core__revisions"]
    assert assets["out__longest"]["parents"] == ["enriched__lengths"]
    assert warehouse.rows("SELECT path, format, records_loaded FROM sources ORDER BY ALL") == [
        ("essay", "latex", 1),
        ("essay/{journal}", "journal", 2),
        ("toy.jsonl", "toy", 1),
    ]
    assert warehouse.value("SELECT n FROM longest WHERE dataset = 'journals'") == len("Three.")
