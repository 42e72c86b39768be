"""An absolute path tells who its owner is and how their machine is laid out, so none is published."""

import re
from collections.abc import Callable

# Also for Polars, whose expressions cannot look around.
ABSOLUTE_PATH = (
    r"^(?:(?:file://|~)?(?:/[\w.~][^/\n\\{}$]*){2,}/?|(?:[A-Za-z]:|\\\\\w+)(?:[\\/][^\\/\n{}$]+){2,})$"
)
_ABSOLUTE_PATH = re.compile(ABSOLUTE_PATH)
_MAX_PATH_LENGTH = 400

# A quick test for Polars.
MAY_HOLD_PATH = r"(?:^|\W)/[\w.~].*/|[A-Za-z]:[\\/]|\\\\\w"
_PART = r"""[^\s/\\"'<>|,;(){}\[\]$]*[\w~]"""
# A folder's name can have a second word, as in `Program Files` or a person's name.
_PARTS = rf"(?:[\\/]+{_PART}(?: [A-Z]{_PART}(?=[\\/]))?)"
_PATH_IN_TEXT = re.compile(
    rf"(?<![\w/\\.~<*)\]}}-])(?:(?:file://|~|(?!//))(?=/)|(?:file:///)?[A-Za-z]:|\\\\\w+){_PARTS}{{2,}}"
)
# `/people/person` is a category, and `/a/b/` a pattern.
_OF_A_MACHINE = re.compile(
    r"^(?:file:|~|[A-Za-z]:|/(?:home|Users|Volumes|root|mnt|media|tmp|var|srv|opt|usr|data|scratch|nfs|work)\w*/)"
    r"|\.[A-Za-z]\w{0,6}$"
)
_HOME = re.compile(r"(?:file://)?(?:/?[A-Za-z]:)?[\\/]+(?:home|Users)[\\/]+[^\\/]+/?")


def without_folder(value: str) -> str:
    r"""The last part of a value that is an absolute path, and any other value as it is.

    >>> [without_folder(v) for v in ("/home/x/my data/a.tex", r"C:\Users\x\b.tex", "and/or", "/ 2 / 3")]
    ['a.tex', 'b.tex', 'and/or', '/ 2 / 3']
    """
    if len(value) > _MAX_PATH_LENGTH or not _ABSOLUTE_PATH.match(value):
        return value
    return last_part(value)


def last_part(path: str) -> str:
    """That of a home folder would be its owner's name."""
    return "~" if _HOME.fullmatch(path) else re.split(r"[\\/]", path.rstrip("/"))[-1]


def without_paths(text: str, shortened: Callable[[str], str] = last_part) -> str:
    r"""
    >>> without_paths(r"See /home/x/a.tex, C:\Users\X Yz\b.doc and https://example.org/a/b.html.")
    'See a.tex, b.doc and https://example.org/a/b.html.'
    """
    if "/" not in text and "\\" not in text:
        return text
    return _PATH_IN_TEXT.sub(
        lambda path: shortened(path[0]) if _OF_A_MACHINE.search(path[0]) else path[0], text
    )
