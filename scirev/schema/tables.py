"""The normalised tables."""

from scirev.schema import columns as shared
from scirev.schema.mining import LICENCE, MINED_DETAILS
from scirev.schema.model import Column, Reference, Relation

LATEX_FORMAT, VERSIONS_FORMAT = "latex", "versions"

SOURCES = Relation(
    "sources",
    "One row per input: a file, a paper's folder, or the changes between two versions of a paper.",
    (
        shared.SOURCE_ID.here("Identifies the file; derived from its path."),
        Column(
            "path", "VARCHAR", "The file, from the folder that was given to `scirev run` on.", required=True
        ),
        Column("format", "VARCHAR", "The reader that recognised the records. NULL if none ever did."),
        Column(
            "container",
            "VARCHAR",
            "How the records are stored: jsonl, json, parquet, csv, excel, viewer or paper.",
        ),
        shared.DATASET.optional(),
        Column("sha256", "VARCHAR", "SHA-256 of the bytes from which the rows were loaded."),
        Column(
            "status",
            "VARCHAR",
            "loaded; missing if the file has gone; refused if it cannot be read as it is now. "
            "Rows that were loaded earlier stay in both cases.",
            required=True,
            allowed=("loaded", "missing", "refused"),
        ),
        Column("problem", "VARCHAR", "Why the file is missing or refused."),
        Column(
            "records_read",
            "BIGINT",
            "Records found: lines, rows, papers, or paragraphs that changed.",
            required=True,
            minimum=0,
        ),
        Column(
            "records_loaded",
            "BIGINT",
            "Records that gave rows, including those that another copy then superseded.",
            required=True,
            minimum=0,
        ),
        Column("records_quarantined", "BIGINT", "Records in quarantine.", required=True, minimum=0),
        Column(
            "precedence",
            "BIGINT",
            "Among equally whole copies of a record, the one from the lowest number is kept.",
            required=True,
            minimum=1,
        ),
    ),
    key=("source_id",),
)
_FROM_SOURCE = Reference(("source_id",), SOURCES)

QUARANTINE = Relation(
    "quarantine",
    "One row per record that was refused.",
    (
        shared.SOURCE_ID,
        shared.RECORD,
        shared.LINE,
        Column("reason", "VARCHAR", "Why the record was refused.", required=True),
        Column(
            "raw", "VARCHAR", "The record as read, with whatever could name a person replaced by [hidden]."
        ),
    ),
    key=("source_id", "record"),
    references=(_FROM_SOURCE,),
)

REVISIONS = Relation(
    "revisions",
    "One row per pair of an earlier and a later text.",
    (
        shared.DATASET,
        shared.REVISION_ID,
        shared.PAPER_ID,
        shared.TEXT_BEFORE,
        shared.TEXT_AFTER,
        shared.IS_TRUNCATED,
        Column("before_is_cut", "BOOLEAN", "Only the start of text_before was seen.", required=True),
        Column("after_is_cut", "BOOLEAN", "Only the start of text_after was seen.", required=True),
        shared.VERSION_BEFORE,
        shared.VERSION_AFTER,
        Column("n_sentences_before", "BIGINT", "Length of the earlier sentence list, with gaps.", minimum=0),
        Column("n_sentences_after", "BIGINT", "Length of the later sentence list, with gaps.", minimum=0),
        LICENCE,
        Column("extra", "JSON", "The record's further fields, as an object: extra->>'name'."),
        shared.SOURCE_ID,
        shared.LINE,
    ),
    key=("dataset", "revision_id"),
    references=(_FROM_SOURCE,),
)
_OF_REVISION = Reference(("dataset", "revision_id"), REVISIONS)

SENTENCE_PAIRS = Relation(
    "sentence_pairs",
    "One row per aligned sentence of a revision.",
    (
        shared.DATASET,
        shared.REVISION_ID,
        Column("position", "BIGINT", "Place in the alignment, from 0.", required=True, minimum=0),
        shared.TEXT_BEFORE.here("The earlier sentence. NULL for a gap: the later one was added."),
        shared.TEXT_AFTER.here("The later sentence. NULL for a gap: the earlier one was deleted."),
        shared.IS_TRUNCATED,
        shared.SOURCE_ID,
    ),
    key=("dataset", "revision_id", "position"),
    references=(_OF_REVISION, _FROM_SOURCE),
)

HUMAN_EDITS = Relation(
    "human_edits",
    "One row per edit that arXivEdits' annotators marked. They leave out moves and most changes of case, and "
    "the place of an empty side is inferred.",
    (
        shared.DATASET,
        shared.REVISION_ID,
        Column(
            "alternative", "BIGINT", "0, or 1 or 2 for another valid way to mark the pair.", True, minimum=0
        ),
        shared.EDIT_POSITION.here("Place among the alternative's edits, in the file's order, from 0."),
        *shared.EDIT_SPAN,
        Column("intention", "VARCHAR", "arXivEdits' own label, as spelt there. Most alternatives have none."),
        shared.SOURCE_ID,
    ),
    key=("dataset", "revision_id", "alternative", "position"),
    references=(_OF_REVISION, _FROM_SOURCE),
)

CANDIDATES = Relation(
    "candidates",
    "One row per revision that pairs a LaTeX comment with a final paragraph. See candidate_comments.",
    (
        shared.DATASET,
        shared.REVISION_ID,
        shared.SOURCE_FILE,
        shared.PARAGRAPH_ID,
        shared.CANDIDATE_INDEX,
        shared.PUBLISHED_AGREEMENT,
        shared.VOTES_ARE_CUT,
    ),
    key=("dataset", "revision_id"),
    references=(_OF_REVISION,),
)

MINED_PASSAGES = Relation(
    "mined_passages",
    "One row per mined candidate: where it was found, and how it reads. See candidate_comments.",
    (shared.DATASET, shared.REVISION_ID, *MINED_DETAILS),
    key=("dataset", "revision_id"),
    references=(_OF_REVISION,),
)

PAPERS = Relation(
    "papers",
    "One row per paper that was mined. Those that were not are in quarantine, or refused in sources.",
    (
        shared.SOURCE_ID,
        shared.RECORD.here("The paper's number in its archive, from 1."),
        shared.PAPER_ID.here("The name of the paper's folder or archive, less its extensions."),
        Column("n_candidates", "BIGINT", "The candidates that it gave.", required=True, minimum=0),
        LICENCE,
    ),
    key=("source_id", "record"),
    references=(_FROM_SOURCE,),
)

DROPPED_PASSAGES = Relation(
    "dropped_passages",
    "One row per mined paper and reason for which hidden passages gave no candidate.",
    (
        *PAPERS.columns[:3],
        Column("reason", "VARCHAR", "Such as preamble, equation or no_match.", required=True),
        Column("n", "BIGINT", "How many passages.", required=True, minimum=1),
    ),
    key=(*PAPERS.key, "reason"),
    references=(Reference(PAPERS.key, PAPERS),),
)

UNPAIRED_PARAGRAPHS = Relation(
    "unpaired_paragraphs",
    "One row per paragraph that stands in only one of two versions of a paper.",
    (
        shared.SOURCE_ID,
        shared.RECORD,
        shared.PAPER_ID.here("The paper."),
        shared.VERSION_BEFORE.here("The earlier version."),
        shared.VERSION_AFTER.here("The later version."),
        Column("kind", "VARCHAR", "added or deleted.", required=True, allowed=("added", "deleted")),
        Column("text", "VARCHAR", "The paragraph.", required=True, is_prose=True),
        Column("places", "VARCHAR[]", "Where it stands, as file:first-last.", required=True),
    ),
    key=("source_id", "record"),
    references=(_FROM_SOURCE,),
)

ANNOTATIONS = Relation(
    "annotations",
    "One row per annotator, item and question.",
    (
        shared.DATASET,
        shared.QUESTION,
        shared.ITEM_ID,
        shared.ANNOTATOR,
        Column("labels", "VARCHAR[]", "The labels given, sorted.", required=True),
        Column("instruction", "VARCHAR", "The revision instruction that the annotator wrote, if any."),
        shared.IS_TRUNCATED.here("A preview cut the instruction or the annotator. Labels are always whole."),
        Column("annotated_at", "VARCHAR", "When, in ISO 8601, if the source says."),
        Column(
            "slot",
            "VARCHAR",
            "Tells an item's annotations apart: annot_1 or annot_2 in ParaRev, the annotation's id in "
            "EarlySciRev, elsewhere the annotator.",
            required=True,
        ),
        shared.SOURCE_ID,
        shared.LINE,
    ),
    key=("dataset", "question", "item_id", "slot"),
    references=(_FROM_SOURCE,),
)

RESPELLINGS = Relation(
    "respellings",
    "One row per label, question or id that is stored in another form than a file gives it.",
    (
        shared.DATASET,
        Column(
            "kind",
            "VARCHAR",
            "label or question, which differs from another only in case; id, which stands for several items; "
            "task, which shows a pair or another export's task.",
            required=True,
            allowed=("label", "question", "id", "task"),
        ),
        shared.QUESTION.here("The question of a label.").optional(),
        Column("given", "VARCHAR", "As the file has it.", required=True),
        Column("stored", "VARCHAR", "As the other tables have it.", required=True),
        Column("n", "BIGINT", "How often it was given so.", required=True, minimum=1),
    ),
)

TASK_ID = Column("task_id", "VARCHAR", "Label Studio's id of the task.", required=True)

TASKS = Relation(
    "tasks",
    "One row per Label Studio task. Its id is the item_id of its annotations, or the part before a colon.",
    (
        shared.DATASET,
        TASK_ID,
        Column("data", "JSON", "What the annotators were shown.", is_prose=True),
        shared.SOURCE_ID,
        shared.LINE,
    ),
    key=("dataset", "task_id"),
    references=(_FROM_SOURCE,),
)

UNSCORED = Relation(
    "unscored",
    "One row per part of a loaded record that gives no rating.",
    (
        shared.SOURCE_ID,
        shared.LINE,
        TASK_ID.optional(),
        Column("annotation_id", "VARCHAR", "Label Studio's id of the annotation."),
        Column(
            "kind",
            "VARCHAR",
            "skip, draft, prediction or empty; replaced, by a later annotation or export; repeat, "
            "of an annotation in the file; control, for spans, boxes and answers about them; column, for one "
            "that was not read as answers.",
            required=True,
            allowed=("skip", "draft", "prediction", "empty", "replaced", "repeat", "control", "column"),
        ),
        Column("detail", "VARCHAR", "Which control or column, and why."),
        Column("n", "BIGINT", "How many there are.", required=True, minimum=1),
    ),
    references=(_FROM_SOURCE,),
)

CONFLICTS = Relation(
    "conflicts",
    "One row per value on which a discarded copy of a record differs from the copy that was kept.",
    (
        shared.DATASET,
        Column("relation", "VARCHAR", "The table that holds the kept copy.", required=True),
        shared.ITEM_ID.here("The revision_id or item_id of the record."),
        Column("part", "VARCHAR", "The rest of the row's key: a sentence's position, or question and slot."),
        Column("field", "VARCHAR", "The column whose values differ.", required=True),
        Column("kept_value", "VARCHAR", "The value in the kept copy."),
        Column("other_value", "VARCHAR", "The value in the discarded copy."),
        Column("kept_source_id", "VARCHAR", "The file of the kept copy.", required=True),
        Column("kept_line", "BIGINT", "The line of the kept copy.", required=True),
        Column("other_source_id", "VARCHAR", "The file of the discarded copy.", required=True),
        Column("other_line", "BIGINT", "The line of the discarded copy.", required=True),
    ),
    references=(Reference(("kept_source_id",), SOURCES), Reference(("other_source_id",), SOURCES)),
)

CORE_TABLES = (
    SOURCES,
    QUARANTINE,
    REVISIONS,
    SENTENCE_PAIRS,
    HUMAN_EDITS,
    CANDIDATES,
    MINED_PASSAGES,
    PAPERS,
    DROPPED_PASSAGES,
    UNPAIRED_PARAGRAPHS,
    ANNOTATIONS,
    RESPELLINGS,
    TASKS,
    UNSCORED,
    CONFLICTS,
)

PUBLICATION = Relation(
    "publication",
    "One row, on the run that wrote this file.",
    (
        Column("format_version", "BIGINT", "The version of the stored format."),
        Column("scirev_version", "VARCHAR", "The release that wrote the file."),
        Column("published_at", "TIMESTAMP", "When, in UTC."),
        Column(
            "objects", "VARCHAR[]", "The tables, views and macros that each run replaces. Others are kept."
        ),
    ),
)

CHECKS = Relation(
    "checks",
    "One row per check of the run that wrote this file. A failed check that blocks leaves no new file.",
    (
        Column("relation", "VARCHAR", "The table or view that was checked."),
        Column("name", "VARCHAR", "The check."),
        Column("blocks", "BOOLEAN", "A failure stops publication. Otherwise it only warns."),
        Column("passed", "BOOLEAN", "No row fails the check."),
        Column("n_rows", "BIGINT", "Rows that were checked."),
        Column("verdict", "VARCHAR", "The outcome in words, with the first row that fails."),
    ),
    key=("relation", "name"),
)
