"""Tables with a column for each label, which hold the number of votes for it."""

import polars as pl

from scirev.errors import RefusedFile
from scirev.ingest.readers.ratings.layout import Layout
from scirev.ingest.readers.ratings.profile import Profile, mutual_agreement
from scirev.ingest.readers.vocabulary import ANSWERS, SUMMARIES, is_numbered_rater, key_of, words
from scirev.privacy.pseudonyms import is_code

_MIN_ROWS, _MIN_UNEVEN_ROWS, _MIN_ROWS_WITHOUT_ZERO = 3, 5, 8
_MOST = 0.7


def refuse_counts(layout: Layout, columns: list[str]) -> None:
    """For the columns that would be taken for annotators."""
    profiles = {column: Profile(layout.sheet.cells(column)) for column in layout.other_columns}
    counted = {
        column: profile
        for column, profile in profiles.items()
        if profile.is_numeric and all(number >= 0 and number.is_integer() for number in profile.numbers)
    }
    if not counted.keys() >= set(columns) or any(map(is_numbered_rater, columns)):
        return
    # A label can have a name that no annotator has, such as `Concision`.
    wider = [column for column in counted if column in columns or not SUMMARIES.intersection(words(column))]
    if all(key_of(column) in ANSWERS for column in columns) or any(
        _share_out_votes({column: counted[column] for column in group})
        for group in {tuple(columns), tuple(wider)}
    ):
        raise RefusedFile(
            "its columns seem to be labels, with counts of the votes for each, which do not tell who "
            "gave them. Save a row for each rating; or, if they are annotators, "
            f"give {layout.setting('annotator', *columns)}"
        )


def _share_out_votes(profiles: dict[str, Profile]) -> bool:
    numbers = {number for profile in profiles.values() for number in profile.numbers}
    votes = pl.DataFrame([profile.cells.cast(pl.Float64, strict=False) for profile in profiles.values()])
    sums = votes.sum_horizontal()
    if sums.n_unique() == 1:
        return (
            len(sums) >= (_MIN_ROWS if 0 in numbers else _MIN_ROWS_WITHOUT_ZERO)
            and (sums[0] > 1 or len(profiles) > 2)
            and any(len(profile.numbers) > 1 for profile in profiles.values())
        )
    if len(sums) < _MIN_UNEVEN_ROWS or 0 not in numbers or max(numbers) < 2 or all(map(is_code, profiles)):
        return False
    # Where some votes are missing, the columns still rise at each other's cost.
    n_usual = (sums == sums.mode().max()).sum()
    n_unequal = (votes.min_horizontal() < votes.max_horizontal()).sum()
    return min(n_usual, n_unequal) >= _MOST * len(sums) and mutual_agreement(list(profiles.values())) < 0
