"""Keeps what a home stores of people in step with its sources."""

import re
from collections.abc import Collection, Mapping

import polars as pl

from resources.sources.listing import short_paths
from resources.sources.registry import Registry
from scirev.privacy.known_names import KnownNames
from scirev.privacy.pseudonyms import PSEUDONYM, Pseudonyms
from scirev.privacy.raw_tables import suspect_values


def note_exposed_names(
    registry: Registry, pseudonyms: Pseudonyms, known_before: Collection[str], shown_before: Collection[str]
) -> None:
    """A name that is new as an annotator's may have been shown before, in the name of a file."""
    names = _names_of(pseudonyms, pseudonyms.annotators.difference(known_before))
    if names and any(names.in_name(path) != path for path in short_paths(registry, shown_before)):
        registry.state.history_is_stale = True


def drop_unused_names(registry: Registry, pseudonyms: Pseudonyms, raw: Mapping[str, pl.LazyFrame]) -> None:
    """A name stays while another source has it, also in its path or its notes, where it must stay hidden."""
    unused = pseudonyms.people.keys() - {
        alias for source in registry.sources.values() for alias in source.people
    }
    if names := _names_of(pseudonyms, unused & pseudonyms.annotators):
        listed = [place for place, source in registry.sources.items() if source.status != "passed_over"]
        paths = map(names.in_name, short_paths(registry, listed))
        for hidden in (*paths, *map(names.in_text, suspect_values(raw, names))):
            unused -= set(re.findall(PSEUDONYM, hidden))
    for alias in unused:
        del pseudonyms.people[alias]
    pseudonyms.annotators -= unused
    registry.state.has_unused_names = False


def _names_of(pseudonyms: Pseudonyms, aliases: Collection[str]) -> KnownNames:
    return KnownNames({alias: pseudonyms.people[alias] for alias in aliases})
