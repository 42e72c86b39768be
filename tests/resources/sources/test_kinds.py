"""What it takes to add a document format, and what code each kind depends on."""

import pytest

from resources.sources.kinds import source_kinds
from resources.storage.code_version import ROOT, files_behind
from scirev.documents import formats
from tests.papers import DRAFT, FINAL, save

BARRED = """
from scirev.documents.formats.base import DocumentFormat, as_paragraphs


def paragraphs(file, name):
    return as_paragraphs(name, ((1, 1, text) for text in file.read_text().split("|")))


FORMAT = DocumentFormat("barred text", (".rtf",), paragraphs)
"""


def test_one_module_adds_a_document_format(tmp_path, warehouse, plug_in):
    plug_in(formats, BARRED)
    kept = "Nothing at all changes in this other paragraph."
    folder = save(tmp_path / "essay", {"v1.rtf": f"{DRAFT}|{kept}", "v2.rtf": f"{FINAL}|{kept}"})
    assert warehouse.load(folder).rows("SELECT text_before, text_after FROM revisions") == [(DRAFT, FINAL)]
    assert warehouse.column("SELECT path FROM sources") == ["v2.rtf/{changes}"]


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
