"""Choosing the output's format, guarding the inputs, and making the finished file from the spooled results."""

import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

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


def refuse_overwrite(output: Path | str, inputs: Iterable[Path | str]) -> None:
    """By the file itself, so that links, other spellings and the shell's `<` and `>>` are caught too."""
    if target := _status(output, sys.stdout):
        for path in inputs:
            if (source := _status(path, sys.stdin)) and os.path.samestat(source, target):
                problem = "this is an input, and the output would overwrite it. Write the results somewhere else"
                raise InputError(problem, files.place(path))


def _status(path: Path | str, standard: Any) -> os.stat_result | None:
    try:
        status = os.fstat(standard.fileno()) if str(path) == files.STANDARD else Path(path).stat()
    except (OSError, ValueError):
        return None
    return status if stat.S_ISREG(status.st_mode) else None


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
