"""Stable pseudonyms for annotators."""

import hmac
import re
import unicodedata
from typing import Any

from scirev.privacy.paths import without_folder, without_paths
from scirev.privacy.person_fields import EMAIL, EMAIL_IN_TEXT, ROLES, Names, named_by

PREFIX = "person_"
PSEUDONYM = rf"{PREFIX}[0-9a-f]{{12}}"

_CODE = re.compile(
    rf"""\d+ | [A-Za-z] (?:[-_ ]?\d+)? | [A-Z]{{2}} [-_ ]?\d+ | {PSEUDONYM}
    | (?i: (?:{ROLES}|annot|ann(?=[-_]?\d\d?$)|slot|model) (?:[-_ \#]*\d+ | [-_ ][a-z]) )""",
    re.VERBOSE | re.ASCII,
)
_ADDRESS = re.compile(rf"(?:[^@<>]{{0,60}}<)?{EMAIL}>?")
_PARTS_OF_USER = re.compile(r"id|name|key|value|role|initials")
_MAX_NAME_WORDS = 8
_PERSONAL_NAME = re.compile(r"[^\W\d_]+(?:[ ,.'’-]+[^\W\d_]+){0,4}\.?")
# What such fields hold when they name a kind of person, or none.
_NO_NAMES = frozenset(
    ("human", "model", "author", "editor", "self", "unknown", "anonymous", "none", "n/a", "na", "yes", "no")
)


def is_code(name: str) -> bool:
    """Whether a name says nothing of who the person is.

    >>> [is_code(name) for name in ("70661", "annotator_07", "A", "R2", "Ann", "JD", "jdoe84")]
    [True, True, True, True, False, False, False]
    """
    return _CODE.fullmatch(name) is not None


class Pseudonyms:
    """Maps a name to a keyed hash of it. Without the key, hashing a guess reveals nothing."""

    def __init__(self, key: bytes, people: dict[str, str] | None = None) -> None:
        self.key = key
        # Pseudonym to name, for the owner's eyes only.
        self.people = people or {}
        # The pseudonyms of those who label, as against authors and others whom a record names.
        self.annotators: set[str] = set()
        self._known: dict[str, str] = {}

    def of(self, annotator: str) -> str:
        if (pseudonym := self._of_anybody(annotator)) in self.people:
            self.annotators.add(pseudonym)
        return pseudonym

    def _of_anybody(self, name: str) -> str:
        if name not in self._known:
            self._known[name] = self._derive(" ".join(name.split()))
        return self._known[name]

    def _derive(self, name: str) -> str:
        if is_code(name):
            return name
        spelling = unicodedata.normalize("NFKC", name).casefold()
        pseudonym = PREFIX + hmac.new(self.key, spelling.encode(), "sha256").hexdigest()[:12]
        self.people.setdefault(pseudonym, name)
        return pseudonym

    def for_addresses(self, text: str) -> str:
        """The text with a pseudonym for each e-mail address in it."""
        return re.sub(EMAIL_IN_TEXT, lambda found: self._of_anybody(found[0]), text) if "@" in text else text

    def within(self, value: Any, names: Names = Names.NOBODY) -> Any:
        """A copy of some JSON, without the folders of paths, and with pseudonyms for people and addresses."""
        if isinstance(value, dict):
            return dict(self._entry(str(key), inner, names) for key, inner in value.items())
        if isinstance(value, list | tuple):
            return [self.within(inner, names) for inner in value]
        if not isinstance(value, str):
            return value
        if names and _is_name(value, names):
            return self.of(value) if names is Names.AN_ANNOTATOR else self._of_anybody(value)
        if "@" in value and _ADDRESS.fullmatch(value.strip()):
            return self._of_anybody(value)
        return self.for_addresses(without_paths(without_folder(value)))

    def _entry(self, key: str, value: Any, names: Names) -> tuple[str, Any]:
        if names and _PARTS_OF_USER.fullmatch(key):
            return key, self.within(value, names)
        if named_by(key) and "@" not in key:
            return key, self.within(value, max(names, named_by(key)))
        # Under `annotators`, any other key is a name, and its value is what that person said.
        return self.within(key, names), self.within(value)


def _is_name(value: str, names: Names) -> bool:
    """For the value of a field that may name a person."""
    if value.strip().lower() in _NO_NAMES:
        return False
    if names is Names.PERHAPS_SOMEBODY:
        return bool(_PERSONAL_NAME.fullmatch(value.strip()))
    # A longer value is a remark, unless it is a list of names.
    return 0 < max(len(part.split()) for part in re.split(r"[,;]| and ", value)) <= _MAX_NAME_WORDS
