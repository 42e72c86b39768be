"""An absolute path tells who its owner is and how their machine is laid out, so none is published."""

import re

# Also for Polars, whose expressions cannot look around.
ABSOLUTE_PATH = (
    r"^(?:(?:file://|~)?(?:/[\w.~][^/\n\\{}$]*){2,}/?|(?:[A-Za-z]:|\\\\\w+)(?:[\\/][^\\/\n{}$]+){2,})$"
)
_ABSOLUTE_PATH = re.compile(ABSOLUTE_PATH)
_MAX_PATH_LENGTH = 400


def without_folder(value: str) -> str:
    r"""The last part of a value that is an absolute path, and any other value as it is.

    >>> [without_folder(v) for v in ("/home/x/my data/a.tex", r"C:\Users\x\b.tex", "and/or", "/ 2 / 3")]
    ['a.tex', 'b.tex', 'and/or', '/ 2 / 3']
    """
    if len(value) > _MAX_PATH_LENGTH or not _ABSOLUTE_PATH.match(value):
        return value
    return re.split(r"[\\/]", value.rstrip("/"))[-1]
