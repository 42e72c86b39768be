"""What is kept of a text to find its near-duplicates: a MinHash of its pairs of adjacent words.

Each of the hashes keeps one byte (Li and König 2010, b-bit minwise hashing). The share of equal bytes in
two signatures estimates the Jaccard similarity of the texts. All arithmetic is on fixed-width integers
with fixed constants, so a signature is the same on every machine.
"""

import hashlib

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scirev.text import digest
from scirev.text.words import Codes, Words, mixed

SIDES = ("before", "after")
N_HASHES = 128
# Well within what a preview shows of a text.
OPENING_WORDS = 20
_FIELDS = {"digest": pl.String(), "signature": pl.Array(pl.UInt8, N_HASHES), "opening": pl.UInt64()}
SKETCH_SCHEMA = pl.Schema({f"{side}_{field}": kind for side in SIDES for field, kind in _FIELDS.items()})

_MULTIPLIERS = np.frombuffer(hashlib.shake_128(b"scirev").digest(4 * N_HASHES), "<u4") | np.uint32(1)
# Few enough that their words stay in the processor's cache for all the hashes.
_TEXTS_AT_ONCE = 1024
# What differs between a passage in LaTeX, in its plain reading and in a PDF.
_MARKUP = (
    r"\\(?:[a-z]*cite[a-z]*|[a-z]*ref|label|begin|end)\*?(?:\[[^\]]*\])*\{[^{}]*\}|\\[a-z]+"
    r"|\[(?:citation|ref|equation|math)\]"
)


def with_sketches(revisions: pl.DataFrame) -> pl.DataFrame:
    """Adds the columns of SKETCH_SCHEMA. A blank text has no digest."""
    for side in SIDES:
        texts = revisions[f"text_{side}"].fill_null("")
        slices = (texts.slice(start, _TEXTS_AT_ONCE) for start in range(0, len(texts), _TEXTS_AT_ONCE))
        found = pl.concat([pl.DataFrame(schema=_FIELDS), *map(_sketches, slices)])
        revisions = revisions.hstack(found.select(pl.all().name.prefix(f"{side}_")))
    return revisions


def comparable(texts: pl.Series) -> pl.Series:
    r"""Without case, accents, ligatures and markup.

    >>> comparable(pl.Series([r"\emph{Naïve} ﬁt\cite[p. 2]{a}"])).item()
    ' {naive} fit '
    """
    letters = texts.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"\p{Mn}", "")
    return letters.str.replace_all(_MARKUP, " ")


def _sketches(texts: pl.Series) -> pl.DataFrame:
    spaced = (" ".join(text.split()) for text in texts.to_list())
    digests = [digest(text.encode()) if text else None for text in spaced]
    readings = comparable(texts).to_list()
    words = Words(readings)
    if not words.counts.all():
        # The digest stands in for the words of a text that has none, so that it still meets its copies.
        for place in np.flatnonzero(words.counts == 0):
            readings[place] = digests[place] or "blank"
        words = Words(readings)
    hashes = _word_hashes(words)
    found = {"digest": digests, "signature": _signatures(words, hashes), "opening": _openings(words, hashes)}
    return pl.DataFrame(found, _FIELDS)


def _word_hashes(words: Words) -> Codes:
    """From the first and the last eight letters."""
    eight_bytes_on = np.ndarray((len(words.characters) - 7,), "<u8", words.characters, strides=(1,))
    tails = eight_bytes_on[words.starts + np.maximum(words.lengths - 8, 0)] * (words.lengths > 8)
    return _scrambled(_scrambled(words.codes) + tails)


def _scrambled(codes: Codes) -> Codes:
    once = mixed(codes ^ (codes >> np.uint64(32)))
    return mixed(once ^ (once >> np.uint64(29)))


def _signatures(words: Words, hashes: Codes) -> NDArray[np.uint8]:
    following = np.roll(hashes, -1)
    following[words.bounds[1:] - 1] = 0
    pairs = (_scrambled(mixed(hashes) + following) >> np.uint64(32)).astype(np.uint32)
    least = np.array([np.minimum.reduceat(pairs * factor, words.bounds[:-1]) for factor in _MULTIPLIERS])
    # The low bits of a product, and the high bits of a minimum, are too often equal by chance.
    return np.ascontiguousarray((mixed(least.astype(np.uint64)) >> np.uint64(56)).astype(np.uint8).T)


def _openings(words: Words, hashes: Codes) -> Codes:
    places = np.arange(OPENING_WORDS)
    first = hashes.take(words.bounds[:-1, None] + places, mode="clip")
    openings: Codes = _scrambled(first + places.astype(np.uint64)).sum(
        1, where=places < words.counts[:, None]
    )
    return openings
