"""Groups small pieces, such as a worker's jobs or the tasks of one file."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Piece = TypeVar("Piece")


def batched(
    pieces: Iterable[Piece], size_of: Callable[[Piece], int], max_count: int, max_size: int
) -> Iterator[list[Piece]]:
    """Runs of pieces within both limits. A piece over `max_size` is a run of its own.

    >>> list(batched([1, 1, 1, 9, 2, 3], int, max_count=2, max_size=5))
    [[1, 1], [1], [9], [2, 3]]
    """
    batch: list[Piece] = []
    size = 0
    for piece in pieces:
        if batch and (len(batch) == max_count or size + size_of(piece) > max_size):
            yield batch
            batch, size = [], 0
        batch.append(piece)
        size += size_of(piece)
    if batch:
        yield batch
