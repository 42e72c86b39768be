"""Writes a Label Studio project to a folder."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import duckdb
import msgspec

from resources.home import Home
from scirev.agreement.labelling.campaigns import CAMPAIGNS, Selection
from scirev.agreement.labelling.config import labelling_config
from scirev.agreement.labelling.tasks import tasks
from scirev.api.connecting import connect
from scirev.errors import ScirevError
from scirev.files.replacing import put_in_place, staging_folder
from scirev.parallel.batching import batched
from scirev.sql.condition import condition

# Label Studio imports at most 250,000 tasks or 50 MB from one file.
MAX_TASKS = 250_000
MAX_BYTES = 45_000_000
_TASK_FILE = re.compile(r"tasks(-\d+)?\.json")


def export_project(
    home: Home,
    campaign_name: str,
    folder: Path,
    dataset: str | None = None,
    question: str | None = None,
    where: str | None = None,
    limit: int | None = None,
) -> tuple[list[Path], int]:
    """Replaces the folder's project once the new one is whole. Returns the files and the number of tasks."""
    with connect(home.root) as database:
        # So that --where reaches no file.
        database.execute("SET enable_external_access = false")
        selection = Selection(dataset, question, where and condition(database, where))
        try:
            campaign = CAMPAIGNS[campaign_name](database, selection)
            return _write(folder, labelling_config(campaign), islice(tasks(database, campaign), limit))
        except duckdb.Error as error:
            raise ScirevError(f"The selection is not valid: {error}") from error


def _write(folder: Path, config: str, chosen_tasks: Iterable[object]) -> tuple[list[Path], int]:
    # The folder can hold other files too, so it is not replaced as a whole.
    with staging_folder(folder / "tasks") as staging:
        names, n_tasks = ["config.xml"], 0
        (staging / names[0]).write_text(config, encoding="utf-8")
        batches = batched(map(msgspec.json.encode, chosen_tasks), len, MAX_TASKS, MAX_BYTES)
        for number, batch in enumerate(batches, start=1):
            names.append("tasks.json" if number == 1 else f"tasks-{number}.json")
            (staging / names[-1]).write_bytes(b"[\n" + b",\n".join(batch) + b"\n]\n")
            n_tasks += len(batch)
        if not n_tasks:
            raise ScirevError("No item fits the selection, so nothing was written.")
        for stale in [path for path in folder.iterdir() if _TASK_FILE.fullmatch(path.name)]:
            stale.unlink()
        for name in names:
            put_in_place(staging / name, folder / name)
    return [folder / name for name in names], n_tasks
