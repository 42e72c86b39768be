"""Runs rules, and remembers each outcome for as long as the tables that it read stay the same."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Protocol

import msgspec
import polars as pl

from resources.home import Home
from resources.storage.code_version import code_version
from resources.storage.json_files import read_note, write_json
from scirev.checks.rule import Rule
from scirev.checks.validation import Outcome, Validator
from scirev.schema.tables import SOURCES

_validator = cache(Validator)


class Versioned(Protocol):
    @property
    def data_version(self) -> str: ...

    def scan(self) -> pl.LazyFrame: ...


class _Entry(msgspec.Struct):
    code_version: str
    # The data version of each table that the rule read.
    read: dict[str, str]
    outcome: Outcome


class _Watched(dict[str, pl.LazyFrame]):
    """Tables that are opened, and so noted, only when a rule asks for them."""

    def __init__(self, table: Callable[[str], Versioned]) -> None:
        self._table = table

    def __missing__(self, name: str) -> pl.LazyFrame:
        return self.setdefault(name, self._table(name).scan())


def checks_version() -> str:
    return code_version("scirev.checks", "scirev.checks.validation")


def check(home: Home, rules: Iterable[Rule], table: Callable[[str], Versioned]) -> list[Outcome]:
    """`table` gives each by its name."""
    note, table = home.layers / "checks.json", cache(table)
    entries = read_note(note, dict[str, _Entry]) or {}
    before, outcomes = dict(entries), []
    for rule in rules:
        entry = entries.get(rule.title)
        if not (entry and entry.code_version == checks_version() and _is_current(entry, table)):
            watched = _Watched(table)
            outcome = _with_paths(_validator().check(rule, watched), watched)
            entry = entries[rule.title] = _Entry(
                checks_version(), {name: table(name).data_version for name in watched}, outcome
            )
            # A table that could not be read may be readable next time.
            if not (outcome.passed or outcome.offenders):
                del entries[rule.title]
        outcomes.append(entry.outcome)
    if entries != before:
        write_json(note, entries)
    return outcomes


def _is_current(entry: _Entry, table: Callable[[str], Versioned]) -> bool:
    return all(table(name).data_version == version for name, version in entry.read.items())


def _with_paths(outcome: Outcome, tables: Mapping[str, pl.LazyFrame]) -> Outcome:
    """People know a file by its path, and not by its id."""
    if not any("source_id" in offender for offender in outcome.offenders):
        return outcome
    paths = dict(tables[SOURCES.name].select("source_id", "path").collect().iter_rows())

    def named(offender: Mapping[str, object]) -> Iterator[tuple[str, object]]:
        for name, value in offender.items():
            yield ("path", paths[value]) if name == "source_id" and value in paths else (name, value)

    return replace(outcome, offenders=[dict(named(offender)) for offender in outcome.offenders])
