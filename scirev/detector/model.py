"""The trained detector, and the file that holds it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from scirev.detector.features import features
from scirev.detector.rarity import Rarity, Shares
from scirev.documents.latex.prose import MAX_CHARACTERS, Dropped, why_not_prose
from scirev.text.words import Floats, Integers, is_unchanged

WEIGHTS = Path(__file__).with_name("weights.json")
THRESHOLD = 0.5
TREE_DEPTH = 3

# Arrays of this many pairs stay in the processor's cache.
_PAIRS_AT_ONCE = 256


@dataclass(frozen=True)
class Model:
    """The log-odds are the sum of `bias`, the weighted features, and one leaf of each tree.

    A tree is complete. Its node n tests the feature numbered `tested[n]`, and leads on to node 2n + 2 if that
    is above `cuts[n]`, else to node 2n + 1.
    """

    shares: Shares
    bias: float
    weights: dict[str, float]
    tested: list[list[int]]
    cuts: list[list[float]]
    leaves: list[list[float]]

    def judge(self, befores: Sequence[str], afters: Sequence[str]) -> tuple[Floats, Floats]:
        """Each pair's similarity and score, which do not depend on the other pairs."""
        similarity, score = np.zeros(len(befores)), np.zeros(len(befores))
        for start in range(0, len(befores), _PAIRS_AT_ONCE):
            batch = slice(start, start + _PAIRS_AT_ONCE)
            one, other = ([text[:MAX_CHARACTERS] for text in side[batch]] for side in (befores, afters))
            found = features(one, other, self._rarity)
            similarity[batch] = found["similarity"]
            score[batch] = 1 / (1 + np.exp(-self._log_odds(found)))
            score[batch] *= list(map(_may_be_revision, one, other, similarity[batch].tolist()))
        return similarity, score.round(4)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), separators=(",", ":")) + "\n", encoding="utf-8")

    @cached_property
    def _rarity(self) -> Rarity:
        return Rarity(self.shares)

    @cached_property
    def _trees(self) -> tuple[Integers, Floats, Floats]:
        return np.array(self.tested), np.array(self.cuts), np.array(self.leaves)

    def _log_odds(self, found: dict[str, Floats]) -> Floats:
        inputs = np.column_stack([found[name] for name in self.weights])
        tested, cuts, leaves = self._trees
        pair, tree = np.arange(len(inputs))[:, None], np.arange(len(tested))
        node = np.zeros((len(pair), len(tree)), np.intp)
        for _ in range(TREE_DEPTH):
            node = 2 * node + 1 + (inputs[pair, tested[tree, node]] > cuts[tree, node])
        linear = (inputs * list(self.weights.values())).sum(axis=1)
        return np.asarray(self.bias + linear + leaves[tree, node - tested.shape[1]].sum(axis=1))


def _may_be_revision(before: str, after: str, similarity: float) -> bool:
    """What the definition rules out is too rare among the examples to be learnt."""
    if similarity == 0 or (similarity == 1 and is_unchanged(before, after)):
        return False
    return why_not_prose(before) is not Dropped.EQUATION


@cache
def shipped_model() -> Model:
    return Model(**json.loads(WEIGHTS.read_bytes()))
