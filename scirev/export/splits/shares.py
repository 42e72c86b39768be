"""The seed and the shares, which together name an assignment."""

from dataclasses import dataclass

from scirev.schema.splits import SPLIT_NAMES

# How far a split may be from its share.
TOLERANCE = 0.05


@dataclass(frozen=True)
class Shares:
    """The three proportions need not add up to anything."""

    proportions: tuple[float, float, float] = (80, 10, 10)
    seed: int = 0

    @property
    def by_split(self) -> dict[str, float]:
        return {
            name: proportion / sum(self.proportions)
            for name, proportion in zip(SPLIT_NAMES, self.proportions, strict=True)
        }

    @property
    def name(self) -> str:
        """
        >>> Shares((0.7, 0.2, 0.1), 3).name, Shares((7, 2, 1), 3).name
        ('seed-3-shares-70-20-10', 'seed-3-shares-70-20-10')
        """
        return f"seed-{self.seed}-shares-" + "-".join(f"{100 * share:g}" for share in self.by_split.values())
