"""The tables that enrichment works out from the normalised ones."""

from scirev.schema import columns as shared
from scirev.schema.changes import EDITS, INTENTION_SCORES, PREDICTED_INTENTIONS, REVISION_MEASURES, SELECTION
from scirev.schema.mining import IS_REVISION, SCORE, SECOND_OPINION, SIMILARITY
from scirev.schema.model import Column, Reference, Relation
from scirev.schema.splits import SPLITS
from scirev.schema.tables import CANDIDATES

DETECTIONS = Relation(
    "detections",
    "One row per candidate that was scored. See candidate_comments.",
    (shared.DATASET, shared.REVISION_ID, SIMILARITY, SCORE, IS_REVISION, SECOND_OPINION),
    key=CANDIDATES.key,
    references=(Reference(CANDIDATES.key, CANDIDATES),),
)

# Passed from the edits to the classifier, and not published.
EDIT_FEATURES = Relation(
    "edit_features",
    "One row per revision with edits: the numbers from which the classifier tells its intention.",
    (shared.DATASET, shared.REVISION_ID, Column("features", "FLOAT[]", "In the classifier's own order.")),
    key=CANDIDATES.key,
)

ENRICHED_TABLES = (
    DETECTIONS,
    SELECTION,
    EDITS,
    REVISION_MEASURES,
    INTENTION_SCORES,
    PREDICTED_INTENTIONS,
    SPLITS,
)
