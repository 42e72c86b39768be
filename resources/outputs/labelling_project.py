"""Writes a Label Studio project to a folder."""

import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

import msgspec

from scirev.errors import ScirevError
from scirev.parallel.batching import batched

# Label Studio imports at most 250,000 tasks or 50 MB from one file.
MAX_TASKS = 250_000
MAX_BYTES = 45_000_000
_TASK_FILE = re.compile(r"tasks(-\d+)?\.json")


def write_project(folder: Path, config: str, tasks: Iterable[object]) -> tuple[list[Path], int]:
    """Replaces the folder's project once the new one is whole. Returns the files and the number of tasks."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder) as draft:
        names, n_tasks = ["config.xml"], 0
        Path(draft, names[0]).write_text(config, encoding="utf-8")
        parts = batched(map(msgspec.json.encode, tasks), len, MAX_TASKS, MAX_BYTES)
        for number, part in enumerate(parts, start=1):
            names.append("tasks.json" if number == 1 else f"tasks-{number}.json")
            Path(draft, names[-1]).write_bytes(b"[\n" + b",\n".join(part) + b"\n]\n")
            n_tasks += len(part)
        if not n_tasks:
            raise ScirevError("No item fits the selection, so nothing was written.")
        for stale in [path for path in folder.iterdir() if _TASK_FILE.fullmatch(path.name)]:
            stale.unlink()
        return [Path(draft, name).replace(folder / name) for name in names], n_tasks
