"""Tells a file that was moved, and perhaps corrected, from another one of the same name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product, takewhile
from operator import eq

from scirev.datasets.contents import MOST, Contents
from scirev.datasets.files import TableFile

_MAX_COMPARISONS = 100_000


def moved_from(new: Sequence[TableFile], gone: Sequence[TableFile]) -> Iterator[tuple[TableFile, TableFile]]:
    """Among files of one name, each that has gone with the new one that has its items and annotators.

    Where several match, equal content decides, then equal folders. A tie replaces nothing.
    """
    likeness = {
        (old, heir): (old.sha256 == heir.sha256, _n_equal_folders(old, heir))
        for old, heir in _candidates(new, gone)
        if old.sha256 == heir.sha256 or _match(old, heir)
    }
    rivals = defaultdict(list)
    for move, how_alike in likeness.items():
        for file in move:
            rivals[file].append(how_alike)
    for move, how_alike in likeness.items():
        if all(sum(other >= how_alike for other in rivals[file]) == 1 for file in move):
            yield move


def _candidates(new: Sequence[TableFile], gone: Sequence[TableFile]) -> Iterable[tuple[TableFile, TableFile]]:
    """Among thousands of namesakes, only those with equal content are compared."""
    if len(new) * len(gone) <= _MAX_COMPARISONS:
        return product(gone, new)
    by_content = {old.sha256: old for old in gone}
    return ((by_content[heir.sha256], heir) for heir in new if heir.sha256 in by_content)


def _match(old: TableFile, new: TableFile) -> bool:
    before, after = old.contents, new.contents
    return (
        bool(before.items)
        and before.annotators == after.annotators
        and (before.items == after.items or _differ_in_corrected_pairs(before, after))
        and not before.has_other_texts_than(after)
        and (not before.tasks or before.shares_a_task_with(after))
    )


def _differ_in_corrected_pairs(before: Contents, after: Contents) -> bool:
    """A pair without an id goes by its texts, so a correction of one of them gives it another."""
    lost = [before.pairs.get(item, set()) for item in before.items - after.items]
    gained = [after.pairs.get(item, set()) for item in after.items - before.items]
    gained_texts = {text for pairs in gained for pair in pairs for text in pair}
    return len(lost) == len(gained) <= (1 - MOST) * len(before.items) and all(
        any(not gained_texts.isdisjoint(pair) for pair in pairs) for pairs in lost
    )


def _n_equal_folders(old: TableFile, new: TableFile) -> int:
    return sum(takewhile(bool, map(eq, reversed(old.path.parts), reversed(new.path.parts))))
