"""What changed in each revision, and why."""

from dataclasses import replace

from scirev.schema import columns as shared
from scirev.schema.labels import INTENTION
from scirev.schema.model import Column, Reference, Relation
from scirev.schema.tables import REVISIONS

_KEY = ("dataset", "revision_id")
_OF_REVISION = Reference(_KEY, REVISIONS)


def _count(name: str, meaning: str) -> Column:
    return Column(name, "BIGINT", meaning, minimum=0)


def _share(name: str, meaning: str) -> Column:
    return Column(name, "DOUBLE", meaning, minimum=0, maximum=1)


EDITS = Relation(
    "edits",
    "One row per insertion, deletion or substitution that scirev finds in a revision.",
    (shared.DATASET, shared.REVISION_ID, shared.EDIT_POSITION, *shared.EDIT_SPAN),
    key=(*_KEY, "position"),
    references=(_OF_REVISION,),
)

MEASURES = (
    _count("n_edits", "Rows in edits."),
    _count("n_insertions", "Edits that are insertions."),
    _count("n_deletions", "Edits that are deletions."),
    _count("n_substitutions", "Edits that are substitutions."),
    _count("words_before", "Words of text_before; punctuation is not counted."),
    _count("words_after", "Words of text_after."),
    _count("words_removed", "Words of text_before that are deleted or replaced."),
    _count("words_added", "Words of text_after that are inserted or replace others."),
    _share("share_removed", "The share of text_before's characters that edits cover, white space aside."),
    _share("share_added", "The same for text_after."),
    _share(
        "share_changed", "The same for both texts together: 0 if they are equal, 1 if they share nothing."
    ),
)

REVISION_MEASURES = Relation(
    "revision_measures",
    "One row per revision whose edits were sought. Truncated texts are measured as far as they can be "
    "compared; with a text that was not seen, all is NULL. An edit of only spacing or ligatures counts as an "
    "edit, but changes no words or characters.",
    (
        shared.DATASET,
        shared.REVISION_ID,
        *MEASURES,
        Column(
            "edits_rebuild_text",
            "BOOLEAN",
            "The edits turn text_before into text_after, up to white space. NULL if a text is truncated.",
        ),
    ),
    key=_KEY,
    references=(_OF_REVISION,),
)

PROBABILITIES = tuple(
    replace(_share(f"p_{label.lower()}", f"The probability that an annotator gives {label}."), required=True)
    for label in INTENTION.labels
)
PREDICTION = (
    Column("labels", "VARCHAR[]", "The one or two labels with the best expected F1, sorted.", required=True),
    *PROBABILITIES,
)

PREDICTED_INTENTIONS = Relation(
    "predicted_intentions",
    "One row per revision that the classifier labelled. A model's labels never enter agreement.",
    (shared.DATASET, shared.REVISION_ID, *PREDICTION),
    key=_KEY,
    references=(_OF_REVISION,),
)

ALL_LABELS = "all"

INTENTION_SCORES = Relation(
    "intention_scores",
    "One row per label, and one for all: the classifier on unseen papers, beside the annotators.",
    (
        Column("label", "VARCHAR", "An intention, or all.", True, allowed=(ALL_LABELS, *INTENTION.labels)),
        _share(
            "model_f1",
            "For all: the mean F1 between the predicted set and each annotator's set. For a label: the F1 of "
            "that label over the annotations.",
        ),
        _share("model_f1_on_shared", "The same on the revisions with two or more annotators."),
        _share("annotator_f1", "The same for one annotator against another, on those revisions."),
        _share("baseline_f1", "model_f1 of always giving the commonest label of the training folds."),
        _count("n_annotations", "Annotations that give the label."),
        _count("n_revisions", "Revisions that have such an annotation."),
        _count("n_papers", "Papers that have such a revision."),
        Column("skipped_reason", "VARCHAR", "Why no classifier was trained. There is then only this row."),
    ),
    key=("label",),
)

# In the order in which they are tried.
SELECTION_RULES = (
    "too_short",
    "no_sentence_changed_enough",
    "paragraph_changed_too_little",
    "too_much_replaced",
    "mostly_maths",
    "broken_first_sentence",
    "broken_last_sentence",
)
UNPAIRED = ("added", "deleted")

SELECTION = Relation(
    "selection",
    "One row per whole revision with aligned sentences: whether ParaRev's rules keep it, and why not.",
    (
        shared.DATASET,
        shared.REVISION_ID,
        Column("is_selected", "BOOLEAN", "The pair passes every rule that was applied.", required=True),
        Column("reasons", "VARCHAR[]", "Each rule that the pair fails.", required=True),
    ),
    key=_KEY,
    references=(_OF_REVISION,),
)

EDIT_FEATURES = Relation(
    "edit_features",
    "One row per revision with edits: the numbers from which the classifier tells its intention.",
    (shared.DATASET, shared.REVISION_ID, Column("features", "FLOAT[]", "In the classifier's own order.")),
    key=_KEY,
)
