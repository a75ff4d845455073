"""Excel workbooks."""

import shutil
import tempfile
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import IO, Any

from rdr.errors import InputError
from rdr.formats import files, streams
from rdr.formats.tables import cells
from rdr.formats.tables.cells import HEADER_ROWS, NoHeaderError, Row

# Excel's own limits.
SHEET_ROWS = 1_048_576
CELL_CHARACTERS = 32_767
EXACT_INTEGERS = 10**15


def read(path: Path | str, wanted: Sequence[str], content: IO[bytes] | None) -> Iterator[tuple[str, Row]]:
    """The rows of every sheet that has the header; the others are notes or charts."""
    with cells.open_seekable(path, content) as stream:
        try:
            yield from _read(stream, path, wanted)
        except InputError:
            raise
        except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
            problem = f"this is not a readable xlsx workbook ({error}). Save it again as .xlsx, without a password"
            raise InputError(problem, files.place(path)) from None


def _read(stream: IO[bytes], path: Path | str, wanted: Sequence[str]) -> Iterator[tuple[str, Row]]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    members = zipfile.ZipFile(stream).infolist()
    streams.check_ratio(sum(m.file_size for m in members), sum(m.compress_size for m in members), files.place(path))
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which are not read
    book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
    seen, found = [], False
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs state a wrong size, which would hide rows
        rows = enumerate(sheet.iter_rows(values_only=True), 1)
        for _, values in islice(rows, HEADER_ROWS):
            seen.append(values)
            if names := cells.header(values, wanted):
                break
        else:
            continue
        found = True
        name = files.place(path, f"sheet {sheet.title}" if len(book.worksheets) > 1 else None)
        for number, values in rows:
            if not all(map(cells.is_empty, values)):
                values = [unescape(value) if isinstance(value, str) else cells.json_value(value) for value in values]
                yield f"{name}, row {number}", cells.named(names, values)
    if not found:
        raise NoHeaderError(wanted, seen[:3], path)


def write(stream: IO[bytes], columns: list[str], rows: Iterable[Row]) -> None:
    """Rows past a sheet's limit go on to another sheet."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with tempfile.TemporaryDirectory() as scratch:
        # Zipping seeks backwards, which a pipe or a packed stream cannot.
        path = Path(scratch, "book.xlsx")
        book = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "nan_inf_to_errors": True})
        book.use_zip64()
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same rows give the same bytes
        rows = iter(rows)
        first = list(islice(rows, 100))
        while True:
            sheet = _add_sheet(book, columns, first)
            number = 0
            for part in (first, islice(rows, SHEET_ROWS - 1 - len(first))):
                for row in part:
                    number += 1
                    _write_row(sheet, number, [row.get(name) for name in columns])
            sheet.autofilter(0, 0, number, max(len(columns) - 1, 0))
            if not (first := list(islice(rows, 100))):
                break
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        with path.open("rb") as finished:
            shutil.copyfileobj(finished, stream)


def _add_sheet(book: Any, columns: list[str], sample: list[Row]) -> Any:
    sheet = book.add_worksheet()
    bold = book.add_format({"bold": True})
    for number, name in enumerate(columns):
        # A Chinese character is two columns wide, as it is two bytes in GBK.
        texts = [name, *(cells.as_text(row.get(name))[:60] for row in sample)]
        sheet.set_column(number, number, min(60, 3 + max(len(text.encode("gbk", "replace")) for text in texts)))
        sheet.write_string(0, number, name, bold)
    sheet.freeze_panes(1, 0)
    return sheet


def _write_row(sheet: Any, number: int, values: list[Any]) -> None:
    for column, value in enumerate(values):
        if value is None:
            continue
        if isinstance(value, bool):
            sheet.write_boolean(number, column, value)
        elif isinstance(value, float) or (isinstance(value, int) and abs(value) < EXACT_INTEGERS):
            sheet.write_number(number, column, value)
        else:
            text = cells.as_text(value)
            if len(text) > CELL_CHARACTERS:
                text = f"{text[: CELL_CHARACTERS - 100]}… [cut: an xlsx cell cannot hold {len(text):,} characters]"
            if text.startswith("<r>") and text.endswith("</r>"):
                # XlsxWriter would take this for its own rich text markup, and write it unescaped.
                sheet.write_rich_string(number, column, text[:1], text[1:2], text[2:])
            else:
                sheet.write_string(number, column, text)
