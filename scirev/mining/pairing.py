"""Chooses the blocks that each passage may be a draft of.

The weights are those of a logistic regression on the model-labelled pairs, rounded.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scirev.documents.latex.prose import why_not_prose
from scirev.documents.latex.spans import Kind
from scirev.mining.overlap import overlaps
from scirev.mining.passages import Passage
from scirev.mining.targets import Targets
from scirev.text.words import Floats, Integers, Words

# The merit that a pair needs in a paper with the usual number of passages. More passages give more chance
# matches, so the bar rises with their number, within bounds.
BAR = 8.6
_FEW_PASSAGES, _USUAL_PASSAGES, _MANY_PASSAGES = 20, 80, 300
_FARTHEST = 30
_MAX_MATCHES = 4
_ANOTHER_FILE = -1.0


def pair(passages: Sequence[Passage], targets: Targets) -> list[list[int]]:
    """For each passage the numbers of its blocks, best first. A draft that was split has several."""
    matches: list[list[int]] = [[] for _ in passages]
    if not (passages and targets.blocks):
        return matches
    drafts, blocks = Words([passage.source for passage in passages]), targets.words()
    files, places = np.array([targets.place_of(passage.file, passage.offset) for passage in passages]).T
    passage, block, weight, word_pairs = overlaps(drafts, blocks, places)

    is_unused = np.array([passage.kind is Kind.UNUSED_FILE for passage in passages])
    in_same_file = targets.file_numbers[block] == files[passage]
    in_graph = ~np.array([file.is_outside_graph for file in targets.files])[targets.file_numbers[block]]
    may_be_final = in_graph | (in_same_file & ~is_unused[passage])
    between = np.maximum(block - places[passage], places[passage] - 1 - block)
    between = np.where(in_same_file, np.minimum(between, _FARTHEST), 2 * _FARTHEST)

    likeness = may_be_final * weight * np.sqrt(word_pairs + 2) / np.maximum(blocks.counts[block], 20) ** 0.3
    strength = likeness / (1 + between) ** 0.2
    n_words = np.maximum(drafts.counts[passage], 1)
    merit = (
        0.8 * np.log(strength + 1e-9)
        + 2.7 * _share_of_best(likeness, passage, in_same_file)
        + 2.3 * _share_of_best(strength, passage, in_same_file)
        + 0.4 * np.log1p(word_pairs)
        - 0.3 * np.log1p(between)
        + 1.6 * np.log(np.minimum(n_words, 22))
        - 0.7 * np.log(n_words)
        + _ANOTHER_FILE * ~in_same_file
    )
    n_hidden = min(max(int((~is_unused).sum()), _FEW_PASSAGES), _MANY_PASSAGES)
    has_merit = (merit > BAR + math.log(n_hidden / _USUAL_PASSAGES)) & ~is_unused[passage]

    # However short a passage is, and wherever, its best match stands if it keeps much of the wording.
    keeps_wording = (2 * word_pairs >= n_words - 1) & (word_pairs >= np.where(between == 0, 2, 7))
    is_best = strength == _best(strength, passage)
    chosen = np.flatnonzero(may_be_final & (has_merit | (keeps_wording & is_best)))
    chosen = chosen[np.argsort(-merit[chosen], kind="stable")]
    for number, target in zip(passage[chosen].tolist(), block[chosen].tolist(), strict=True):
        if len(matches[number]) < _MAX_MATCHES and not why_not_prose(targets.source(target)):
            matches[number].append(target)
    return matches


def _best(values: Floats, passage: Integers) -> Floats:
    """For each value, the highest of its passage."""
    best = np.zeros(passage.max(initial=0) + 1)
    np.maximum.at(best, passage, values)
    return best[passage]


def _share_of_best(values: Floats, passage: Integers, in_same_file: NDArray[np.bool_]) -> Floats:
    """A match in the passage's own file vies only with that file's. Other files often repeat its points."""
    best = np.where(in_same_file, _best(values * in_same_file, passage), _best(values, passage))
    return values / (best + 1e-9)
