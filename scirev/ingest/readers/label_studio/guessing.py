"""Which columns of a flat export are controls, where no disagreement shows it."""

import polars as pl

from scirev.ingest.readers import vocabulary
from scirev.ingest.readers.ratings.profile import Profile
from scirev.ingest.readers.vocabulary import is_criterion, key_of, words
from scirev.privacy.person_fields import is_person_field

_TEXTS_AND_IDS = frozenset(
    {"before", "after", "image", "audio", "video", "html", "meta", "url"}
    | {*vocabulary.SHOWN_TEXTS, *vocabulary.ITEMS, *vocabulary.USUAL_ITEMS, *vocabulary.PAPERS}
)
_OF_DATA = (vocabulary.NOT_RATINGS - {"is", "has"}) | vocabulary.VARIANTS | {"question", "uri"}


def likely_controls(cells: dict[str, list[str]], has_controls: bool, has_overlap: bool) -> list[str]:
    """Of the columns that never differ within a task, given with a cell for each task."""
    profiles = {
        column: Profile(pl.Series(values, dtype=pl.String))
        for column, values in cells.items()
        if key_of(column) not in _TEXTS_AND_IDS and not is_person_field(column)
    }
    short = [column for column, profile in profiles.items() if profile.can_be_ratings]
    undescribed = [column for column in short if not _OF_DATA.intersection(words(column))]
    if has_controls and has_overlap:
        # People who differ on one question hardly agree throughout on another.
        return list(filter(is_criterion, undescribed))
    asking = [c for c in undescribed if is_criterion(c) or vocabulary.LABEL_WORDS.intersection(words(c))]
    repeating = [c for c in undescribed if profiles[c].is_scale and len(set(cells[c])) < len(cells[c])]
    likely = [column for column in undescribed if column in asking or column in repeating]
    if likely or has_controls:
        return likely
    # Annotators answered something, so the only column left holds it.
    return next((columns for columns in (undescribed, short) if len(columns) == 1), [])
