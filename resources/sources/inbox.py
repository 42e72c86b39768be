"""Tells whether what lies in the inbox is in the warehouse."""

import msgspec

from resources.home import Home
from resources.storage.json_files import read_note, write_json


class _Read(msgspec.Struct):
    inbox_fingerprint: str
    raw_version: str


def note_inbox_read(home: Home, inbox_fingerprint: str, raw_version: str) -> None:
    """The inbox was like this before a run read all of it, and the raw layer like that afterwards."""
    note, now = home.layers / "inbox.json", _Read(inbox_fingerprint, raw_version)
    if read_note(note, _Read) != now:
        write_json(note, now)


def is_inbox_in(home: Home, inbox_fingerprint: str, raw_version: str) -> bool:
    return read_note(home.layers / "inbox.json", _Read) == _Read(inbox_fingerprint, raw_version)
