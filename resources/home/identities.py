"""The pseudonym key and the list of who is who, which only the home's owner can read."""

import secrets

import msgspec

from resources.home import Home
from resources.storage.json_files import read_json, write_json
from scirev.privacy.pseudonyms import Pseudonyms

_FILE_NAME = "identities.json"


class _Identities(msgspec.Struct):
    key: bytes
    people: dict[str, str]
    annotators: list[str] = []


def load_pseudonyms(home: Home) -> Pseudonyms:
    """The home's pseudonyms, under a new key if it has none yet."""
    if not (home.private / _FILE_NAME).exists():
        return Pseudonyms(secrets.token_bytes(32))
    stored = read_json(home.private / _FILE_NAME, _Identities)
    pseudonyms = Pseudonyms(stored.key, stored.people)
    pseudonyms.annotators.update(stored.annotators)
    return pseudonyms


def save_pseudonyms(home: Home, pseudonyms: Pseudonyms) -> None:
    home.private.mkdir(mode=0o700, exist_ok=True)
    # A home is often inside somebody's repository.
    (home.private / ".gitignore").write_text("*\n")
    identities = _Identities(pseudonyms.key, pseudonyms.people, sorted(pseudonyms.annotators))
    write_json(home.private / _FILE_NAME, identities, mode=0o600)
