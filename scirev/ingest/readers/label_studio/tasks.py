"""Which parts of a task are ratings, and of what."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec

from scirev.errors import BadRecord
from scirev.ingest.containers.cells import as_text
from scirev.ingest.containers.record import Fields
from scirev.ingest.readers.base import Origin
from scirev.ingest.readers.label_studio.results import Result
from scirev.ingest.readers.pairs import paper_in
from scirev.ingest.readers.ratings import checked_labels
from scirev.ingest.readers.ratings.shown import shown_digest
from scirev.ingest.readers.vocabulary import SHOWN_TEXTS, named
from scirev.schema import task_keys
from scirev.schema.raw import Annotation, Revision, Row, Task, Unscored

_REPEATED = re.compile(r"(.+)_(\d{1,6})")


class Submission(NamedTuple):
    """What Label Studio calls an annotation: one person's work on one task."""

    id: str | None
    annotator: str | None
    created_at: str | None
    is_skip: bool
    results: list[Result]

    @property
    def recency(self) -> tuple[str, int, str]:
        # Not updated_at, which also moves when a reviewer touches the annotation.
        return self.created_at or "", len(self.id or ""), self.id or ""

    @property
    def is_empty(self) -> bool:
        return all(result.labels == [] for result in self.results)


@dataclass
class Project:
    """What is known from the whole file, and what has been converted so far."""

    latest: dict[tuple[str, str | None], tuple[str, int, str]] = field(default_factory=dict)
    controls: set[str] = field(default_factory=set)
    converted: set[tuple[str, str]] = field(default_factory=set)

    def note(self, task_id: str, submission: Submission) -> None:
        self.controls.update(result.control for result in submission.results)
        if not submission.is_skip and not submission.is_empty:
            person = (task_id, submission.annotator)
            self.latest[person] = max(self.latest.get(person, submission.recency), submission.recency)


def latest(times: Iterable[object]) -> str | None:
    """Label Studio writes all its times in ISO 8601 and UTC, so they sort as text."""
    return max((time for time in times if isinstance(time, str) and time), default=None)


def task_rows(
    task: Task, data: Fields, submissions: list[Submission], project: Project, origin: Origin
) -> list[Row]:
    task_id = task.task_id
    # scirev's own tasks show revisions that the warehouse already has.
    is_ours = task_keys.ITEM_ID in data
    shown = {key: value for key, value in data.items() if not is_ours or key in task_keys.ADDRESS}
    rows: list[Row] = [
        task._replace(data=msgspec.json.encode(origin.pseudonyms.within(shown), enc_hook=str).decode())
    ]
    if not is_ours and isinstance(data.get("before"), str) and isinstance(data.get("after"), str):
        rows.append(Revision(task_id, data["before"], data["after"], paper_in(data)))

    converted = set()
    for submission in submissions:
        identity = (task_id, submission.id or "")
        if submission.id and (identity in project.converted or identity in converted):
            rows.append(Unscored("repeat", task_id, submission.id))
        elif submission.is_skip or submission.is_empty:
            rows.append(Unscored("skip" if submission.is_skip else "empty", task_id, submission.id))
        elif submission.annotator is None:
            raise BadRecord("an annotation does not say who made it")
        elif submission.recency < project.latest.get((task_id, submission.annotator), submission.recency):
            rows.append(Unscored("replaced", task_id, submission.id))
        else:
            rows += _ratings(
                task_id, data, submission, project, origin, origin.pseudonyms.of(submission.annotator)
            )
        converted.add(identity)
    project.converted |= converted
    return rows


def _ratings(
    task_id: str, data: Fields, submission: Submission, project: Project, origin: Origin, annotator: str
) -> Iterator[Row]:
    unscored = Counter(
        (result.control, result.kind) for result in submission.results if result.labels is None
    )
    for (control, kind), count in unscored.items():
        yield Unscored("control", task_id, submission.id, f"{control} ({kind})" if kind else control, count)

    answers: dict[tuple[str, str], list[str]] = defaultdict(list)
    for result in submission.results:
        if result.labels:
            answers[_question_and_item(result, task_id, data, project)] += result.labels

    dataset, instruction = None, None
    if task_keys.ITEM_ID in data:
        dataset, question, item_id = (as_text(data.get(key)) for key in task_keys.ADDRESS)
        if not (dataset and question and item_id):
            raise BadRecord(f"a task from scirev lacks one of {', '.join(task_keys.ADDRESS)}")
        instruction = " ".join(answers.pop((task_keys.INSTRUCTION, task_id), [])) or None
        # Controls that somebody added to the project are further questions on the same item.
        answers = {
            (question if name == task_keys.ANSWER else name, item_id): given
            for (name, _), given in answers.items()
        }
    for (question, item_id), given in answers.items():
        labels = checked_labels(dataset or origin.dataset, question, given)
        yield Annotation(
            question,
            item_id,
            annotator,
            annotator,
            labels,
            instruction,
            False,
            submission.created_at,
            dataset,
            None if dataset else paper_in(data),
            submission.id,
            None if dataset else _shown_digest(data),
        )


def _shown_digest(data: Fields) -> str | None:
    if "before" in data and "after" in data:
        return None
    texts = (data[key] for key in named(tuple(data), SHOWN_TEXTS))
    return next((shown_digest(text) for text in texts if isinstance(text, str) and text.strip()), None)


def _question_and_item(result: Result, task_id: str, data: Fields, project: Project) -> tuple[str, str]:
    """A Repeater asks one question of each element of a list: `verdict_1` is `verdict` on item `<task>:1`."""
    if result.item_index is not None:
        return result.control, f"{task_id}:{result.item_index}"
    if numbered := _REPEATED.fullmatch(result.control):
        name, index = numbered[1], int(numbered[2])
        # Controls that are merely numbered start at 1.
        if f"{name}_0" in project.controls and _has_list_longer_than(data, index):
            return name, f"{task_id}:{index}"
    return result.control, task_id


def _has_list_longer_than(value: Any, index: int) -> bool:
    if isinstance(value, dict):
        return any(_has_list_longer_than(inner, index) for inner in value.values())
    return isinstance(value, list) and len(value) > index
