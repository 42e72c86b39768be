"""Finds annotators' names where no field marks them: in the names of files and columns, and in notes."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

from scirev.privacy.pseudonyms import PSEUDONYM
from scirev.text.file_words import GENERIC_WORDS, word_spans, words_of

Words = tuple[str, ...]

_MAX_WORDS = 8
_SHORTEST_PART = 3
_BETWEEN_WORDS = re.compile(r"[ _.,'’-]{0,2}")
_PSEUDONYMS = re.compile(f"({PSEUDONYM})")
# These can stand in a name without being one.
_COMMON_WORDS = GENERIC_WORDS | {
    *("the", "and", "van", "von", "der", "den", "del", "prof", "student", "team", "lab", "info", "admin"),
    *("human", "model", "author", "editor", "person", "test", "train", "paper", "main", "tex", "csv", "json"),
}
_TEXT_FIELDS = ("before", "after")
# Names that an id more likely holds as words.
_ALSO_WORDS = (
    "art bell best bill black brown case chance day field gene gold grant gray green hall hill king lane law "
    "lead light long low major mark max may min net new page park ray read rich river rose short small "
    "star stone strong sun white will wood young"
)
_ORDINARY_WORDS = frozenset(_ALSO_WORDS.split())
_HASH = re.compile(r"(?=.*\d)[0-9a-f-]{8,}")
# As people write a word, and not as a random id has its letters.
_WORD = r"(?:[A-Z]+|[^\W\d_A-Z]+|(?:[A-Z][^\W\d_A-Z]+)+)"
_WORDS_IN_ID = re.compile(rf"(?<![^\W_]){_WORD}(?:[ _.-]{_WORD})*(?=\d*(?![^\W_]))")
# How letters are spelt where only ASCII will do. Other accents are simply left out.
_IN_ASCII = (
    str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe", "æ": "ae", "œ": "oe", "đ": "dj"}),
    str.maketrans({"ø": "o", "æ": "ae", "ł": "l", "đ": "d", "\N{LATIN SMALL LETTER DOTLESS I}": "i"}),
)


class KnownNames:
    """Replaces a name, in the forms that people give it, by its pseudonym.

    >>> names = KnownNames({"P": "Qwzx Vbnmé"})
    >>> [names.in_name(name) for name in ("vbnme_round2.csv", "QVbnme-ratings", "qwzxlabels", "qwzxy")]
    ['P_round2.csv', 'P-ratings', 'Plabels', 'qwzxy']
    >>> names.in_text("Vbnmé, Qwzx agreed, and so did Qwzx")
    'P agreed, and so did P'
    """

    def __init__(self, people: Mapping[str, str], for_addresses: Callable[[str], str] = str) -> None:
        """`people` gives each pseudonym's name. Of two who share a part of their names, the first has it."""
        self._whole: dict[Words, str] = {}
        self._parts: dict[Words, str] = {}
        self._for_addresses = for_addresses
        for pseudonym, name in people.items():
            for whole in _spellings(name.rpartition("<")[2].partition("@")[0]):
                for form in _whole_forms(whole):
                    self._whole.setdefault(form, pseudonym)
                for form in _part_forms(whole):
                    self._parts.setdefault(form, pseudonym)

    def __bool__(self) -> bool:
        return bool(self._whole)

    @property
    def clues(self) -> list[str]:
        """An ASCII text holds a name only if it holds one of these, in whatever case."""
        return sorted({max(form, key=len) for form in (*self._whole, *self._parts)})

    def in_name(self, name: str) -> str:
        """For the name of a file, a dataset or a column, where any part of a name counts."""
        return self._replaced(self._for_addresses(name), is_name=True)

    def in_id(self, value: str) -> str:
        """Only whole words count, so that no hash is touched, and none that is an ordinary word too."""
        if _HASH.fullmatch(value):
            return value
        pieces = _PSEUDONYMS.split(value)
        pieces[::2] = (
            _WORDS_IN_ID.sub(lambda words: self._unmistakable.in_name(words[0]), piece)
            for piece in pieces[::2]
        )
        return "".join(pieces)

    @cached_property
    def _unmistakable(self) -> "KnownNames":
        names = KnownNames({})
        names._whole = {
            words: pseudonym
            for words, pseudonym in (self._parts | self._whole).items()
            if len(words) > 1 or (len(words[0]) >= _SHORTEST_PART and words[0] not in _ORDINARY_WORDS)
        }
        return names

    def in_text(self, text: str) -> str:
        """In a sentence, a part of a name counts only with a capital, since it can be an ordinary word."""
        return self._replaced(text, is_name=" " not in text)

    def in_answer(self, text: str) -> str:
        """An annotator's own words change only where they hold a name of several words in full."""
        return self._in_full.in_text(text)

    @cached_property
    def _in_full(self) -> "KnownNames":
        names = KnownNames({})
        names._whole = {words: pseudonym for words, pseudonym in self._whole.items() if len(words) > 1}
        return names

    def in_json(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.in_name(key): self._in_field(key, inner) for key, inner in value.items()}
        if isinstance(value, list):
            return list(map(self.in_json, value))
        return self.in_text(value) if isinstance(value, str) else value

    def _in_field(self, key: str, value: Any) -> Any:
        if key == "id" and isinstance(value, str):
            # A task finds its pair by it.
            return self.in_id(value)
        return value if key in _TEXT_FIELDS else self.in_json(value)

    def _replaced(self, text: str, is_name: bool) -> str:
        if not self:
            return text
        pieces = _PSEUDONYMS.split(text)
        pieces[::2] = ("".join(self._pieces(piece, is_name)) for piece in pieces[::2])
        return "".join(pieces)

    def _pieces(self, text: str, is_name: bool) -> Iterator[str]:
        spans, position = list(word_spans(text)), 0
        for place, (start, _, _) in enumerate(spans):
            if start >= position and (
                found := self._name_at(text, spans[place : place + _MAX_WORDS], is_name)
            ):
                yield from (text[position : found[0]], found[2])
                position = found[1]
        yield text[position:]

    def _name_at(
        self, text: str, spans: list[tuple[int, int, str]], is_name: bool
    ) -> tuple[int, int, str] | None:
        """The start, end and pseudonym of the longest name that begins with the first of the words."""
        start, first_end, first = spans[0]
        length = 1
        while length < len(spans) and _BETWEEN_WORDS.fullmatch(text, spans[length - 1][1], spans[length][0]):
            length += 1
        is_capital = text[start].isupper()
        for last in reversed(range(length)):
            words, end = tuple(word for _, _, word in spans[: last + 1]), spans[last][1]
            # Initials in lower case are more often a word, or a language.
            if words in self._whole and (is_name or is_capital or end - start > 2 or not first.isascii()):
                return start, end, self._whole[words]
            if words in self._parts and (is_name or is_capital):
                return start, end, self._parts[words]
        return self._glued(start, first_end, first) if is_name else None

    def _glued(self, start: int, end: int, word: str) -> tuple[int, int, str] | None:
        """A name that is written in one with a word such as `ratings`."""
        for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
            head, tail = word[:cut], word[cut:]
            for name, rest, span in (
                (head, tail, (start, end - len(tail))),
                (tail, head, (start + cut, end)),
            ):
                if rest in GENERIC_WORDS and (found := self._whole.get((name,), self._parts.get((name,)))):
                    return *span, found
        return None


def _spellings(name: str) -> list[Words]:
    lower = unicodedata.normalize("NFC", name).lower()
    spellings = [name, *(spelt for table in _IN_ASCII if (spelt := lower.translate(table)) != lower)]
    return [words for words in map(words_of, spellings) if not _COMMON_WORDS.issuperset(words)]


def _whole_forms(words: Words) -> Iterator[Words]:
    yield words
    if len(words) > 1 and all(map(str.isalpha, words)):
        turned = (words[-1], *words[:-1])
        yield from (turned, ("".join(words),), ("".join(turned),))


def _part_forms(words: Words) -> Iterator[Words]:
    # The runs of letters in a crowd worker's id are no names.
    if sum(map(str.isdigit, words)) > 1:
        return
    parts = [word for word in words if word.isalpha() and word not in _COMMON_WORDS]
    yield from ((part,) for part in parts if len(part) >= _SHORTEST_PART)
    if len(parts) > 1 and len(parts[-1]) >= _SHORTEST_PART:
        yield from ((parts[0][0], parts[-1]), (parts[0][0] + parts[-1],))
    if len(parts) > 1 and len(parts[0]) > _SHORTEST_PART:
        yield (parts[0] + parts[-1][0],)
