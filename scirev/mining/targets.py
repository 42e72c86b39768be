"""The live blocks of a paper, which are read closely only once a passage matches them."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from scirev.documents.latex.blocks import trimmed
from scirev.documents.latex.document import ScannedFile
from scirev.documents.latex.paragraphs import live_blocks
from scirev.documents.latex.prose import MAX_CHARACTERS
from scirev.text.words import Integers, Words

_SHORTEST = 12


class Targets:
    """Blocks are numbered through the files, in the order of each file."""

    def __init__(self, files: Sequence[ScannedFile]) -> None:
        self.files = files
        self.blocks: list[tuple[ScannedFile, int, int]] = []
        self._ends: dict[str, tuple[int, int, list[int]]] = {}
        for number, file in enumerate(files):
            found = [(file, a, b) for a, b in live_blocks(file) if _SHORTEST <= b - a <= 5 * MAX_CHARACTERS]
            self._ends[file.name] = number, len(self.blocks), [end for _, _, end in found]
            self.blocks += found
        self.file_numbers: Integers = np.repeat(
            np.arange(len(files)), [len(ends) for _, _, ends in self._ends.values()]
        )
        self._located: dict[int, tuple[ScannedFile, int, int, str]] = {}

    def words(self) -> Words:
        return Words([file.live[start:end] for file, start, end in self.blocks])

    def place_of(self, file: ScannedFile, offset: int) -> tuple[int, int]:
        """The number of the file, and of the block that holds or follows the offset."""
        number, first, ends = self._ends[file.name]
        return number, first + bisect_left(ends, offset)

    def located(self, number: int) -> tuple[ScannedFile, int, int, str]:
        """The block's file, offsets and source, without the markup around it."""
        if number not in self._located:
            file, start, end = self.blocks[number]
            self._located[number] = file, *trimmed(file.live, start, end)
        return self._located[number]

    def source(self, number: int) -> str:
        return self.located(number)[3]

    def reading_place(self, number: int) -> tuple[int, ...]:
        file, start, _ = self.blocks[number]
        return (*file.place, start)
