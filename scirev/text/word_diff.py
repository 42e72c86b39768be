"""The edits between two texts, as stretches to mark up."""

from collections.abc import Iterable
from typing import NamedTuple

from scirev.edits import Edit, find_edits
from scirev.text import fold


class Stretch(NamedTuple):
    text: str
    is_changed: bool


def word_diff(
    before: str, after: str, before_is_cut: bool = False, after_is_cut: bool = False
) -> tuple[list[Stretch], list[Stretch]]:
    """Each text in stretches. What lies beyond the end of a cut text is unknown, not changed.

    >>> sides = word_diff("We show it.", "We prove it.")
    >>> [[stretch.text for stretch in side if stretch.is_changed] for side in sides]
    [['show'], ['prove']]
    """
    return stretches(before, after, find_edits(before, after, before_is_cut, after_is_cut))


def stretches(before: str, after: str, edits: Iterable[Edit]) -> tuple[list[Stretch], list[Stretch]]:
    """The same from edits that are at hand. Those of only spacing or ligatures are not marked."""
    spans = [(slice(a, b), slice(c, d)) for _, a, b, c, d in edits if fold(before[a:b]) != fold(after[c:d])]
    return _marked(before, (old for old, _ in spans)), _marked(after, (new for _, new in spans))


def _marked(text: str, spans: Iterable[slice]) -> list[Stretch]:
    parts, position = [], 0
    for span in spans:
        if text[span]:
            parts += [Stretch(text[position : span.start], False), Stretch(text[span], True)]
            position = span.stop
    return [part for part in (*parts, Stretch(text[position:], False)) if part.text]
