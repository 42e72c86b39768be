"""What an export holds, and what it leaves out."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import duckdb

from scirev.export.splits.shares import TOLERANCE, Shares


class Kind(NamedTuple):
    """Exported revisions that are alike in these respects."""

    dataset: str
    format: str
    licence: str
    split: str
    is_model_written: bool
    labels_by: str | None
    is_revision_by: str | None


@dataclass(frozen=True)
class Tally:
    kinds: Mapping[Kind, int]
    # By reason: how many, and what it means.
    left_out: Mapping[str, tuple[int, str]]
    n_groups: int
    largest_group: int

    @property
    def total(self) -> int:
        return sum(self.kinds.values())

    def by(self, field: str, **alike: object) -> Counter[str]:
        """The revisions for each value of a field of Kind."""
        counts: Counter[str] = Counter()
        for kind, n in self.kinds.items():
            if all(getattr(kind, name) == value for name, value in alike.items()) and getattr(kind, field):
                counts[getattr(kind, field)] += n
        return counts

    def omissions(self) -> Iterator[str]:
        return (f"{n:>9,}  {reason}: {meaning}" for reason, (n, meaning) in self.left_out.items())

    def missed_shares(self, shares: Shares) -> str | None:
        sizes = self.by("split")
        missed = [
            f"{split} has {sizes[split] / self.total:.0%} instead of {share:.0%}"
            for split, share in shares.by_split.items()
            if abs(sizes[split] / self.total - share) > TOLERANCE or (share and not sizes[split])
        ]
        if not missed:
            return None
        return (
            f"The shares are not met: {', '.join(missed)}. A group cannot be divided, and there are "
            f"{self.n_groups:,}. The largest holds {self.largest_group / self.total:.0%} of the revisions."
        )


def tally(database: duckdb.DuckDBPyConnection, meanings: Mapping[str, str]) -> Tally:
    counts = database.execute(
        f"SELECT reason, {', '.join(Kind._fields)}, count(*) FROM judged GROUP BY ALL ORDER BY ALL"
    ).fetchall()
    left_out: Counter[str] = Counter()
    for reason, *_, n in counts:
        left_out[reason] += n
    [(n_groups, largest)] = database.execute(
        "SELECT count(*), coalesce(max(n), 0) FROM (SELECT count(*) AS n FROM chosen GROUP BY group_id)"
    ).fetchall()
    return Tally(
        {Kind(*kind): n for reason, *kind, n in counts if reason is None},
        {reason: (left_out[reason], meaning) for reason, meaning in meanings.items() if left_out[reason]},
        n_groups,
        largest,
    )
