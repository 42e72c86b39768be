"""What a run did."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class FailedCheck:
    name: str
    # Otherwise it only warns.
    blocks: bool
    verdict: str
    advice: str


@dataclass(frozen=True)
class RunReport:
    warehouse: Path
    is_published: bool
    has_report: bool
    # Those that were new or had changed.
    files_read: int
    # The keys of the assets that had work to do. The others were up to date.
    recomputed: list[str]
    n_checks: int
    failed_checks: list[FailedCheck]
    errors: list[str]
    # Each file that is refused, with the cause, if it is new, has changed or lies under a path of this run.
    refused: dict[Path, str] = field(default_factory=dict)
    forgotten: list[Path] = field(default_factory=list)
    # The locations of the sources that changed, or lie under a path of this run.
    concerned: list[str] = field(default_factory=list)
