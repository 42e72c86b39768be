"""What it takes to add a kind of source or a document format, and what code each kind depends on."""

import pytest

from resources.sources import kinds
from resources.sources.kinds import source_kinds
from resources.storage.code_version import ROOT, files_behind
from scirev.documents import formats
from tests.papers import DRAFT, FINAL, REVISED, save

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

BARRED = """
from scirev.documents.formats.base import DocumentFormat, as_paragraphs


def paragraphs(file, name):
    return as_paragraphs(name, ((1, 1, text) for text in file.read_text().split("|")))


FORMAT = DocumentFormat("barred text", (".rtf",), paragraphs)
"""


def test_one_module_adds_a_kind_of_source(tmp_path, warehouse, plug_in):
    plug_in(kinds, JOURNALS)
    folder = save(tmp_path / "essay", {"main.tex": REVISED, ".journal": "One.\nTwo.\nThree."})
    assert warehouse.load(folder).rows("SELECT path, format, records_loaded FROM sources ORDER BY ALL") == [
        ("essay", "latex", 1),
        ("essay/{journal}", "journal", 2),
    ]
    save(folder, {".journal": "One.\nFour."})
    assert warehouse.load().files_read == [f"{folder}/{{journal}}"]
    assert warehouse.column("SELECT text_after FROM revisions WHERE dataset = 'journals'") == ["Four."]


def test_one_module_adds_a_document_format(tmp_path, warehouse, plug_in):
    plug_in(formats, BARRED)
    kept = "Nothing at all changes in this other paragraph."
    folder = save(tmp_path / "essay", {"v1.rtf": f"{DRAFT}|{kept}", "v2.rtf": f"{FINAL}|{kept}"})
    assert warehouse.load(folder).rows("SELECT text_before, text_after FROM revisions") == [(DRAFT, FINAL)]
    assert warehouse.column("SELECT path FROM sources") == ["essay/v2.rtf/{changes}"]


@pytest.mark.parametrize(
    ("changed", "read_again"),
    [
        ("scirev/ingest/readers/pararev.py", ["tables"]),
        ("scirev/ingest/containers/", ["tables"]),
        ("scirev/mining/pairing.py", ["mined_papers"]),
        ("scirev/mining/raw_rows.py", ["mined_papers"]),
        ("scirev/documents/latex/scanner.py", ["compared_versions", "mined_papers"]),
        ("scirev/documents/formats/markdown.py", ["compared_versions"]),
        ("scirev/versions/paragraphs.py", ["compared_versions"]),
        ("scirev/ingest/batches.py", ["tables", "compared_versions", "mined_papers"]),
        ("scirev/report/", []),
        ("scirev/export/", []),
        ("scirev/detector/", []),
        ("scirev/sql/", []),
        ("scirev/schema/views.py", []),
    ],
)
def test_a_change_reaches_only_the_kinds_that_use_it(changed, read_again):
    assert (ROOT / changed).exists()
    reached = [
        kind.name
        for kind in source_kinds()
        if any(file.is_relative_to(ROOT / changed) for file in files_behind(type(kind).__module__))
    ]
    assert reached == read_again
