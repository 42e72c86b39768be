"""The views. Each is defined by the file of its name in `scirev/sql/views`."""

from scirev.schema import columns as shared
from scirev.schema.agreement_views import AGREEMENT_VIEWS, SCORED_ANNOTATIONS
from scirev.schema.mining import IS_REVISION, LICENCE, MINED_DETAILS, SCORE, SIMILARITY
from scirev.schema.model import Column, Relation

CANDIDATE_COMMENTS = Relation(
    "candidate_comments",
    "One row per LaTeX comment and final paragraph of which it may be a draft.",
    (
        shared.DATASET,
        shared.REVISION_ID,
        shared.PAPER_ID,
        shared.SOURCE_FILE,
        shared.PARAGRAPH_ID,
        shared.CANDIDATE_INDEX,
        Column("comment", "VARCHAR", "The hidden text, with its LaTeX markup. NULL if none of it was seen."),
        Column("paragraph", "VARCHAR", "The final paragraph, with its LaTeX markup."),
        shared.IS_TRUNCATED,
        Column("votes_for", "BIGINT", "Annotators who said that the paragraph revises the comment."),
        Column("votes_against", "BIGINT", "Annotators who said that it does not."),
        Column("majority", "VARCHAR", "revision or not_revision. NULL for a tie or without votes."),
        shared.VOTES_ARE_CUT,
        shared.PUBLISHED_AGREEMENT,
        SIMILARITY,
        SCORE,
        IS_REVISION,
        *(column.optional() for column in MINED_DETAILS),
        LICENCE,
    ),
    key=("dataset", "revision_id"),
)

PUBLISHED_AGREEMENT = Relation(
    "published_agreement",
    "One row per paragraph with a published agreement, beside the figure that its votes give.",
    (
        shared.DATASET,
        shared.PARAGRAPH_ID,
        shared.PUBLISHED_AGREEMENT,
        Column("recomputed_agreement", "DOUBLE", "The corpus's formula on the votes. NULL if votes are cut."),
        Column("percent_agreement", "DOUBLE", "Mean share of equal pairs among the votes seen, from 0 to 1."),
        Column(
            "matches", "BOOLEAN", "The votes bear out the published figure. NULL if cut votes leave it open."
        ),
    ),
    key=("dataset", "paragraph_id"),
)

# In the order of their dependencies.
VIEWS = (CANDIDATE_COMMENTS, PUBLISHED_AGREEMENT, SCORED_ANNOTATIONS, *AGREEMENT_VIEWS)
# Costly to compute, so their rows are stored at publication.
STORED_VIEWS = (PUBLISHED_AGREEMENT, *AGREEMENT_VIEWS)
