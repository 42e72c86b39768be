"""Plain ratings: who gave which label to which item, however the table is laid out."""

from dataclasses import replace

from scirev.ingest.readers.base import TableReader
from scirev.ingest.readers.ratings.labels import DEFAULT_QUESTION, MISSING_RATING, checked_labels
from scirev.ingest.readers.ratings.rows import convert

__all__ = ["DEFAULT_QUESTION", "MISSING_RATING", "READER", "WIDE_READER", "checked_labels"]

# Their headers vary too much for required fields: see `Roles`. What is public varies with the file too.
READER = TableReader(name="ratings", required_fields=(), convert=convert, public_fields=frozenset())
WIDE_READER = replace(READER, name="wide_ratings")
