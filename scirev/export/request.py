"""What an export is asked for, and what it leaves out unless asked."""

from dataclasses import dataclass, field
from typing import NamedTuple

from scirev.export.splits.shares import Shares


class Reason(NamedTuple):
    meaning: str
    # On the columns of sql/described.sql.
    condition: str


# A revision is counted under the first that applies.
DEFAULT_REASONS = {
    "truncated": Reason("a preview cut one of the texts", "is_truncated"),
    "unusable": Reason("annotators labelled it Unusable", "is_unusable"),
    "blank": Reason("one of the texts is blank", "before_digest IS NULL OR after_digest IS NULL"),
    "unchanged": Reason(
        "the texts differ at most in spacing, or the comment stands in the paragraph as it is",
        "before_digest = after_digest OR is_unchanged",
    ),
    "voted_not_revision": Reason("most annotators saw no revision in it", "NOT voted_revision"),
    "scored_not_revision": Reason(
        "the detector saw no revision in it, and no majority of annotators did",
        "voted_revision IS NULL AND NOT is_revision",
    ),
    "unscored": Reason(
        "a candidate with no majority and no score; `scirev run` without --load-only scores it",
        "is_candidate AND is_revision IS NULL",
    ),
    "predicted_unusable": Reason("the classifier takes it for Unusable", "is_predicted_unusable"),
}
# These revisions have no split, and would leak in any.
LEAK_REASONS = {
    "joins_splits": Reason("it would join groups that are already in different splits", "joins_splits"),
    "boilerplate": Reason("it shares a text with many papers, and its own is outside train", "split IS NULL"),
}
# This one depends on the other rows.
DUPLICATE, DUPLICATE_MEANING = "duplicate", "an exported revision has the same two texts"
KEEPABLE = (*DEFAULT_REASONS, DUPLICATE)


class Layout(NamedTuple):
    meaning: str
    # For a corpus's own layout: the revisions that it has no place for.
    misfit: Reason | None = None


LAYOUTS = {
    "pairs": Layout("One row per revision, with the texts in `before` and `after`."),
    "chat": Layout(
        "One row per revision. In `messages`, a user gives an instruction and the earlier text, and an "
        "assistant answers with the later text. The labels are in `revision_labels`."
    ),
    "pararev": Layout(
        "One row per pair of paragraphs, with the fields of ParaRev.",
        Reason("it is a candidate comment, for which ParaRev has no place", "is_candidate"),
    ),
    "earlyscirev": Layout(
        "One row per final paragraph with its candidate comments, with the fields of EarlySciRev.",
        Reason("it is no candidate comment", "NOT is_candidate"),
    ),
}


@dataclass(frozen=True)
class Request:
    layout: str = "pairs"
    shares: Shares = field(default_factory=Shares)
    datasets: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    licences: tuple[str, ...] = ()
    question: str | None = None
    min_score: float | None = None
    min_agreement: float | None = None
    selected: bool = False
    where: str | None = None
    keep: tuple[str, ...] = ()

    @property
    def is_corpus(self) -> bool:
        return LAYOUTS[self.layout].misfit is not None

    def leaves_out(self, reason: str) -> bool:
        """A corpus also holds its negative examples and its repeats."""
        return reason not in self.keep and (not self.is_corpus or reason in ("truncated", "unusable"))
