import sys

import pytest

from resources.sources import kinds
from scirev.documents import formats


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """Adds a module to a package, as if it lay in the package's folder."""
    added = []

    def forget_found():
        kinds.source_kinds.cache_clear()
        formats.document_formats.cache_clear()

    def add(package, code):
        folder = tmp_path / "modules"
        folder.mkdir()
        (folder / "made_up.py").write_text(code)
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(folder)])
        added.append(f"{package.__name__}.made_up")
        forget_found()

    yield add
    for name in added:
        sys.modules.pop(name, None)
    forget_found()
