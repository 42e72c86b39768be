"""The words of many texts at once, as numbers. A Python object for each word would cost ten times as much."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

Codes = NDArray[np.uint64]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

STEM_LETTERS = 5

_LOWER_OR_NUL = bytes(ord(chr(c).lower()) if chr(c).isalnum() else 0 for c in range(128)) + bytes(
    range(128, 256)
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_FIRST_BYTES = np.array([2 ** (8 * n) - 1 for n in range(9)], np.uint64)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FUNCTION_WORDS = """
    about after all also an and any are as at be because been before being between both but by can could did
    do does each eg for from further had has have here how however ie if in into is it its may more most no
    not of on one only or other our over since so some such than that the their them then there therefore
    these they this those through thus to under up us very was we were what when where whether which while
    will with would
"""
_COMMANDS = """
    begin bf big caption cdot cite citep citet cref em emph end eqref equation align frac item label left
    ldots mathbb mathbf mathcal mathrm boldsymbol noindent paragraph quad ref right rm text textbf textit
    texttt vspace
"""


class Words:
    """Runs of letters and digits, without case. Each array has one entry for each word, in order."""

    def __init__(self, texts: Sequence[str]) -> None:
        texts = [text if text.isascii() else _in_single_bytes(text) for text in texts]
        self.characters = " ".join(["", *texts, " " * 8]).encode("latin-1")
        letters = self.characters.translate(_LOWER_OR_NUL)
        is_letter = np.frombuffer(letters, np.uint8) > 0
        edges = np.flatnonzero(is_letter[1:] != is_letter[:-1])
        self.starts = edges[::2] + 1
        self.lengths = edges[1::2] - edges[::2]
        eight_bytes_on = np.ndarray((len(letters) - 7,), "<u8", letters, strides=(1,))
        # A word's first eight letters.
        self.codes: Codes = eight_bytes_on[self.starts] & _FIRST_BYTES.take(self.lengths, mode="clip")
        self.text_starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
        # Where each text's words start, and where the last one's end.
        self.bounds: Integers = np.searchsorted(self.starts, self.text_starts)
        self.counts = np.diff(self.bounds)

    @cached_property
    def owners(self) -> Integers:
        return np.repeat(np.arange(len(self.counts)), self.counts)

    @cached_property
    def stems(self) -> Codes:
        return mixed(self.codes & _FIRST_BYTES[STEM_LETTERS])

    def is_content(self, places: Integers | slice = slice(None)) -> NDArray[np.bool_]:
        codes = self.codes[places]
        return np.asarray((_stop_words().take(slots(mixed(codes), 16)) != codes) & (codes > 255))

    def as_strings(self) -> list[str]:
        """The texts with one character for each word, which rapidfuzz compares fastest."""
        points = slots(mixed(self.codes + self.lengths.view(np.uint64)), 20) + 0x10000
        joined = points.astype("<u4").tobytes().decode("utf-32-le")
        return [joined[start:end] for start, end in pairwise(self.bounds.tolist())]


def mixed(codes: Codes) -> Codes:
    """A hash whose high bits are good."""
    return codes * _GOLDEN


def slots(hashes: Codes, bits: int) -> Integers:
    return (hashes >> np.uint64(64 - bits)).view(np.int64)


def similarities(befores: Sequence[str], afters: Sequence[str]) -> Floats:
    """The share of each earlier text's words that the later one keeps, in their order (ROUGE-L recall).

    >>> similarities(["We guess that it works."], ["Here we show that it works well."]).tolist()
    [0.8]
    """
    before, after = Words(befores), Words(afters)
    return words_in_order(before.as_strings(), after.as_strings()) / np.maximum(before.counts, 1)


def words_in_order(befores: Sequence[str], afters: Sequence[str]) -> Floats:
    """The length of each pair's longest common subsequence, for texts from `Words.as_strings`."""
    return np.asarray(cpdist(befores, afters, scorer=LCSseq.similarity, dtype=np.int32), np.float64)


def is_unchanged(before: str, after: str) -> bool:
    """The earlier text stands in the later one, word for word.

    >>> is_unchanged("It works.", "Yes. It  works."), is_unchanged("It work.", "It works.")
    (True, False)
    """
    return " ".join(before.split()) in " ".join(after.split())


def _in_single_bytes(text: str) -> str:
    return _NOT_ASCII.sub(lambda character: _one_byte(character[0]), unicodedata.normalize("NFKC", text))


@lru_cache(maxsize=2**14)
def _one_byte(character: str) -> str:
    if not character.isalnum():
        return " "
    code = ord(character.lower()[0])
    # Chinese and Japanese have no spaces, so each character is a word.
    if 0x3040 <= code <= 0x9FFF:
        return f" {chr(128 + code // 128 % 128)}{chr(128 + code % 128)} "
    return chr(128 + code % 128)


@lru_cache
def _stop_words() -> Codes:
    codes = Words([_FUNCTION_WORDS, _COMMANDS]).codes
    table = np.zeros(2**16, np.uint64)
    table[slots(mixed(codes), 16)] = codes
    return table
