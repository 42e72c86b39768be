"""What the detector sees of a pair. Every feature is computed for a whole batch at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scirev.detector.rarity import Rarity
from scirev.text.words import Floats, Integers, Words, mixed, slots, words_in_order

_WINDOWS = (8, 24)
_EDGE_WORDS = 8
_NOTE_WORDS = "todo fixme xxx tbd maybe you your my me please should add check cite say mention explain think"


class _Side:
    """The earlier texts, or the later ones."""

    def __init__(self, texts: Sequence[str], rarity: Rarity) -> None:
        self.texts, self.words = texts, Words(texts)
        self.n_words = self.words.counts + 1.0
        self.is_content = self.words.is_content()
        self.weights = rarity.of(self.words.stems) * self.is_content
        self.strings = self.words.as_strings()
        self.stem_keys, self.stem_places = self.runs(1, of_content=True)

    def total(self, values: NDArray[np.generic], places: Integers | slice = slice(None)) -> Floats:
        """Each text's sum of the values, which belong to the words at `places`."""
        return np.bincount(self.words.owners[places], values.astype(float), len(self.texts)).astype(float)

    def runs(self, size: int, of_content: bool) -> tuple[Integers, Integers]:
        """A key for each run of `size` stems within one text, and the place of the run's first word."""
        places = np.flatnonzero(self.is_content | (not of_content))
        stems, owners = self.words.stems[places], self.words.owners[places]
        hashes = stems[: max(len(stems) - size + 1, 0)]
        for step in range(1, size):
            hashes = mixed((hashes >> np.uint64(7)) + stems[step : step + len(hashes)])
        whole = np.flatnonzero(owners[: len(hashes)] == owners[size - 1 :])
        return (owners[whole] << 40) | slots(hashes[whole], 40), places[whole]

    def densest(self, values: Floats, width: int) -> Floats:
        """The highest sum over `width` words in a row."""
        # Whole numbers add up exactly, so the texts before one cannot change its result.
        sums = np.concatenate([[0], np.cumsum(np.rint(values * 64))])
        ends = np.minimum(np.arange(len(values)) + width, self.words.bounds[1:][self.words.owners])
        best = np.zeros(len(self.texts))
        np.maximum.at(best, self.words.owners, sums[ends] - sums[:-1])
        return best / 64

    def count(self, part: str) -> Floats:
        return np.array([text.count(part) for text in self.texts], float)


def features(befores: Sequence[str], afters: Sequence[str], rarity: Rarity) -> dict[str, Floats]:
    before, after = _Side(befores, rarity), _Side(afters, rarity)
    found = _order(before, after) | _signs_of_a_note(before)
    for name, one, other in (("before", before, after), ("after", after, before)):
        found |= {f"{key}_{name}": values for key, values in (_kept(one, other) | _style(one)).items()}
    return found


def _found_in(keys: Integers, others: Integers) -> NDArray[np.bool_]:
    others = np.append(np.sort(others), -1)
    return np.asarray(others[np.searchsorted(others[:-1], keys)] == keys)


def _order(before: _Side, after: _Side) -> dict[str, Floats]:
    """How far the words keep their order and their neighbours."""
    in_order = words_in_order(before.strings, after.strings)
    found = {
        "similarity": in_order / np.maximum(before.words.counts, 1),
        "in_order_of_after": in_order / after.n_words,
        "in_order": np.log1p(in_order),
        "length_gap": np.abs(np.log(before.n_words / after.n_words)),
    }
    for name, edge in (("same_start", slice(_EDGE_WORDS)), ("same_end", slice(-_EDGE_WORDS, None))):
        found[name] = words_in_order(*([text[edge] for text in side.strings] for side in (before, after)))
    for size, of_content in ((2, False), (3, False), (5, False), (2, True)):
        keys, places = before.runs(size, of_content)
        count = before.total(_found_in(keys, after.runs(size, of_content)[0]), places)
        name = f"{'content_' * of_content}runs_of_{size}"
        found[name] = np.log1p(count)
        found[f"{name}_share"] = np.sqrt(count / np.minimum(before.n_words, after.n_words))
    return found


def _kept(one: _Side, other: _Side) -> dict[str, Floats]:
    """How much of one text's content the other has, rare words counting most."""
    places, kept = one.stem_places, np.zeros(len(one.weights))
    kept[places] = one.weights[places] * _found_in(one.stem_keys, other.stem_keys)
    firsts = places[np.unique(one.stem_keys, return_index=True)[1]]
    distinct = one.total(kept[firsts], firsts)
    return {
        "kept": one.total(kept) / (one.total(one.weights) + 5),
        "distinct_kept": np.log1p(distinct),
        "distinct_kept_share": distinct / (one.total(one.weights[firsts], firsts) + 5),
        **{f"densest_{width}": np.sqrt(one.densest(kept, width)) for width in _WINDOWS},
    }


def _style(side: _Side) -> dict[str, Floats]:
    """How much like running prose a text is."""
    return {
        "words": np.log(side.n_words),
        "content_share": side.total(side.is_content) / side.n_words,
        "function_share": side.total(~side.is_content & (side.words.lengths > 1)) / side.n_words,
        "commands": np.sqrt(side.count("\\") / side.n_words),
        "maths": np.sqrt(side.count("$") / side.n_words),
        "starts_low": np.array([text[:1].islower() for text in side.texts], float),
    }


def _signs_of_a_note(side: _Side) -> dict[str, Floats]:
    return {
        "note_words": np.log1p(side.total(np.isin(side.words.codes, Words([_NOTE_WORDS]).codes))),
        "asks": np.minimum(side.count("?"), 1),
        "ends_sentence": np.array([text.rstrip("} ").endswith(".") for text in side.texts], float),
    }
