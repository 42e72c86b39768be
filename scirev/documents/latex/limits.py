"""What one paper may cost, and why a paper is skipped."""

from enum import StrEnum

from scirev.errors import ScirevError

MIB = 2**20
MAX_TEX_BYTES = 16 * MIB
MAX_UNPACKED_BYTES = 512 * MIB
MAX_FILES = 20_000
# TeX's own limit on groups.
MAX_NESTING = 255
MAX_INPUT_DEPTH = 30
MAX_STEPS = 300_000


class SkipReason(StrEnum):
    PDF_ONLY = "pdf_only"
    WITHDRAWN = "withdrawn"
    NO_TEX = "no_tex"
    CORRUPT = "corrupt"
    UNREADABLE = "unreadable"
    OVERSIZED = "oversized"
    TOO_DEEP = "too_deep"
    DUPLICATE = "duplicate"

    @property
    def is_fault(self) -> bool:
        """arXiv holds some papers without a source, and a second copy does no harm."""
        return self not in (SkipReason.PDF_ONLY, SkipReason.WITHDRAWN, SkipReason.DUPLICATE)


class RefusedPaper(ScirevError):
    """One paper cannot be read; others still can. It `is_transient` if the disk or the network failed."""

    def __init__(self, reason: SkipReason, detail: str, is_transient: bool = False) -> None:
        super().__init__(reason, detail, is_transient)
        self.reason, self.detail, self.is_transient = reason, detail, is_transient

    def __str__(self) -> str:
        return self.detail


class Budget:
    """Bounds the time spent on one paper, in a way that is the same on every machine."""

    def __init__(self) -> None:
        self._left = MAX_STEPS

    def spend(self, steps: int = 1) -> None:
        self._left -= steps
        if self._left < 0:
            raise RefusedPaper(
                SkipReason.OVERSIZED, f"more than {MAX_STEPS:,} comments, commands and paragraphs to follow"
            )


def check_nesting(depth: int, what: str, limit: int = MAX_NESTING) -> None:
    if depth > limit:
        raise RefusedPaper(SkipReason.TOO_DEEP, f"{what} are nested more than {limit} deep")
