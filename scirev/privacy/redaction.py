"""Hides people in quarantined records.

A broken record cannot be trusted to keep a name where names belong. So a value is shown only where it is
known to be something else, and the record's line leads the owner to the original.
"""

import re
from collections.abc import Collection, Iterable

import msgspec
import polars as pl

from scirev.ingest.containers.record import Record, field_name
from scirev.privacy.person_fields import EMAIL, is_person_field
from scirev.privacy.pseudonyms import is_code
from scirev.text import decode

HIDDEN = "[hidden]"

_KEY = re.compile(r"""["']([\w-]{1,40})["']\s*:""")
_STRUCTURAL_KEY = re.compile(r"annot_\d|annotations|id|data|value|was_cancelled")
_STRING = r""""(?:[^"\\]|\\.)*+(?:"|\\?$)"""
# One JSON value, which may be cut. In a list of objects, the next key ends it.
_FIRST_VALUE = re.compile(rf"\s*(?:{_STRING}|\[(?:\s*{_STRING}\s*,?)*+)?", re.DOTALL)
_VALUE = re.compile(r"""[^\s"'{}\[\],;:|](?:[^\t\r\n"{}\[\],;|]*[^\s"'{}\[\],;:|])?""")
_LITERAL = re.compile(r"null|true|false|NaN|-?\d+\.\d+")
_NAMES_PER_PATTERN = 100


def redact(record: Record, public_fields: Collection[str], holds_people: bool = False) -> str:
    """The record's text, with only codes and the values of `public_fields` left wherever people can be."""
    if record.raw is None:
        raw = msgspec.json.encode(record.fields, enc_hook=str).decode()
    else:
        raw = (decode(record.raw) if isinstance(record.raw, bytes) else record.raw).rstrip("\r\n")
    if record.header and (holds_people or any(map(is_person_field, record.header))):
        public = [str(value) for key, value in record.fields.items() if field_name(key) in public_fields]
        return _hide(raw, keep={part for value in public for part in _VALUE.findall(value)})

    keys = [key for key in _KEY.finditer(raw) if _is_known(key[1], public_fields)]
    starts = [*(key.start() for key in keys), len(raw)]
    lead = raw[: starts[0]]
    parts = [lead if record.header else _hide_stray(lead)]
    for key, end in zip(keys, starts[1:], strict=True):
        value = _FIRST_VALUE.match(raw, key.end(), end) if field_name(key[1]) in public_fields else None
        shown = value.end() if value else key.end()
        parts += [raw[key.start() : shown], _hide(raw[shown:end])]
    return "".join(parts)


def _is_known(key: str, public_fields: Collection[str]) -> bool:
    """Any other key is treated as a value: with one column per annotator, keys are names."""
    name = field_name(key)
    return name in public_fields or is_person_field(name) or bool(_STRUCTURAL_KEY.fullmatch(name))


def _hide(text: str, keep: Collection[str] = ()) -> str:
    def shown(value: str) -> str:
        return value if value in keep or _LITERAL.fullmatch(value) or is_code(value) else HIDDEN

    return _VALUE.sub(lambda value: shown(value[0]), text)


def _hide_stray(text: str) -> str:
    """Text outside any field is a piece of some record if it has cells or quotes, and else a remark."""
    if re.search(r"""["',;|\t]""", text):
        return _hide(text)
    return re.sub(r"\w+", lambda word: word[0] if word[0].islower() or is_code(word[0]) else HIDDEN, text)


def hide_people(text: pl.Expr, names: Iterable[str]) -> pl.Expr:
    """Hides e-mail addresses, and known annotators wherever their names stand."""
    text = text.str.replace_all(EMAIL, HIDDEN)
    patterns = [pl.escape_regex(name) for name in sorted(names, key=len, reverse=True) if "@" not in name]
    # In batches, to stay under the regex engine's size limit.
    for start in range(0, len(patterns), _NAMES_PER_PATTERN):
        anyone = "|".join(patterns[start : start + _NAMES_PER_PATTERN])
        text = text.str.replace_all(rf"(?i)\b{{start-half}}(?:{anyone})\b{{end-half}}", HIDDEN)
    return text
