"""JSON-MIN, CSV and TSV: one record per annotation, with the task's data and the answers side by side.

Nothing marks which is which, so the whole file is searched for evidence.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import jiter

from scirev.errors import BadRecord
from scirev.ingest.containers.cells import as_id, cell_text
from scirev.ingest.containers.record import Fields, Record, field_name
from scirev.ingest.readers.base import Origin, RecordReader
from scirev.ingest.readers.label_studio.guessing import likely_controls
from scirev.ingest.readers.label_studio.results import Result, is_result, labels_of
from scirev.ingest.readers.label_studio.tasks import Project, Submission, latest, task_rows
from scirev.ingest.readers.ratings.layout import quoted
from scirev.ingest.readers.roles import Roles
from scirev.schema import task_keys
from scirev.schema.raw import Row, Task, Unscored
from scirev.text import fold

_BOOKKEEPING = frozenset(
    {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement", "history"}
)
# CSV's name for data whose key is also a control's.
_MOVED_DATA = "_data_"
_SAMPLED_TASKS = 2000


@dataclass
class _Columns:
    project: Project = field(default_factory=Project)
    controls: set[str] = field(default_factory=set)
    in_doubt: list[str] = field(default_factory=list)
    ignored: set[str] = field(default_factory=set)
    reported: set[str] = field(default_factory=set)


def _split(record: Record) -> tuple[dict[str, str | None], Fields]:
    """Label Studio's own fields, and the other cells that are not empty."""
    own, cells = dict.fromkeys(_BOOKKEEPING), {}
    for key, value in record.fields.items():
        if field_name(key) in _BOOKKEEPING:
            own[field_name(key)] = as_id(cell_text(value))
        elif value not in (None, "") and value == value:
            cells[key] = _decoded(value) if record.header else value
    return own, cells


def _decoded(cell: Any) -> Any:
    if isinstance(cell, str) and cell.startswith(("[", "{")):
        with suppress(ValueError):
            return jiter.from_json(cell.encode())
    return cell


def _survey(records: Iterator[Record], origin: Origin) -> _Columns:
    controls: set[str] = set()
    data: set[str] = set()
    names: dict[str, None] = {}
    # Each column that has cells, with those of the first tasks.
    filled: dict[str, list[str]] = defaultdict(list)
    first_of_task: dict[str, dict[str, int]] = {}
    submissions = []
    for record in records:
        own, cells = _split(record)
        if own["id"] is None:
            continue
        names.update(dict.fromkeys(record.fields))
        for key, value in cells.items():
            if len(filled[key]) < _SAMPLED_TASKS and own["id"] not in first_of_task:
                filled[key].append(str(value))
        controls |= _evident_controls(record, cells)
        data |= _evident_data(record, cells, is_annotated=own["annotation_id"] is not None)
        # A task's data is the same on all of its rows, but for what an editor does to spaces.
        hashes = {key: hash(fold(str(value))) for key, value in cells.items()}
        first = first_of_task.setdefault(own["id"], hashes)
        controls.update(key for key in first.keys() | hashes.keys() if first.get(key) != hashes.get(key))
        submissions.append((own["id"], _submission(own, []), tuple(cells)))

    # A Repeater's controls come as a family.
    families = {key.rpartition("_")[0] for key in controls if key.rpartition("_")[2].isdigit()}
    controls.update(
        key for key in filled if key.rpartition("_")[2].isdigit() and key.rpartition("_")[0] in families
    )
    given = Roles(names, origin.hints).given
    ignored = set(given["ignore"])
    controls = controls.union(given["label"]) - ignored
    in_doubt = {key: values for key, values in filled.items() if key not in controls | data | ignored}
    if not given["label"]:
        controls.update(_guessed(in_doubt, bool(controls), len(submissions) > len(first_of_task), origin))
    columns = _Columns(
        controls=controls, in_doubt=[key for key in in_doubt if key not in controls], ignored=ignored
    )
    for task_id, submission, keys in submissions:
        answered = [Result(key, None) for key in keys if key in controls]
        columns.project.note(task_id, submission._replace(results=answered))
    return columns


def _guessed(
    in_doubt: dict[str, list[str]], has_controls: bool, has_overlap: bool, origin: Origin
) -> list[str]:
    guessed = likely_controls(in_doubt, has_controls, has_overlap)
    if guessed:
        origin.say(
            f"Took {quoted(guessed)} for answers and not for the tasks' data, though nobody differs "
            "there. To decide, give --columns label=COLUMN or ignore=COLUMN."
        )
    elif in_doubt and not has_controls:
        origin.say(f"Found no answers among {quoted(list(in_doubt))}. Name them with --columns label=COLUMN.")
    return guessed


def _evident_controls(record: Record, cells: Fields) -> set[str]:
    controls = {key for key, value in cells.items() if is_result(value)}
    controls.update(key.removeprefix(_MOVED_DATA) for key in cells if key.startswith(_MOVED_DATA))
    if task_keys.ITEM_ID in cells:
        controls |= {task_keys.ANSWER, task_keys.INSTRUCTION}
    return controls.union(_around_id(record)[1])


def _evident_data(record: Record, cells: Fields, is_annotated: bool) -> set[str]:
    if not is_annotated or task_keys.ITEM_ID in cells:
        return set(cells)
    structured = (
        key for key, value in cells.items() if isinstance(value, list | dict) or key.startswith(_MOVED_DATA)
    )
    return {*structured, *_around_id(record)[0]}


def _around_id(record: Record) -> tuple[list[str], list[str]]:
    """JSON-MIN writes the data, `id`, the answers, `annotator`. If `id` is first, it was part of the data."""
    order = list(record.fields)
    if record.header or "id" not in order[1:] or "annotator" not in order[order.index("id") :]:
        return [], []
    return order[: order.index("id")], order[order.index("id") + 1 : order.index("annotator")]


def _submission(own: dict[str, str | None], results: list[Result]) -> Submission:
    return Submission(own["annotation_id"], own["annotator"], own["created_at"], False, results)


def _results(control: str, cell: Any) -> Iterator[Result]:
    """A single choice or text is bare. Anything else is the control's `value`, or a list of those."""
    for value in cell if isinstance(cell, list) else [cell]:
        yield Result(control, labels_of(value if isinstance(value, dict) else {"choices": value}))


def _convert(record: Record, origin: Origin) -> list[Row]:
    columns: _Columns = origin.surveyed
    own, cells = _split(record)
    if own["id"] is None:
        raise BadRecord("`id` is empty")
    cells = {key: value for key, value in cells.items() if key not in columns.ignored}
    data = {
        key.removeprefix(_MOVED_DATA): value for key, value in cells.items() if key not in columns.controls
    }
    results: list[Result] = []
    for key in sorted(cells.keys() & columns.controls):
        # A choice such as "[1]" only looks like JSON.
        results += _results(key, cells[key] if is_result(cells[key]) else record.fields[key])
    submissions = [_submission(own, results)] if own["annotation_id"] or own["annotator"] else []
    task = Task(own["id"], None, updated_at=latest([own["created_at"], own["updated_at"]]))
    rows = task_rows(task, data, submissions, columns.project, origin)
    if submissions and not results and cells.keys() & columns.in_doubt:
        # Its answer may be in a column that is in doubt, so it cannot be called empty.
        rows = [row for row in rows if not (isinstance(row, Unscored) and row.kind == "empty")]

    advice = "never differs within a task, so it is taken for data; if it is a control, export JSON"
    unsaid = [key for key in columns.in_doubt if key in cells and key not in columns.reported]
    rows += (Unscored("column", detail=f"{key}: {advice}") for key in unsaid)
    columns.reported.update(unsaid)
    return rows


READER = RecordReader(
    name="label_studio_flat",
    # The longer one wins over plain ratings where a project's own keys are `item` and `label`.
    required_fields=(("id", "annotator", "annotation_id"), ("id", "annotator", "annotation_id", "lead_time")),
    takes_columns=True,
    survey=_survey,
    convert=_convert,
    public_fields=_BOOKKEEPING - {"annotator", "history"},
)
