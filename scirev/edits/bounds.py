"""Makes edits respect the bounds of sentences and formulas."""

import numpy as np

from scirev.edits.gaps import Gaps
from scirev.edits.lexicon import Kind
from scirev.edits.tokens import Array, Tokens

# Bounds the harm of a dollar sign that is a price.
_MAX_SHARED_IN_FORMULA = 12


def opens_sentence(gaps: Gaps, compared: Gaps, tokens: Tokens) -> Array:
    opens_text = gaps.start[0] == compared.start[0, gaps.pair]
    return np.asarray(opens_text | (tokens.kind[gaps.start[0] - 1] == Kind.STOP))


def shares_a_formula(gaps: Gaps, compared: Gaps, tokens: Tokens) -> Array:
    """Whether what lies between a gap and the one before it is inside one `$...$`, in both texts."""
    first, start, end = (
        np.searchsorted(tokens.dollars, places)
        for places in (compared.start[:, gaps.pair], np.roll(gaps.end, 1, axis=1), gaps.start)
    )
    is_inside = ((start == end) & ((end - first) % 2 == 1)).all(axis=0)
    return np.asarray(is_inside & (gaps.room_before(compared.start) <= _MAX_SHARED_IN_FORMULA))


def with_sentences_apart(gaps: Gaps, compared: Gaps, tokens: Tokens) -> Gaps:
    """Shards a sentence that was added or deleted whole from a substitution in the sentence beside it."""
    stops = tokens.stops
    first, last = (np.searchsorted(stops, places) for places in (gaps.start, gaps.end))
    has_stop = first < last
    is_mixed = gaps.size.all(axis=0) & (has_stop[0] != has_stop[1])
    if not is_mixed.any():
        return gaps
    first_stop, last_stop = stops.take(first, mode="clip"), stops.take(last - 1, mode="clip")
    opens = opens_sentence(gaps, compared, tokens)
    closes = (stops.take(last, mode="clip") == gaps.end).all(axis=0) & (gaps.room_after(compared.end) > 0)

    # `[a -> New one. b]` becomes `[New one.] [a -> b]`.
    leads = is_mixed & opens & ~closes & (np.where(has_stop, last_stop + 1, 0) < gaps.end).all(axis=0)
    cut = np.where(has_stop, last_stop + 1, gaps.start)
    # `[a -> b. New one].` becomes `[a -> b]. [New one.]`, if the two stops are the same mark.
    own_end = np.where(has_stop, first_stop, gaps.end)
    marks = tokens.key.take(own_end, mode="clip")
    trails = is_mixed & closes & (marks[0] == marks[1])

    heads = Gaps(gaps.pair, gaps.start, np.where(leads, cut, np.where(trails, own_end, gaps.end)))
    tails = Gaps(gaps.pair, np.where(leads, cut, own_end + 1), gaps.end + trails)[leads | trails]
    return heads.not_empty().with_those_of(tails)
