"""Lists the tables that enrichment works out.

They are defined elsewhere, so that a new entry here empties no enrichment's cache.
"""

from scirev.schema.changes import (
    EDIT_FEATURES,
    EDITS,
    INTENTION_SCORES,
    PREDICTED_INTENTIONS,
    REVISION_MEASURES,
    SELECTION,
)
from scirev.schema.detections import DETECTIONS
from scirev.schema.splits import SPLITS

ENRICHED_TABLES = (
    DETECTIONS,
    SELECTION,
    EDITS,
    REVISION_MEASURES,
    INTENTION_SCORES,
    PREDICTED_INTENTIONS,
    SPLITS,
)
# These only pass from one enrichment to another.
UNPUBLISHED_TABLES = (EDIT_FEATURES,)
