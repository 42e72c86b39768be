"""What takes opening an input to learn, kept for as long as its fingerprint stays the same."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import msgspec

from resources.home import Home
from resources.sources.kinds import kind_of, source_kinds
from resources.sources.kinds.base import Input, SourceKind
from resources.sources.source_list import location_id
from resources.storage.fingerprints import fingerprint
from resources.storage.json_files import read_note, write_json
from scirev.parallel.workers import usable_cores

# Threads only slow down the hashing of less.
_LARGE_BYTES = 2**20


class Sighting(msgspec.Struct, array_like=True):
    kind: str
    fingerprint: str
    size: int
    # None if it could not be read.
    sha256: str | None = None


class _Note(msgspec.Struct):
    # Other code may take a file for another kind.
    code_versions: dict[str, str] = {}
    # By `location_id`, since a file's name can hold a person's.
    inputs: dict[str, Sighting] = {}


class Sightings:
    def __init__(self, home: Home) -> None:
        self._file = home.layers / "sightings.json"
        self._note = read_note(self._file, _Note) or _Note()
        self._kinds = {kind.name: kind for kind in source_kinds()}
        self._code_versions = {name: kind.code_version for name, kind in self._kinds.items()}

    def kind_of(self, location: str, path: Path) -> SourceKind:
        if self._note.code_versions == self._code_versions and (
            seen := self._unchanged(location, fingerprint(path))
        ):
            return self._kinds[seen.kind]
        return kind_of(path)

    def update(self, inputs: Mapping[str, Input]) -> dict[str, Sighting]:
        """Hashes the inputs that are new or were touched, and forgets those that are not among `inputs`."""
        sightings = {}
        for key, input_ in inputs.items():
            now = fingerprint(*input_.files)
            if seen := self._unchanged(key, now):
                sightings[key] = Sighting(input_.kind.name, now, seen.size, seen.sha256)
            else:
                sightings[key] = Sighting(input_.kind.name, now, sum(map(_size, input_.files)))

        def add_sha256(key: str) -> None:
            # Reading the input says what is wrong with it.
            with suppress(OSError):
                sightings[key].sha256 = sha256(inputs[key].files)

        unhashed = {key: sighting.size for key, sighting in sightings.items() if not sighting.sha256}
        with ThreadPoolExecutor(usable_cores()) as threads:
            list(threads.map(add_sha256, (key for key, size in unhashed.items() if size > _LARGE_BYTES)))
        for key, size in unhashed.items():
            if size <= _LARGE_BYTES:
                add_sha256(key)

        note = _Note(self._code_versions, {location_id(key): seen for key, seen in sightings.items()})
        if note != self._note:
            write_json(self._file, note)
            self._note = note
        return sightings

    def _unchanged(self, key: str, now: str) -> Sighting | None:
        seen = self._note.inputs.get(location_id(key))
        return seen if seen and seen.sha256 and seen.fingerprint == now else None


def sha256(files: Sequence[Path]) -> str:
    """That of a single file, or of the names and sums of several."""
    sums = []
    for path in files:
        with path.open("rb") as file:
            sums.append(hashlib.file_digest(file, "sha256").hexdigest())
    if len(sums) == 1:
        return sums[0]
    folder = os.path.commonpath(files) if files else ""
    names = [os.path.relpath(path, folder) for path in files]
    return hashlib.sha256(ascii((names, sums)).encode()).hexdigest()


def _size(file: Path) -> int:
    with suppress(OSError):
        return file.stat().st_size
    return 0
