"""The words in the names of files, and those of them that say nothing of whose a file is."""

import re
import unicodedata
from collections.abc import Iterator

# These scripts have no spaces, so each sign counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_RUN = re.compile(rf"[{_UNSPACED}]|(?:[^\W\d_{_UNSPACED}][\u0300-\u036f]*)+|\d+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")

_WORK = "annot annotation annotator annotated rating rater rated label labelled labeled coding coder code"
_MORE_WORK = "judge judgement judgment vote score answer response result review reviewer worker user expert"
_THINGS = (
    "pair revision paragraph sentence text item task data dataset corpus sheet table file export project"
)
_STAGES = (
    "batch round part set week day v version final done complete completed new old copy raw at by of from"
)
GENERIC_WORDS = frozenset(
    word + ending for word in f"{_WORK} {_MORE_WORK} {_THINGS} {_STAGES}".split() for ending in ("", "s")
)

# By these, the name of a later export differs from that of an earlier one.
WORD_OF_TIME = re.compile(
    r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sept?(ember)?|oct(ober)?|nov(ember)?"
    r"|dec(ember)?|spring|summer|autumn|fall|winter|(mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|first|second|third|early|earlier|later?|latest|updated?"
)
# By these, the name of a corrected file differs from that of the original.
WORD_OF_VERSION = re.compile(
    r"(v|version|final|new|old|copy|backup|bak|corrected|fixed|clean|cleaned|updated?|latest|raw|done)\d*"
)


def word_spans(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, the end and the folded spelling of each word or number."""
    for run in _RUN.finditer(text):
        start = run.start()
        for word in _CAMEL_HUMP.split(run[0]):
            yield start, start + len(word), _folded(word)
            start += len(word)


def words_of(text: str) -> tuple[str, ...]:
    """
    >>> words_of("QwzxVbnmé_round2")
    ('qwzx', 'vbnme', 'round', '2')
    """
    return tuple(word for _, _, word in word_spans(text))


def telling_words(text: str) -> tuple[str, ...]:
    """
    >>> telling_words("clarity_ratings-batch2 (1)")
    ('clarity',)
    """
    return tuple(word for word in words_of(text) if word not in GENERIC_WORDS and not word.isdigit())


def _folded(word: str) -> str:
    if word.isascii():
        return word.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(c))
