import pytest

from resources.storage import fingerprints as signatures
from tests.records import write


@pytest.mark.parametrize(
    "name", ["scirev/a.py", "scirev/a.html", "scirev/a.css", "scirev/a.js", "resources/a.py"]
)
def test_the_edition_follows_every_file_that_shapes_rows_or_the_report(tmp_path, monkeypatch, name):
    monkeypatch.setattr(signatures, "__file__", str(tmp_path / "resources" / "signatures.py"))
    monkeypatch.setattr(signatures.scirev, "__file__", str(tmp_path / "scirev" / "__init__.py"))
    write(tmp_path / name, "old")
    before = signatures.code_edition.__wrapped__()
    write(tmp_path / name, "new")
    assert signatures.code_edition.__wrapped__() != before
