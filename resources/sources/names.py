"""Keeps what a home stores of people in step with its sources."""

import re
from collections.abc import Collection, Mapping

import polars as pl

from resources.sources.listing import short_paths
from resources.sources.registry import Registry
from scirev.privacy.known_names import KnownNames
from scirev.privacy.pseudonyms import PSEUDONYM, Pseudonyms
from scirev.privacy.raw_tables import suspect_values


class ExposedNames:
    """A name that is new as an annotator's may have been shown before, in the name of a file."""

    def __init__(self, registry: Registry, pseudonyms: Pseudonyms) -> None:
        self._registry, self._pseudonyms = registry, pseudonyms
        self._known = set(pseudonyms.annotators)
        self._shown = [key for key, source in registry.sources.items() if source.is_listed]

    def note(self) -> None:
        """Asks for the history of runs to be cleared, if that has happened since this was made."""
        state = self._registry.state
        if names := _names_of(self._pseudonyms, self._pseudonyms.annotators - self._known):
            paths = (*short_paths(self._registry, self._shown), *state.dropped_paths)
            state.history_is_stale |= any(names.in_name(path) != path for path in paths)


def drop_unused_names(registry: Registry, pseudonyms: Pseudonyms, raw: Mapping[str, pl.LazyFrame]) -> None:
    """A name stays while another source has it, also in its path or its notes, where it must stay hidden."""
    unused = pseudonyms.people.keys() - {
        alias for source in registry.sources.values() for alias in source.people
    }
    if names := _names_of(pseudonyms, unused & pseudonyms.annotators):
        listed = [key for key, source in registry.sources.items() if source.is_listed]
        paths = map(names.in_name, short_paths(registry, listed))
        for hidden in (*paths, *map(names.in_text, suspect_values(raw, names))):
            unused -= set(re.findall(PSEUDONYM, hidden))
    for alias in unused:
        del pseudonyms.people[alias]
    pseudonyms.annotators -= unused
    registry.state.has_unused_names = False


def _names_of(pseudonyms: Pseudonyms, aliases: Collection[str]) -> KnownNames:
    return KnownNames({alias: pseudonyms.people[alias] for alias in aliases})
