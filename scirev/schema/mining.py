"""The columns that mining and the detector add to a candidate."""

from scirev.documents.latex.spans import Kind
from scirev.schema import columns as shared
from scirev.schema.model import Column, Relation

MINED_DATASET = "mined"

KIND = Column("kind", "VARCHAR", "How the comment was hidden.", required=True, allowed=tuple(map(str, Kind)))


def _line(name: str, meaning: str) -> Column:
    return Column(name, "BIGINT", meaning, required=True, minimum=1)


COMMENT_LINE_START = _line("comment_line_start", "The comment's first line in source_file, from 1.")
COMMENT_LINE_END = _line("comment_line_end", "The comment's last line.")
PARAGRAPH_FILE = Column(
    "paragraph_file", "VARCHAR", "The paragraph's file; not source_file if the text moved.", required=True
)
PARAGRAPH_LINE_START = _line("paragraph_line_start", "The paragraph's first line in paragraph_file, from 1.")
PARAGRAPH_LINE_END = _line("paragraph_line_end", "The paragraph's last line.")
COMMENT_PLAIN = Column(
    "comment_plain", "VARCHAR", "The comment without markup.", required=True, is_prose=True
)
PARAGRAPH_PLAIN = Column(
    "paragraph_plain", "VARCHAR", "The paragraph without markup.", required=True, is_prose=True
)
IS_UNCHANGED = Column(
    "is_unchanged", "BOOLEAN", "The comment stands in the paragraph exactly as it is.", required=True
)
IS_OUTSIDE_GRAPH = Column(
    "is_outside_graph",
    "BOOLEAN",
    "Neither the main file nor a supplement inputs source_file, so the PDF shows nothing of it.",
    required=True,
)

SIMILARITY = Column(
    "similarity",
    "DOUBLE",
    "The share of the comment's words that the paragraph keeps, in their order.",
    minimum=0,
    maximum=1,
)
SCORE = Column(
    "score",
    "DOUBLE",
    "The detector's probability that the paragraph revises the comment.",
    minimum=0,
    maximum=1,
)
IS_REVISION = Column("is_revision", "BOOLEAN", "The second opinion if there is one, else score ≥ 0.5.")
SECOND_OPINION = Column(
    "second_opinion", "BOOLEAN", "A language model's verdict. NULL if it was not asked or gave none."
)
LICENCE = Column(
    "licence",
    "VARCHAR",
    "The address of the licence, if arXiv's metadata has it for this version of the paper.",
)

# Where a mined candidate was found, and how it reads.
MINED_DETAILS = (
    KIND,
    COMMENT_LINE_START,
    COMMENT_LINE_END,
    PARAGRAPH_FILE,
    PARAGRAPH_LINE_START,
    PARAGRAPH_LINE_END,
    COMMENT_PLAIN,
    PARAGRAPH_PLAIN,
    IS_UNCHANGED,
    IS_OUTSIDE_GRAPH,
)

MINED_ROWS = Relation(
    "mined_rows",
    "One row per hidden passage and final paragraph, as the miner gives them.",
    (
        shared.REVISION_ID,
        shared.PAPER_ID.here("The name of the paper's folder or archive, less its extensions."),
        shared.SOURCE_FILE.here("The comment's file, by its path inside the paper."),
        shared.PARAGRAPH_ID,
        shared.CANDIDATE_INDEX,
        Column("comment", "VARCHAR", "The hidden text, without the marks that hid it.", is_prose=True),
        Column("paragraph", "VARCHAR", "The final paragraph, without what is hidden in it.", is_prose=True),
        SIMILARITY,
        *MINED_DETAILS,
    ),
    key=("revision_id",),
)
