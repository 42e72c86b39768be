"""Tables that one step writes together as Parquet, and writes again only when its inputs change."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import polars as pl

from resources.home import Home
from resources.storage.code_version import release_version
from resources.storage.fingerprints import fingerprint
from resources.storage.json_files import read_note, write_json
from scirev.errors import ScirevError
from scirev.schema.model import Relation
from scirev.text import digest

Plans = Mapping[str, pl.LazyFrame]


class TableSet:
    def __init__(self, home: Home, name: str, relations: Iterable[Relation]) -> None:
        self.name, self.relations = name, tuple(relations)
        self._folder = home.layers / name
        self._note = self._folder / "made-from.json"
        self.paths: dict[str, Path] = {
            relation.name: self._folder / f"{relation.name}.parquet" for relation in self.relations
        }

    def fingerprint(self) -> str:
        """Changes with every write, and with damage to a file."""
        return digest(fingerprint(*self.paths.values()).encode(), release_version().encode())

    def is_made_from(self, inputs: str) -> bool:
        return read_note(self._note, list[str]) == [inputs, self.fingerprint()]

    def update(self, inputs: str, plan: Callable[[], Plans]) -> None:
        """`inputs` is a fingerprint of all that the plans depend on."""
        if self.is_made_from(inputs):
            return
        self._folder.mkdir(exist_ok=True)
        # All go first, so that a run that dies here cannot leave old tables among new ones.
        for path in self._folder.iterdir():
            path.unlink()
        plans = plan()
        for relation in self.relations:
            # These are written anew for each new input, so speed counts for more than size.
            plans[relation.name].select(relation.column_names).sink_parquet(
                self.paths[relation.name], compression="uncompressed", statistics=False, row_group_size=20_480
            )
        write_json(self._note, [inputs, self.fingerprint()])

    def inputs(self) -> str | None:
        """What the tables were made from."""
        return next(iter(read_note(self._note, list[str]) or ()), None)

    def scan(self) -> dict[str, pl.LazyFrame]:
        if not self._note.exists() or not all(path.exists() for path in self.paths.values()):
            raise ScirevError(f"The {self.name} tables are not built yet. Materialise all assets.")
        return {
            name: pl.scan_parquet(path, glob=False, hive_partitioning=False)
            for name, path in self.paths.items()
        }
