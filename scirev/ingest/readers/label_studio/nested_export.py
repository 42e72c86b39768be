"""The JSON export: one record per task, with its annotations inside."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from scirev.errors import BadRecord
from scirev.ingest.containers.cells import Scalar, as_id, as_text
from scirev.ingest.containers.record import Record
from scirev.ingest.readers.base import Origin, RecordReader, parse
from scirev.ingest.readers.label_studio.results import Result, labels_of
from scirev.ingest.readers.label_studio.tasks import Project, Submission, latest, task_rows
from scirev.schema.raw import Row, Task, Unscored


class _User(msgspec.Struct):
    id: Scalar = None
    email: str | None = None
    first_name: Scalar = None
    last_name: Scalar = None


class _Result(msgspec.Struct):
    # A relation between two regions has neither a name nor a value.
    from_name: str = "relation"
    type: str = ""
    value: Any = None
    item_index: int | None = None


class _Annotation(msgspec.Struct):
    id: Scalar = None
    completed_by: _User | Scalar = None
    result: list[_Result] | None = None
    created_at: str | None = None
    updated_at: Any = None
    was_cancelled: bool | None = None
    # Before version 1.0.
    skipped: bool | None = None


class _Task(msgspec.Struct):
    id: int | float | str
    data: dict[str, Any]
    annotations: list[_Annotation] = []
    # Before version 1.0.
    completions: list[_Annotation] = []
    drafts: list[Any] = []
    predictions: list[Any] = []
    project: Any = None
    created_at: Any = None
    updated_at: Any = None

    @property
    def task_id(self) -> str:
        return as_id(self.id) or ""


def _submissions(task: _Task) -> list[Submission]:
    return [
        Submission(
            as_id(annotation.id),
            _annotator(annotation.completed_by),
            annotation.created_at,
            is_skip=bool(annotation.was_cancelled or annotation.skipped),
            results=[
                Result(result.from_name, labels_of(result.value), result.type, result.item_index)
                for result in annotation.result or ()
            ],
        )
        for annotation in task.annotations + task.completions
    ]


def _annotator(user: _User | Scalar) -> str | None:
    # The address first, as in the flat exports, so that all forms name a person alike.
    return as_id(user.email) or as_id(user.id) if isinstance(user, _User) else as_id(user)


def _learn_names(task: _Task, origin: Origin) -> None:
    """A known name is hidden wherever else it turns up."""
    for annotation in task.annotations + task.completions:
        if isinstance(user := annotation.completed_by, _User):
            parts = filter(None, map(as_text, (user.first_name, user.last_name)))
            if name := " ".join(parts):
                origin.pseudonyms.of(name)


def _survey(records: Iterator[Record], _: Origin) -> Project:
    project = Project()
    for record in records:
        # The second pass quarantines it.
        with suppress(BadRecord):
            task = parse(record, _Task)[0]
            for submission in _submissions(task):
                project.note(task.task_id, submission)
    return project


def _convert(record: Record, origin: Origin) -> list[Row]:
    task, _ = parse(record, _Task)
    project: Project = origin.surveyed
    task_id = task.task_id
    _learn_names(task, origin)
    dated: list[_Task | _Annotation] = [task, *task.annotations, *task.completions]
    updated_at = latest(time for part in dated for time in (part.created_at, part.updated_at))
    project_id = as_id(task.project) if isinstance(task.project, Scalar) else None
    rows = task_rows(
        Task(task_id, None, project_id, updated_at), task.data, _submissions(task), project, origin
    )
    if (task_id, "task") not in project.converted:
        project.converted.add((task_id, "task"))
        unsubmitted = {"draft": task.drafts, "prediction": task.predictions}
        rows += (Unscored(kind, task_id, n=len(entries)) for kind, entries in unsubmitted.items() if entries)
    return rows


READER = RecordReader(
    name="label_studio",
    required_fields=(("id", "data", "annotations"), ("id", "data", "completions")),
    survey=_survey,
    convert=_convert,
    public_fields=frozenset(
        {"result", "from_name", "to_name", "type", "choices", "created_at", "updated_at"}
    ),
)
