"""Which paths a home reads, and what it knows of each file."""

import os
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import scirev
from resources.home import Home
from resources.sources.discovery import Search
from resources.sources.kinds.base import Input
from resources.sources.sightings import Sightings
from resources.sources.source_list import Adviser, Columns, Source, SourceList, location_id
from resources.storage.json_files import read_json, write_json
from scirev.errors import ScirevError
from scirev.ingest.readers.hints import Hints
from scirev.text import digest, spelt, unspelt
from scirev.versions.selection import Selection
from scirev.warehouse.connection import is_published

Option = TypeVar("Option")

SAMPLE = Path(scirev.__file__).resolve().parent / "sample" / "data"


class Registry:
    """Files are known by location: a path that stays right when the home or the installation moves."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self._file = home.sources
        self.state = read_json(self._file, SourceList) if self._file.exists() else SourceList()
        self._anchors = {"{inbox}": home.inbox, "{sample}": SAMPLE}
        self.sources = self.state.sources
        # The files that the last search passed over unopened.
        self.passed_over: set[Path] = set()

    def save(self) -> None:
        if not self._file.exists() and self.home.warehouse.exists() and is_published(self.home.warehouse):
            raise ScirevError(
                f"{self._file} is missing, so a run would drop the rows that {self.home.warehouse.name} has. "
                "Restore it, or move the warehouse away and load its sources again."
            )
        write_json(self._file, self.state)

    @cached_property
    def sightings(self) -> Sightings:
        return Sightings(self.home)

    @property
    def selection(self) -> Selection:
        """The rules behind the table `selection`."""
        return self.state.selection

    @selection.setter
    def selection(self, selection: Selection) -> None:
        self.state.selection = selection

    @property
    def adviser(self) -> Adviser | None:
        return self.state.adviser

    @adviser.setter
    def adviser(self, adviser: Adviser) -> None:
        self.state.adviser = adviser

    def location(self, path: Path) -> str:
        # A link to a file keeps its own name, since that can name the dataset.
        path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        for anchor, folder in self._anchors.items():
            if path.is_relative_to(folder := folder.resolve()):
                return spelt(anchor / path.relative_to(folder))
        return spelt(path)

    def path(self, location: str) -> Path:
        anchor, _, rest = unspelt(location).partition(os.sep)
        return self._anchors[anchor] / rest if anchor in self._anchors else Path(unspelt(location))

    def source(self, key: str) -> Source:
        return self.sources.setdefault(key, Source(location_id(key)))

    def locations_of(self, key: str) -> list[str]:
        """Those of the files or folders that a source is made from. It is listed under the last."""
        return self.sources[key].made_from or [key]

    def within(self, location: str, locations: Iterable[str]) -> list[str]:
        inside = location.rstrip(os.sep) + os.sep
        return [other for other in locations if other == location or other.startswith(inside)]

    def remember(self, path: Path, dataset: str | None = None, columns: Columns | None = None) -> None:
        """`dataset` and `columns` hold for all at or under `path`, until others are given."""
        location = self.location(path)
        if location not in self.state.remembered:
            self.state.remembered.append(location)
        _overrule(self.state.datasets, self.within(location, self.state.datasets), location, dataset)
        _overrule(self.state.columns, self.within(location, self.state.columns), location, columns)
        if self.state.forgotten:
            found = self._search().find(self._roots())
            for key in self._drawing_on(path, {key: input_.locations for key, input_ in found.items()}):
                self.state.forgotten.pop(location_id(key), None)

    def hints(self, location: str, is_named: bool = True) -> Hints:
        if not (self.state.datasets or self.state.columns):
            return Hints(is_named=is_named)
        nearest_first = (location, *map(str, Path(location).parents))
        columns = (self.state.columns[place] for place in nearest_first if place in self.state.columns)
        datasets = (self.state.datasets[place] for place in nearest_first if place in self.state.datasets)
        return Hints(next(columns, ()), next(datasets, None), is_named)

    def forget(self, path: Path) -> list[str]:
        """Drops the sources at or under `path`, and returns their keys. No file is touched."""
        places = self._places(path)
        folders = [folder for place in places for folder in self.within(place, self.state.remembered)]
        sources = self._drawing_on(path, {key: self.locations_of(key) for key in self.sources})
        if not folders and not sources:
            raise ScirevError(f"{path} is not a source of {self.home.root}. The table `sources` lists them.")
        self.drop_paths(folders)
        for forgotten in sources:
            del self.sources[forgotten]
        still_found = self.inputs()
        for forgotten in sources:
            if forgotten in still_found:
                self.state.forgotten[location_id(forgotten)] = _size_and_time(still_found[forgotten])
        self.state.has_unused_names = self.state.history_is_stale = True
        return sources

    def drop_paths(self, locations: Collection[str]) -> None:
        """They are no longer searched."""
        self.state.remembered = [kept for kept in self.state.remembered if kept not in locations]
        for location in locations:
            self.state.datasets.pop(location, None)
            self.state.columns.pop(location, None)

    def inputs(self, only_inbox: bool = False) -> dict[str, Input]:
        """The inputs that are there now, by key."""
        search = self._search()
        found = search.find(self._roots(only_inbox))
        for key in self.within("{inbox}", self.sources) if only_inbox else self.sources:
            # A table that was loaded stays an input, whatever its folder comes to look like.
            if key not in found and self.sources[key].is_table and (path := self.path(key)).is_file():
                found[key] = search.input_at(key, path)
                search.passed_over.discard(path)
        self.passed_over = search.passed_over
        return {key: found[key] for key in sorted(found) if not self._is_forgotten(key, found[key])}

    def _search(self) -> Search:
        home = self.home
        return Search(
            lambda path: home.is_own(path) or path == home.inbox,
            home.inbox,
            self.sightings.kind_of,
            was_paper=self.sources.__contains__,
        )

    def _roots(self, only_inbox: bool = False) -> dict[str, Path]:
        return {root: self.path(root) for root in ("{inbox}", *(() if only_inbox else self.state.remembered))}

    def _is_forgotten(self, key: str, input_: Input) -> bool:
        size_and_time = self.state.forgotten.get(location_id(key)) if self.state.forgotten else None
        return size_and_time is not None and size_and_time == _size_and_time(input_)

    def _drawing_on(self, path: Path, made_from: Mapping[str, Iterable[str]]) -> list[str]:
        """The keys of the sources that are made from something at or under `path`, or are shown as it."""
        places = self._places(path) if made_from else set()
        return sorted(
            key
            for key, locations in made_from.items()
            if key in places or any(self.within(place, locations) for place in places)
        )

    def _places(self, path: Path) -> set[str]:
        """The locations that a path can have: a link inside a folder that is read is not resolved."""
        given = path.absolute()
        beneath = (
            str(Path(self.location(above), spelt(given.relative_to(above)))) for above in given.parents
        )
        return {self.location(path), *beneath}


def _overrule(options: dict[str, Option], inside: list[str], location: str, given: Option | None) -> None:
    if given is not None:
        for place in inside:
            del options[place]
        options[location] = given


def _size_and_time(found: Input) -> str:
    statuses = (file.stat() for file in found.files)
    return digest(*(b"%d %d" % (status.st_size, status.st_mtime_ns) for status in statuses))
