"""Decoding and comparing text."""

import hashlib
import os
import re
import unicodedata

_ASCII_SPACE = bytes(code for code in range(128) if chr(code).isspace())


def decode(data: bytes) -> str:
    # Most commands never get here, and need not wait for the import.
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""


def spelt(path: os.PathLike[str] | str) -> str:
    """A path as text that can be stored, even if its bytes are not UTF-8."""
    return os.fsencode(path).decode(errors="backslashreplace")


def unspelt(text: str) -> str:
    return re.sub(r"\\x([89a-f][0-9a-f])", lambda byte: os.fsdecode(bytes.fromhex(byte[1])), text)


def fold(text: str) -> bytes:
    """The form in which copies of a text are compared: no ligatures and no white space.

    NFKD equates the same texts as NFKC, and also keeps a text that was cut before an accent a prefix
    of the whole.

    >>> fold("a ﬁxed\\u00a0set") == fold("a fixed  set")
    True
    """
    if text.isascii():
        return text.encode().translate(None, _ASCII_SPACE)
    return "".join(unicodedata.normalize("NFKD", text).split()).encode()


def digest(*parts: bytes) -> str:
    """A short id that is the same on every machine and in every release."""
    return hashlib.sha256(b"\n".join(parts)).hexdigest()[:16]
