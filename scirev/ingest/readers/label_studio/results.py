"""The answer in one control's `value`."""

from typing import Any, NamedTuple

from scirev.ingest.containers.cells import Scalar, as_text

# With any of these, the value is a region or an answer about one.
REGION_KEYS = frozenset({"start", "end", "x", "points", "rle", "ranges", "sequence", "startOffset"})
_ANSWER_KEYS = ("choices", "taxonomy", "rating", "number", "text")


class Result(NamedTuple):
    control: str
    # None for a control that is not scored.
    labels: list[str] | None
    # Label Studio's name for the kind of control, where the export gives it.
    kind: str = ""
    # Which of a task's several images or pages the answer is about.
    item_index: int | None = None


def labels_of(value: Any) -> list[str] | None:
    """
    >>> labels_of({"taxonomy": [["Style", "Tone"], ["Content"]]}), labels_of({"rating": 4})
    (['Style > Tone', 'Content'], ['4'])
    >>> labels_of({"start": 0, "end": 2, "text": "ab"}) is None
    True
    """
    if not isinstance(value, dict) or REGION_KEYS.intersection(value):
        return None
    answer: Any = next((value[key] for key in _ANSWER_KEYS if key in value), {})
    paths = [
        entry if isinstance(entry, list) else [entry]
        for entry in (answer if isinstance(answer, list) else [answer])
    ]
    if not all(isinstance(node, Scalar) for path in paths for node in path):
        return None
    return list(filter(None, (" > ".join(filter(None, map(as_text, path))) for path in paths)))


def is_result(value: Any) -> bool:
    """Whether a flat export's cell has a shape that only a control gives it."""
    if isinstance(value, list):
        return bool(value) and all(isinstance(entry, dict) and is_result(entry) for entry in value)
    if not isinstance(value, dict):
        return False
    if REGION_KEYS.intersection(value):
        return any(key.endswith("labels") or key in _ANSWER_KEYS for key in value)
    return any(value.keys() == {key} for key in _ANSWER_KEYS) and not isinstance(value.get("text"), str)
