"""The outcomes of checks, remembered for as long as what they checked stays the same."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

import msgspec

from resources.home import Home
from resources.storage.json_files import read_note, write_json
from scirev.checks.rule import Rule, Tables
from scirev.checks.validation import Outcome, Validator

_validator = cache(Validator)


def outcomes_of(rules: Iterable[Rule], tables: Tables) -> dict[str, Outcome]:
    """By the rules' titles."""
    return {rule.title: _validator().check(rule, tables) for rule in rules}


class _Note(msgspec.Struct):
    fingerprint: str
    outcomes: dict[str, Outcome] = {}


class Verdicts:
    def __init__(self, home: Home, layer: str, fingerprint: str) -> None:
        self._file = home.layers / f"{layer}.checks.json"
        note = read_note(self._file, _Note)
        self._note = note if note and note.fingerprint == fingerprint else _Note(fingerprint)

    def of(self, rules: Sequence[Rule], read_tables: Callable[[], Tables]) -> list[Outcome]:
        known = self._note.outcomes
        if unchecked := [rule for rule in rules if rule.title not in known]:
            self.keep(outcomes_of(unchecked, read_tables()))
        return [known[rule.title] for rule in rules]

    def keep(self, outcomes: Mapping[str, Outcome]) -> None:
        known = self._note.outcomes
        known |= outcomes
        # A table that could not be read may be readable next time.
        settled = {title: outcome for title, outcome in known.items() if outcome.passed or outcome.offenders}
        write_json(self._file, _Note(self._note.fingerprint, settled))

    def all_passed(self, rules: Iterable[Rule]) -> bool:
        known = self._note.outcomes
        return all(rule.title in known and known[rule.title].passed for rule in rules)
