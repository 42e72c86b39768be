"""Tells plain pairs from ratings, and from tables that are neither."""

from collections import Counter
from typing import NamedTuple

from scirev.errors import NotAnInput, RefusedFile
from scirev.ingest import siblings
from scirev.ingest.containers import excel
from scirev.ingest.containers.input_file import MIB, InputFile
from scirev.ingest.containers.record import field_name
from scirev.ingest.containers.sheet import Sheet
from scirev.ingest.misses import closest_miss
from scirev.ingest.readers import pairs, ratings, vocabulary
from scirev.ingest.readers.base import Origin, Reader
from scirev.ingest.readers.hints import Hints
from scirev.ingest.readers.ratings import nested
from scirev.ingest.readers.ratings.layout import n_distinct
from scirev.ingest.readers.ratings.profile import Profile
from scirev.ingest.readers.ratings.stray_rows import FILLED_DOWN, is_written_once
from scirev.ingest.readers.ratings.wide import may_name_annotator
from scirev.ingest.readers.ratings.workbook import layouts_of
from scirev.ingest.readers.roles import Roles
from scirev.ingest.sampling import SAMPLED_RECORDS, Sample, keys_of
from scirev.privacy.pseudonyms import Pseudonyms

# The rated pairs need not be the first.
_SEARCHED_RECORDS = 20_000
_FEW_RECORDS = 5
_LARGE_BYTES = 32 * MIB


class Plain(NamedTuple):
    reader: Reader
    hints: Hints
    annotator: str | None = None
    question: str | None = None
    guesses: tuple[str, ...] = ()
    awaits_sibling: bool = False
    sheet_names: tuple[str, ...] = ()
    merged_column: str | None = None


def plain_reading(sample: Sample, hints: Hints, file: InputFile | None, container: str) -> Plain:
    """Raises RefusedFile."""
    headers = Counter(map(keys_of, sample.pieces))
    keys = list(dict.fromkeys(key for header in headers for key in header))
    hints = _applicable(hints, keys)
    roles = Roles(keys, hints)
    origin = Origin(file.stem if file else "", "", Pseudonyms(b""), hints=hints)
    has_labels = bool(roles.labels or roles.crowd_answers) or any(map(vocabulary.is_criterion, roles.free))
    own_column = siblings.own_column(roles, origin.stem)
    if file and (has_labels or own_column) and not roles.annotators:
        origin.annotator = siblings.annotator_of(file, sample.fill(SAMPLED_RECORDS).sheets()[0], hints)
        origin.question = siblings.question_of(file)
        if origin.annotator and own_column:
            origin.hints = hints = hints._replace(columns=(*hints.columns, ("label", own_column)))
        has_labels = True

    if roles.has_texts:
        is_workbook = container == "excel"
        may_be_rated = (
            (has_labels and bool(roles.annotators or origin.annotator or is_workbook))
            or bool(roles.given["annotator"])
            or sum(map(may_name_annotator, roles.free)) > 1
            or _has_nested_ratings(sample, roles)
        )
        if not may_be_rated or not _has_ratings(sample.fill(_SEARCHED_RECORDS).sheets(), origin):
            awaits_sibling = has_labels and not (roles.annotators or origin.annotator)
            return _as_pairs(sample, roles, hints, container)._replace(awaits_sibling=awaits_sibling)
    elif (
        file
        and not (roles.annotators and has_labels)
        and (closest_miss(keys)[1] or file.path.stat().st_size > _LARGE_BYTES)
    ):
        _check_start(sample.fill(SAMPLED_RECORDS).sheets(), origin)
    is_long = len(roles.annotators) == 1 or origin.annotator
    reader = ratings.READER if is_long else ratings.WIDE_READER
    sheet_names = excel.sheet_names(file) if file and container == "excel" else ()
    return Plain(reader, hints, origin.annotator, origin.question, sheet_names=sheet_names)


def _has_nested_ratings(sample: Sample, roles: Roles) -> bool:
    columns = list(filter(nested.may_hold_ratings, roles.free))
    sheets = sample.sheets() if columns else []
    return any(
        nested.has_objects(sheet, column) for sheet in sheets for column in columns if column in sheet.columns
    )


def _applicable(hints: Hints, keys: list[str]) -> Hints:
    """--columns holds for a whole folder, whose files need not all have those columns."""
    lacking = Roles(keys, hints).lacking
    if lacking and hints.is_named:
        role, column = lacking[0]
        # The name of an annotator's column is the name of a person.
        place = [given for _, given in hints.columns].index(column) + 1
        what = f"of entry {place}" if role in ("annotator", "ignore") else f"`{column}`"
        raise RefusedFile(f"it lacks the column {what}, which --columns names for `{role}`")
    if any(role != "ignore" for role, _ in lacking):
        return hints._replace(columns=())
    return hints


def _has_ratings(sheets: list[Sheet], origin: Origin) -> bool:
    try:
        return any(layout.answers for layout in layouts_of(sheets, origin))
    except RefusedFile:
        # The whole file may settle what its start leaves in doubt, or else is refused for it.
        return True


def _check_start(sheets: list[Sheet], origin: Origin) -> None:
    """Refuses early a large table that is plainly something else, and one that is nearly another format."""
    try:
        layouts_of(sheets, origin)
    except RefusedFile as refusal:
        has_late_columns = any(
            sheet.is_empty(column) and may_name_annotator(column)
            for sheet in sheets
            for column in sheet.columns
        )
        if isinstance(refusal, NotAnInput) and not has_late_columns:
            raise


def _as_pairs(sample: Sample, roles: Roles, hints: Hints, container: str) -> Plain:
    """The hints of the result name each column that the reader of pairs would not find by itself."""
    sheet = Sample(iter(sample.fill(SAMPLED_RECORDS).pieces)).fill(SAMPLED_RECORDS).sheets()[0]
    texts = [
        Profile(sheet.cells(column)) for column in (roles.before, roles.after) if column in sheet.columns
    ]
    is_in_doubt = not roles.given["before"] and (len(sheet) > _FEW_RECORDS or not hints.is_named)
    if is_in_doubt and len(texts) == 2 and all(text.is_numeric for text in texts):
        raise NotAnInput(
            "not recognised: its `before` and `after` are numbers, not texts. "
            "To load it, give --columns before=before"
        )
    item, guesses = next(iter(roles.given["item"]), None), []
    merged = roles.paper if container in ("csv", "excel") and roles.paper in sheet.columns else None
    if merged and is_written_once(sheet.cells(merged)):
        sheet = sheet.with_column(merged, sheet.cells(merged).forward_fill())
        guesses.append(FILLED_DOWN.format(merged))
    else:
        merged = None
    if item is None and "id" not in map(field_name, roles.columns) and (item := _unique_id(sheet, roles)):
        guesses.append(f"Took `{item}` for the id of each pair.")
    found = [("item", item), ("before", roles.before), ("after", roles.after)]
    found += [(role, column) for role in ("paper_id", "ignore") for column in roles.given[role]]
    columns = tuple(
        (role, column)
        for role, column in found
        if column and field_name(column) != role.replace("item", "id")
    )
    return Plain(pairs.READER, hints._replace(columns=columns), guesses=tuple(guesses), merged_column=merged)


def _unique_id(sheet: Sheet, roles: Roles) -> str | None:
    papers = [sheet.cells(roles.paper)] if roles.paper and roles.paper in sheet.columns else []
    for column in filter(sheet.columns.__contains__, roles.items):
        cells = sheet.cells(column)
        # A `task` or an `example` can also be a kind of pair, or a text.
        is_named_so = vocabulary.words(column)[-1] in ("id", "item")
        is_id = is_named_so or (len(sheet) > 1 and not Profile(cells).is_prose)
        if is_id and not sheet.is_empty(column) and n_distinct(cells, *papers) == len(sheet):
            return column
    return None
