"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from rdr.errors import InputError
from rdr.formats import files
from rdr.formats.tables.cells import HEADER_ROWS, NoHeaderError, Row, as_text, header, is_empty, named

_SEPARATORS = {".csv": ",\t;|", ".tsv": "\t,;|"}
# A spreadsheet would run these as formulas. An apostrophe in front keeps them text, and reading takes it off again.
_FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-](?![\d.]*\Z))")


def read(
    path: Path | str,
    wanted: Sequence[str],
    kind: str,
    encoding: str | None,
    on_error: files.OnError,
    content: IO[bytes] | None,
) -> Iterator[tuple[str, Row]]:
    csv.field_size_limit(files.MAX_RECORD)
    with files.open_text(path, encoding, content) as text:
        lines = files.lines_of(text, path)
        head = list(islice(lines, HEADER_ROWS))
        if all(map(is_empty, head)) and len(head) < HEADER_ROWS:
            return
        skipped, separator, names = _find_header(head, wanted, _SEPARATORS[kind], path)
        spaced = f"{separator} " in head[skipped - 1]  # typed as `a, b`; otherwise a cell's blanks are its own
        reader = csv.reader(chain(head[skipped:], lines), delimiter=separator, skipinitialspace=spaced, strict=True)
        name = files.place(path)
        while True:
            line = skipped + reader.line_num + 1
            try:
                cells = next(reader, None)
            except csv.Error:
                last = skipped + reader.line_num
                where = f"line {line}" if last == line else f"lines {line} to {last}"
                problem = 'a cell opens with " but does not end with one. Quote the whole cell, and double each " in it'
                on_error(InputError(problem, files.place(path, where)))
                continue
            if cells is None:
                return
            if all(map(is_empty, cells)):
                continue
            try:
                cells = [_unguard(files.check_text(cell, path, line)) for cell in cells]
                yield f"{name}, line {line}", _row(names, cells, separator, f"{name}, line {line}")
            except InputError as error:
                on_error(error)


def _find_header(
    head: list[str], wanted: Sequence[str], separators: str, path: Path | str
) -> tuple[int, str, list[str]]:
    """How many lines the header ends after, the separator that cuts it into most columns, and their names."""
    seen = []
    for start in range(len(head)):
        found = []
        for separator in separators:
            reader = csv.reader(head[start:], delimiter=separator, skipinitialspace=True)
            with suppress(csv.Error):
                seen.append(next(reader))
                if names := header(seen[-1], wanted):
                    found.append((start + reader.line_num, separator, names))
        if found:
            return max(found, key=lambda choice: len(choice[2]))
    files.check_text("".join(head), path)
    raise NoHeaderError(wanted, seen[: 3 * len(separators)], path)


def _row(names: list[str], cells: list[str], separator: str, place: str) -> Row:
    if len(names) == 1:
        return {names[0]: separator.join(cells)}
    if len(cells) > len(names) and not all(map(is_empty, cells[len(names) :])):
        problem = f"this row has {len(cells)} cells and the header {len(names)}. Quote cells that hold {separator!r}"
        raise InputError(problem, place)
    return named(names, cells, "")


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _guard(value: Any) -> str:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else as_text(value)


def write(stream: IO[bytes], columns: list[str], rows: Iterable[Row], kind: str) -> None:
    # Without the byte order mark, Excel takes the file for the system's legacy encoding.
    text = io.StringIO("\ufeff", newline="")
    text.seek(0, io.SEEK_END)
    writer = csv.writer(text, delimiter=_SEPARATORS[kind][0])
    writer.writerow(map(_guard, columns))
    for row in rows:
        writer.writerow([_guard(row.get(name)) for name in columns])
        if text.tell() > 1 << 16:
            stream.write(text.getvalue().encode())
            text.seek(0)
            text.truncate()
    stream.write(text.getvalue().encode())
