"""What a run guessed and passed over. It is for the terminal alone, since it has the files' real names."""

from collections.abc import Collection, Iterator

from resources.sources.registry import Registry
from scirev.documents.latex.folders import is_table_or_archive
from scirev.text import spelt

_SHOWN_FILES = 50
_SHOWN_PASSED_OVER = 10


def guesses(registry: Registry, locations: Collection[str]) -> Iterator[str]:
    sources = {place: registry.sources[place] for place in sorted(locations)}
    yield from dict.fromkeys(note for source in sources.values() for note in source.placement_notes)
    guessed = {place: source for place, source in sources.items() if source.guesses and source.sha256}
    for place in list(guessed)[:_SHOWN_FILES]:
        yield from (f"{registry.path(place)}: {guess}" for guess in guessed[place].guesses)
    if len(guessed) > _SHOWN_FILES:
        yield f"{registry.home.sources} has the guesses about {len(guessed) - _SHOWN_FILES:,} more files."


def passed_over(registry: Registry, locations: Collection[str]) -> list[str]:
    """A count, and by name those that somebody could have expected to load."""
    opened = {
        place: source for place, source in sorted(registry.sources.items()) if source.status == "passed_over"
    }
    unopened = registry.state.passed_over
    if not (n_files := len(opened) + unopened.n_files):
        return []
    tables = [
        f"{spelt(registry.path(place))}: {source.problem}"
        for place, source in opened.items()
        if place in locations and is_table_or_archive(place)
    ]
    tables += [f"{path}: it belongs to a paper, to figures or to an export" for path in unopened.tables]
    more = [f"and {len(tables) - _SHOWN_PASSED_OVER:,} more"] if len(tables) > _SHOWN_PASSED_OVER else []
    files = "1 file that is no input" if n_files == 1 else f"{n_files:,} files that are no inputs"
    return [
        f"Passed over {files}, such as scripts, figures and notes. To load one, give its own path.",
        *tables[:_SHOWN_PASSED_OVER],
        *more,
    ]
