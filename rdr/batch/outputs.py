"""Choosing the output's format, and making the finished file from the spooled results."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import msgspec

from rdr.errors import InputError, require
from rdr.formats import files, jsonl, rows, tables

FORMATS = ("jsonl", "json", "csv", "tsv", "xlsx", "parquet", "html")
_OTHER_SPELLINGS = {"": "jsonl", "ndjson": "jsonl", "htm": "html"}


def choose_format(output: Path | str, format: str | None) -> str:
    """Everything that could stop the output from being written is checked now, and not after hours of work."""
    name = (format or files.suffix(output)[1:]).lower()
    name = _OTHER_SPELLINGS.get(name, name)
    if Path(output).is_dir() or str(output).endswith(("/", os.sep)):
        raise InputError("this is a folder. Name a file to write, such as results.xlsx", files.place(output))
    if name not in FORMATS:
        problem = f"'{name}' is not an output format. Use one of {', '.join(FORMATS)}, as the suffix or in --format"
        raise InputError(problem, None if format else files.place(output))
    if name == "parquet":
        require("pyarrow", "parquet")
    return name


def is_table(format: str) -> bool:
    return f".{format}" in tables.SUFFIXES


def finish(results: Path, output: Path | str, format: str) -> None:
    if is_table(format):
        # Any document may bring a new column, so the header is known only now.
        found = tables.column_types(_rows(results))
        tables.write_rows(output, rows.COLUMNS | found | rows.COLUMNS, _rows(results), format=format)
    elif format == "html":
        from rdr.formats.report import write_report

        write_report(map(jsonl.decode, _lines(results)), output)
    elif format == "json":
        with files.create(output) as stream:
            stream.write(b"[")
            stream.writelines((b",\n" if number else b"\n") + line[:-1] for number, line in enumerate(_lines(results)))
            stream.write(b"\n]\n")
    elif files.compression(output):
        with results.open("rb") as source, files.create(output) as stream:
            shutil.copyfileobj(source, stream)
    else:
        files.move_into_place(results, Path(output).resolve())


def _lines(results: Path) -> Iterator[bytes]:
    with results.open("rb") as stream:
        yield from stream


def _rows(results: Path) -> Iterator[tables.Row]:
    return map(msgspec.json.decode, _lines(results))
