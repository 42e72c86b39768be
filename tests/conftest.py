import os
from pathlib import Path

import pytest
from hypothesis import settings

from resources.home import Home
from tests.driving import Warehouse

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


# What only a test that runs the pipeline, or a browser, asks for.
_SLOW_FIXTURES = {"warehouse", "page", "real_data", "sample_run"}


def pytest_collection_modifyitems(items):
    for item in items:
        if _SLOW_FIXTURES.intersection(getattr(item, "fixturenames", ())):
            item.add_marker("slow")


@pytest.fixture(scope="session")
def real_data():
    """Other people's data, which is kept beside the repository and never in it."""
    folder = Path(os.environ.get("SCIREV_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"the real data is not in {folder}")
    return folder


@pytest.fixture
def home(tmp_path):
    return Home((tmp_path / "home").resolve())


@pytest.fixture
def warehouse(home):
    return Warehouse(home)


@pytest.fixture
def load_dataset(tmp_path_factory, monkeypatch):
    """Hugging Face's own, offline and with a cache of its own."""
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path_factory.mktemp("datasets"))
    return lambda folder: datasets.load_dataset(str(folder))


def pytest_make_parametrize_id(val):
    """A gzip header holds the time, and all test processes must collect the same ids."""
    return "bytes" if isinstance(val, bytes) else None
