"""Tables as rows of named cells, whichever of CSV, TSV, xlsx and Parquet holds them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO

from rdr.errors import InputError
from rdr.formats import files
from rdr.formats.tables import delimited, parquet, workbook
from rdr.formats.tables.cells import NoHeaderError, Row, column_types

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")


def read_rows(
    path: Path | str,
    wanted_columns: Sequence[str],
    encoding: str | None = None,
    *,
    format: str | None = None,
    on_error: files.OnError = files.fail,
    content: IO[bytes] | None = None,
) -> Iterator[tuple[str, Row]]:
    """Each row that is not empty, with its place, such as `news.csv, line 7`.

    The header is the first row that holds any of `wanted_columns`, in any letter case. Those columns take the
    spelling given here, and the others keep their own. Cells of CSV and TSV are strings; those of xlsx and Parquet
    are JSON values, with dates in ISO form and `None` where empty.
    """
    match _kind(path, format):
        case ".xlsx":
            return workbook.read(path, wanted_columns, content)
        case ".parquet":
            return parquet.read(path, wanted_columns, content)
        case kind:
            return delimited.read(path, wanted_columns, kind, encoding, on_error, content)


def has_column(path: Path | str, name: str, encoding: str | None = None) -> bool:
    """Whether the table has such a column, and a row under it."""
    try:
        return any(read_rows(path, [name], encoding, on_error=lambda _: None))
    except NoHeaderError:
        return False


def write_rows(
    path: Path | str, columns: Sequence[str] | Mapping[str, type], rows: Iterable[Row], *, format: str | None = None
) -> None:
    """Write a table, all or nothing. Text stays text, even where it starts with `=`.

    Parquet must know each column's type (bool, int, float or str) before the first row: give `columns` as a mapping
    to stream, or the rows are held in memory to find out.
    """
    kind = _kind(path, format)
    if kind == ".parquet" and not isinstance(columns, Mapping):
        rows = list(rows)
        found = column_types(rows)
        columns = {name: found.get(name, str) for name in columns}
    with files.create(path) as stream:
        if kind == ".parquet" and isinstance(columns, Mapping):
            parquet.write(stream, columns, rows)
        elif kind == ".xlsx":
            workbook.write(stream, list(columns), rows)
        else:
            delimited.write(stream, list(columns), rows, kind)


def _kind(path: Path | str, format: str | None) -> str:
    kind = f".{format}" if format else files.suffix(path)
    if kind not in SUFFIXES:
        raise InputError(f"a table's name must end in one of {', '.join(SUFFIXES)}", files.place(path))
    return kind
