"""The raw layer: rows as readers give them, with one row for every copy of a record.

A source that has gone lives on only as these rows, so they are a stored format: add columns, never
rename or retype one.
"""

from enum import IntEnum
from typing import NamedTuple

from scirev.schema import columns as shared
from scirev.schema.mining import LICENCE
from scirev.schema.model import Column, Relation
from scirev.schema.tables import (
    ANNOTATIONS,
    CANDIDATES,
    DROPPED_PASSAGES,
    HUMAN_EDITS,
    MINED_PASSAGES,
    PAPERS,
    QUARANTINE,
    REVISIONS,
    SENTENCE_PAIRS,
    TASKS,
    UNPAIRED_PARAGRAPHS,
    UNSCORED,
)


class IdOrigin(IntEnum):
    """Where a candidate's id comes from. Copies with the same texts take the id of the lowest."""

    PUBLISHED = 0
    NUMBERED = 1
    PAPER_AND_TEXT = 2
    TEXT = 3
    CUT_TEXT = 4


class Revision(NamedTuple):
    revision_id: str
    text_before: str | None
    text_after: str | None
    paper_id: str | None = None
    before_is_cut: bool = False
    after_is_cut: bool = False
    extra: str | None = None
    version_before: str | None = None
    version_after: str | None = None
    n_sentences_before: int | None = None
    n_sentences_after: int | None = None
    # The rest is for candidate comments.
    source_file: str | None = None
    paragraph_id: str | None = None
    candidate_index: int | None = None
    n_candidates: int | None = None
    published_agreement: float | None = None
    votes_are_cut: bool | None = None
    id_origin: int | None = None
    text_digest: str | None = None
    opening_digest: str | None = None


class SentencePair(NamedTuple):
    revision_id: str
    position: int
    text_before: str | None
    text_after: str | None
    is_truncated: bool


class HumanEdit(NamedTuple):
    revision_id: str
    alternative: int
    position: int
    kind: str
    before_start: int
    before_end: int
    after_start: int
    after_end: int
    intention: str | None


class MinedPassage(NamedTuple):
    revision_id: str
    kind: str
    comment_line_start: int
    comment_line_end: int
    paragraph_file: str
    paragraph_line_start: int
    paragraph_line_end: int
    comment_plain: str
    paragraph_plain: str
    is_unchanged: bool
    is_outside_graph: bool


class Paper(NamedTuple):
    paper_id: str
    n_candidates: int


class DroppedPassages(NamedTuple):
    paper_id: str
    reason: str
    n: int


class UnpairedParagraph(NamedTuple):
    paper_id: str | None
    version_before: str | None
    version_after: str | None
    kind: str
    text: str | None
    places: list[str]


class Licence(NamedTuple):
    paper_id: str
    licence: str | None
    updated_on: str | None
    latest_version: int | None = None


class Annotation(NamedTuple):
    question: str
    item_id: str
    # Conversion turns a name into its pseudonym.
    annotator: str | None
    # Tells the annotations of one item apart: the annotator, or a place such as `annot_1` in the record.
    slot: str
    labels: list[str]
    instruction: str | None = None
    is_truncated: bool = False
    annotated_at: str | None = None
    # Where the item belongs to another dataset than the file's own.
    item_dataset: str | None = None
    paper_id: str | None = None
    annotation_id: str | None = None
    shown_digest: str | None = None


class Task(NamedTuple):
    task_id: str
    data: str | None
    project: str | None = None
    updated_at: str | None = None


class Unscored(NamedTuple):
    kind: str
    task_id: str | None = None
    annotation_id: str | None = None
    detail: str | None = None
    n: int = 1


class Quarantined(NamedTuple):
    reason: str
    raw: str


Row = (
    Revision
    | SentencePair
    | HumanEdit
    | MinedPassage
    | Paper
    | DroppedPassages
    | UnpairedParagraph
    | Licence
    | Annotation
    | Task
    | Unscored
    | Quarantined
)

_MATCHING_COLUMNS = (
    Column("n_candidates", "BIGINT", "How many candidates the record lists, if that was seen."),
    Column("id_origin", "BIGINT", "Where revision_id comes from; 0 is the corpus itself."),
    Column("text_digest", "VARCHAR", "Equal for candidates whose whole texts are equal."),
    Column("opening_digest", "VARCHAR", "Equal for candidates whose paragraphs start alike."),
)
_ITEM_DATASET = Column("item_dataset", "VARCHAR", "The item's dataset, if that is not the file's own.")
_EXPORT_COLUMNS = (
    Column("project", "VARCHAR", "Label Studio's id of the project, if the export gives it."),
    Column("updated_at", "VARCHAR", "The latest time on the task or its annotations, in ISO 8601."),
)
_LICENCES = Relation(
    "licences",
    "",
    (
        shared.PAPER_ID,
        LICENCE,
        Column("updated_on", "VARCHAR", "When arXiv last changed the entry."),
        Column("latest_version", "BIGINT", "The version that has this licence, if the entry lists versions."),
    ),
)


def _raw(row_type: type[Row], table: Relation, *further: Column) -> Relation:
    known = {column.name: column for column in (*further, *table.columns)}
    origin = (shared.SOURCE_ID, shared.DATASET, shared.RECORD, shared.LINE)
    description = f"The rows of {table.name} as each file gives them, before copies are merged."
    return Relation(table.name, description, (*origin, *(known[name] for name in row_type._fields)))


RAW_TABLES: dict[type[Row], Relation] = {
    Revision: _raw(Revision, REVISIONS, *CANDIDATES.columns, *_MATCHING_COLUMNS),
    SentencePair: _raw(SentencePair, SENTENCE_PAIRS),
    HumanEdit: _raw(HumanEdit, HUMAN_EDITS),
    MinedPassage: _raw(MinedPassage, MINED_PASSAGES),
    Paper: _raw(Paper, PAPERS),
    DroppedPassages: _raw(DroppedPassages, DROPPED_PASSAGES),
    UnpairedParagraph: _raw(UnpairedParagraph, UNPAIRED_PARAGRAPHS),
    Licence: _raw(Licence, _LICENCES),
    Annotation: _raw(
        Annotation,
        ANNOTATIONS,
        _ITEM_DATASET,
        shared.PAPER_ID,
        Column("annotation_id", "VARCHAR", "Label Studio's id of the annotation."),
        Column("shown_digest", "VARCHAR", "Equal for ratings of the same shown text, if the file has it."),
    ),
    Task: _raw(Task, TASKS, *_EXPORT_COLUMNS),
    Unscored: _raw(Unscored, UNSCORED),
    Quarantined: _raw(Quarantined, QUARANTINE),
}
