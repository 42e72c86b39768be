"""The options of earlier runs that enrichment follows."""

import msgspec

from resources.home import Home
from resources.sources.source_list import Adviser
from resources.storage.json_files import read_json
from scirev.versions.selection import Selection


class Settings(msgspec.Struct):
    selection: Selection = Selection()
    adviser: Adviser | None = None


def remembered_settings(home: Home) -> Settings:
    """Quicker than reading all of the list of sources, which has them."""
    return read_json(home.sources, Settings) if home.sources.exists() else Settings()
