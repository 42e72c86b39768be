"""A folder of Parquet files that are written once. Each name holds a checksum, so damage shows."""

import io
import uuid
import zlib
from collections.abc import Collection, Sequence
from pathlib import Path

import polars as pl

from resources.storage.fingerprints import fingerprint
from resources.storage.json_files import read_note, write_json


class Shards:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # The files whose checksums held, as they were then. Only the others need reading.
        self._verified = folder.with_suffix(".verified.json")

    def write(self, rows: pl.DataFrame, prefix: str) -> str:
        """Safe from several processes. Returns the file's name."""
        rows.write_parquet(content := io.BytesIO(), compression="lz4", statistics=False)
        name = f"{prefix}.{uuid.uuid4().hex[:12]}.{zlib.crc32(content.getbuffer()):08x}.parquet"
        (self.folder / name).write_bytes(content.getbuffer())
        return name

    def sound(self) -> set[str]:
        """The names of the files that are whole."""
        verified = read_note(self._verified, dict[str, str]) or {}
        found = {path.name: fingerprint(path) for path in self.folder.glob("*.parquet")}
        sound = {
            name: now for name, now in found.items() if verified.get(name) == now or self._is_whole(name)
        }
        if sound != verified:
            write_json(self._verified, sound)
        return set(sound)

    def keep_only(self, names: Collection[str]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        for path in self.folder.iterdir():
            if path.name not in names:
                path.unlink()

    def read(self, name: str) -> pl.DataFrame:
        return pl.read_parquet((self.folder / name).read_bytes())

    def scan(self, names: Sequence[str], schema: pl.Schema) -> pl.LazyFrame:
        if not names:
            return pl.LazyFrame(schema=schema)
        paths = [self.folder / name for name in names]
        return pl.scan_parquet(
            paths, schema=schema, missing_columns="insert", glob=False, hive_partitioning=False
        )

    def _is_whole(self, name: str) -> bool:
        return name.endswith(f".{zlib.crc32((self.folder / name).read_bytes()):08x}.parquet")
