"""What the detector says of candidates."""

from scirev.schema import columns as shared
from scirev.schema.mining import IS_REVISION, SCORE, SECOND_OPINION, SIMILARITY
from scirev.schema.model import Reference, Relation
from scirev.schema.tables import CANDIDATES

DETECTIONS = Relation(
    "detections",
    "One row per candidate that was scored. See candidate_comments.",
    (shared.DATASET, shared.REVISION_ID, SIMILARITY, SCORE, IS_REVISION, SECOND_OPINION),
    key=CANDIDATES.key,
    references=(Reference(CANDIDATES.key, CANDIDATES),),
)
