"""The annotator in the name of a file or a sheet."""

import re
from collections.abc import Collection

from scirev.ingest.readers.vocabulary import DATES_AND_SPLITS, GENERIC, RATER_WORD, is_numbered_rater, words

_NUMBERED_RATER = re.compile(
    rf"(?<![a-z])(?:{RATER_WORD.pattern})(?:[-_ ]?\d+|[-_ ][a-z](?![a-z]))", re.IGNORECASE
)
_JOINT = re.compile(r"[\s_.()-]+")
_PART_OF_WORK = re.compile(
    r"batch|part|set|round|group|split|sheet|version|fold|(?<![a-z])r\d", re.IGNORECASE
)


def person_in(name: str, shared: Collection[str] = ()) -> str | None:
    """What is left of a name without generic words, numbers, and the `shared` words of its fellows.

    >>> [person_in(name) for name in ("ratings_Qwzx_v2", "Rater 2", "round_2", "2024-05-01 final")]
    ['Qwzx', 'Rater 2', None, None]
    """
    if (numbered := _NUMBERED_RATER.search(name)) and is_numbered_rater(numbered[0]):
        return numbered[0]

    def is_telling(word: str) -> bool:
        is_generic = word in DATES_AND_SPLITS or (word in GENERIC and word != "max")
        return not (is_generic or RATER_WORD.fullmatch(word) or word.isdigit() or word in shared)

    parts = [part for part in _JOINT.split(name) if any(map(is_telling, words(part)))]
    # A lone letter is a part of the work as often as a person: `batch_a`, `r2`.
    is_lettered = all(len(word) == 1 or word.isdigit() for part in parts for word in words(part))
    return None if is_lettered and _PART_OF_WORK.search(name) else " ".join(parts) or None
