"""Columns that several relations share. A column of a single relation is defined with that relation."""

from scirev.schema.model import Column

SOURCE_ID = Column("source_id", "VARCHAR", "The input file that the row comes from.", required=True)
RECORD = Column("record", "BIGINT", "The record's number in its file, from 1.", required=True, minimum=1)
LINE = Column(
    "line",
    "BIGINT",
    "The line on which the record starts, from 1; in a Parquet file, the row number.",
    required=True,
    minimum=1,
)

DATASET = Column(
    "dataset", "VARCHAR", "The corpus, or the name of your own files that belong together.", required=True
)
REVISION_ID = Column("revision_id", "VARCHAR", "Identifies a revision within its dataset.", required=True)
PAPER_ID = Column(
    "paper_id", "VARCHAR", "The paper, if known. ParaRev names only versions, so there it is the earlier one."
)
TEXT_BEFORE = Column(
    "text_before", "VARCHAR", "The earlier text, as read. NULL if none of it was seen.", is_prose=True
)
TEXT_AFTER = Column(
    "text_after", "VARCHAR", "The later text, as read. NULL if none of it was seen.", is_prose=True
)
IS_TRUNCATED = Column(
    "is_truncated", "BOOLEAN", "A preview cut one of the texts, so only its start is here.", required=True
)
VERSION_BEFORE = Column(
    "version_before", "VARCHAR", "The version of the paper that text_before is from, if known."
)
VERSION_AFTER = Column(
    "version_after", "VARCHAR", "The version of the paper that text_after is from, if known."
)

EDIT_KINDS = ("insertion", "deletion", "substitution")
EDIT_POSITION = Column("position", "BIGINT", "Place among the revision's edits, from 0.", True, minimum=0)
EDIT_SPAN = (
    Column("kind", "VARCHAR", "insertion, deletion or substitution.", required=True, allowed=EDIT_KINDS),
    Column("before_start", "BIGINT", "The first character in text_before, from 0.", True, minimum=0),
    Column(
        "before_end", "BIGINT", "The end in text_before, excluded; the start if inserted.", True, minimum=0
    ),
    Column("after_start", "BIGINT", "The first character in text_after, from 0.", True, minimum=0),
    Column("after_end", "BIGINT", "The end in text_after, excluded; the start if deleted.", True, minimum=0),
)

SOURCE_FILE = Column("source_file", "VARCHAR", "The corpus's name for the LaTeX file, if known.")
PARAGRAPH_ID = Column(
    "paragraph_id", "VARCHAR", "Identifies the final paragraph, which candidates can share.", required=True
)
CANDIDATE_INDEX = Column(
    "candidate_index", "BIGINT", "Place among the paragraph's candidates, from 0.", required=True, minimum=0
)
PUBLISHED_AGREEMENT = Column(
    "published_agreement",
    "DOUBLE",
    "The corpus's own figure for the paragraph, from 0 to 100. It counts one extra slot on which everyone "
    "agrees, so it overstates agreement.",
    minimum=0,
    maximum=100,
)
VOTES_ARE_CUT = Column(
    "votes_are_cut", "BOOLEAN", "A preview cut the list of votes, so some may be missing.", required=True
)

QUESTION = Column("question", "VARCHAR", "What the annotators were asked.", required=True)
ITEM_ID = Column("item_id", "VARCHAR", "What was labelled; the revision_id of a revision.", required=True)
ANNOTATOR = Column(
    "annotator", "VARCHAR", "The annotator's code or pseudonym. NULL if the source does not show it."
)
