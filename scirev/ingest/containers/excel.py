"""Excel and OpenDocument workbooks: every visible sheet that has a known header."""

import io
import zipfile
from collections.abc import Collection, Iterator

from scirev.errors import NotAnInput, RefusedFile
from scirev.ingest.containers.cells import cell_text
from scirev.ingest.containers.header import MAX_TITLE_LINES, Header, find_header
from scirev.ingest.containers.input_file import MAX_UNSTREAMED_BYTES, MIB, InputFile, read_whole
from scirev.ingest.containers.record import HeaderTest, Record

WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def records(file: InputFile, is_header: HeaderTest, numbered: Collection[int] = ()) -> Iterator[Record]:
    if not file.head.startswith((_ZIP, _OLD_EXCEL)):
        return
    import python_calamine as calamine

    with file.open() as stream:
        content = read_whole(stream, "a workbook")
    try:
        if content.startswith(_ZIP):
            _check_archive(zipfile.ZipFile(io.BytesIO(content)))
        workbook = calamine.load_workbook(io.BytesIO(content))
        for sheet in workbook.sheets_metadata:
            if (
                sheet.visible == calamine.SheetVisibleEnum.Visible
                and sheet.typ == calamine.SheetTypeEnum.WorkSheet
            ):
                try:
                    cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=True)
                    merged = cells.merged_cell_ranges
                except calamine.MergedCellsNotSupported:
                    cells, merged = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False), []
                values = cells.to_python(skip_empty_area=False)
                rows = [[cell_text(value) or "" for value in row] for row in values]
                _fill(rows, merged)
                yield from _sheet_records(rows, sheet.name, is_header, numbered)
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        # Word documents and slides come in the same wrappers.
        refusal = RefusedFile if file.suffix in WORKBOOK_SUFFIXES else NotAnInput
        raise refusal(f"not a workbook that can be read: {error}") from error


def sheet_names(file: InputFile) -> tuple[str, ...]:
    """Of a workbook whose records have been read."""
    import python_calamine as calamine

    with file.open() as stream:
        return tuple(calamine.load_workbook(io.BytesIO(read_whole(stream, "a workbook"))).sheet_names)


def _check_archive(archive: zipfile.ZipFile) -> None:
    if not _WORKBOOK_MEMBERS.intersection(archive.namelist()):
        raise NotAnInput("a zip archive that is not a workbook; unpack it first")
    if sum(member.file_size for member in archive.infolist()) > MAX_UNSTREAMED_BYTES:
        raise RefusedFile(
            f"the workbook unpacks to more than {MAX_UNSTREAMED_BYTES // MIB} MiB; save it as CSV"
        )


def _fill(rows: list[list[str]], merged: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """Only the first of some merged cells holds their value."""
    for (top, left), (bottom, right) in merged:
        if top >= len(rows) or left >= len(rows[top]):
            continue
        # A heading across the table is no value of the columns that it covers.
        end = min(right + 1, len(rows[top])) if any(rows[top][:left]) else left + 1
        for row in rows[top : bottom + 1]:
            row[left:end] = [rows[top][left]] * (end - left)


def _sheet_records(
    rows: list[list[str]], name: str, is_header: HeaderTest, numbered: Collection[int]
) -> Iterator[Record]:
    if found := find_header(rows[:MAX_TITLE_LINES], is_header):
        header = Header(found.cells, found.line, numbered, name)
        body = enumerate(rows[found.line :], start=found.line + 1)
        yield from filter(None, (header.record(line, row, "\t".join(row)) for line, row in body))
