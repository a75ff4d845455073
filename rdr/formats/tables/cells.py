"""What all table formats share: finding the header, and the values that cells hold."""

import io
import math
import shutil
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from pathlib import Path
from typing import IO, Any

import msgspec

from rdr.errors import InputError
from rdr.formats import files

Row = dict[str, Any]
HEADER_ROWS = 50
"""How far down a header may lie, below titles and notes."""


class NoHeaderError(InputError):
    """None of the wanted columns is there."""

    def __init__(self, wanted: Sequence[str], first_rows: Iterable[Sequence[Any]], path: Path | str) -> None:
        widest = max(
            ([str(cell)[:20] for cell in row if not is_empty(cell)] for row in first_rows), key=len, default=[]
        )
        found = f"The table has: {', '.join(map(repr, widest[:20]))}" if widest else "The table is empty"
        super().__init__(f"no column is named {' or '.join(map(repr, wanted))}. {found}", files.place(path))


def plain_name(name: Any) -> str:
    """A column's name without the differences that people do not see: case, width and surrounding blanks."""
    return unicodedata.normalize("NFKC", str(name)).strip(" \t\r\n\ufeff\u200b").casefold()


def header(cells: Sequence[Any], wanted: Sequence[str]) -> list[str] | None:
    """The columns' names, each unique, if this row is the header. A column without a name has an empty one."""
    spellings = {plain_name(name): name for name in wanted}
    written = ["" if cell is None else str(cell).strip() for cell in cells]
    known = [spellings.get(plain_name(name[:200])) for name in written]
    if not any(known):
        return None
    names: dict[str, None] = {}
    result = []
    for number, (name, spelling) in enumerate(zip(written, known, strict=True), 1):
        name = spelling or name
        while name and name in names:
            name = f"{name} {number}"
        names[name] = None
        result.append(name)
    return result


def named(names: Sequence[str], cells: Sequence[Any], empty: Any = None) -> Row:
    """A row's cells by name. Columns without a name count only where they hold something."""
    row = dict(zip(names, cells, strict=False))
    if len(row) < len(names) or len(cells) > len(names) or "" in row:
        row = {name: cells[number] if number < len(cells) else empty for number, name in enumerate(names) if name}
        for number, cell in enumerate(cells):
            if not is_empty(cell) and (number >= len(names) or not names[number]):
                row[f"column {number + 1}"] = cell
    return row


def is_empty(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and (not cell or cell.isspace()))


def json_value(cell: Any) -> Any:
    """A typed cell as JSON holds it."""
    if cell is None or isinstance(cell, str | int):
        return cell
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else None
    if isinstance(cell, datetime):
        # Spreadsheets have no type for a date alone.
        return cell.date().isoformat() if cell.time() == time() and not cell.tzinfo else cell.isoformat()
    return msgspec.to_builtins(cell, enc_hook=str)


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else msgspec.json.encode(value, enc_hook=str).decode()


def column_types(rows: Iterable[Row]) -> dict[str, type]:
    """Every column in order of appearance, with the type that holds all its values: bool, int, float or else str."""
    seen: dict[str, set[type]] = {}
    for row in rows:
        for name, value in row.items():
            kinds = seen.setdefault(name, set())
            if value is not None:
                kinds.add(str if type(value) is int and abs(value) >= 2**63 else type(value))
    fitting: dict[frozenset[type], type] = {frozenset({kind}): kind for kind in (bool, int, float)}
    fitting[frozenset({int, float})] = float
    return {name: fitting.get(frozenset(kinds), str) for name, kinds in seen.items()}


@contextmanager
def open_seekable(path: Path | str, content: IO[bytes] | None) -> Iterator[IO[bytes]]:
    """xlsx and Parquet keep their index at the end, so a pipe or a packed file is copied to disk first."""
    with files.open_bytes(path, content) as stream:
        if stream.seekable():
            yield stream
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            copy.seek(0, io.SEEK_SET)
            yield copy
