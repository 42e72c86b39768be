"""Keeps text from running as a formula when a CSV is opened in a spreadsheet."""

import re

# These keep to what Python, Polars and DuckDB all read alike.
FORMULA = r"^(?:[\t\r]|\s*[=+@-])"
NUMBER = r"^-[0-9]*\.?[0-9]+$"


def inert(text: str) -> str:
    """
    >>> [inert(text) for text in ("=1+1", " @x", "-1.5", "a = b")]
    ["'=1+1", "' @x", '-1.5', 'a = b']
    """
    return f"'{text}" if re.match(FORMULA, text) and not re.fullmatch(NUMBER, text) else text
