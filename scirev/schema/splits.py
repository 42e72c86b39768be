"""The groups that a split must keep together."""

from scirev.schema import columns as shared
from scirev.schema.model import Column, Reference, Relation
from scirev.schema.tables import REVISIONS

SPLIT_NAMES = ("train", "validation", "test")

SPLITS = Relation(
    "splits",
    "One row per revision: the group that no split may divide, and its split under the default seed and "
    "shares. Empty if --load-only loaded something new.",
    (
        shared.DATASET,
        shared.REVISION_ID,
        Column(
            "group_id",
            "VARCHAR",
            "Joins the versions and copies of a paper, the candidates of a paragraph, and texts that are "
            "alike. It is the name of the group's first paper, or else of its first revision.",
            required=True,
        ),
        Column(
            "split",
            "VARCHAR",
            "train, validation or test; a text never changes it. NULL for boilerplate in a group outside "
            "train, and where joins_splits.",
            allowed=SPLIT_NAMES,
        ),
        Column(
            "is_boilerplate",
            "BOOLEAN",
            "One of the texts would join too many papers. It joins none, and is in train unless it "
            "had another split before.",
            required=True,
        ),
        Column(
            "joins_splits",
            "BOOLEAN",
            "It has no split, because its paper and its texts tie it to two.",
            required=True,
        ),
        Column("before_digest", "VARCHAR", "Equal for equal texts, spacing aside. NULL for a blank text."),
        Column("after_digest", "VARCHAR", "The same for text_after."),
        Column(
            "before_family",
            "BIGINT",
            "A number that text_before shares with its near-duplicates on either side of any pair. "
            "It holds within one run. A text that links two splits is in the family of neither.",
        ),
        Column("after_family", "BIGINT", "The same for text_after."),
    ),
    key=REVISIONS.key,
    references=(Reference(REVISIONS.key, REVISIONS),),
)
