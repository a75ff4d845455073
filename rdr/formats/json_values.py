"""The values in a JSON file, one at a time, however it is laid out: a line each, indented, or in one array."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from rdr.errors import InputError
from rdr.formats import files, jsonl

_BLOCK = 1 << 20
_BETWEEN = re.compile(r"[\s,\ufeff]*")
_scan = json.JSONDecoder(strict=False).raw_decode


def read(text: IO[str], head: str, path: Path | str, on_error: files.OnError) -> Iterator[tuple[str, Any]]:
    """Each value with its place. `head` is how the text begins."""
    return _spread(text, path, on_error) if _is_spread(head) else _by_line(text, path, on_error)


def _is_spread(head: str) -> bool:
    first, *others = re.split(r"[\r\n]+", head.strip(), maxsplit=20)
    first = first.rstrip()
    if first.startswith("{") and (not others or first.endswith("}")):
        return False
    opens_array = first.endswith("[") or (first.startswith("[") and first.endswith(","))
    # JSON Lines whose first line is broken still starts an object on the lines below.
    return first.startswith(("[", "{")) and (opens_array or not any(line.startswith('{"') for line in others))


def _by_line(text: IO[str], path: Path | str, on_error: files.OnError) -> Iterator[tuple[str, Any]]:
    name = files.place(path)
    for number, line in enumerate(files.lines_of(text, path), 1):
        if not line or line.isspace():
            continue
        place = f"{name}, line {number}"
        try:
            value = jsonl.parse(files.check_text(line, path, number))
        except InputError as error:
            on_error(InputError(error.problem, place))
        else:
            yield place, value


def _spread(text: IO[str], path: Path | str, on_error: files.OnError) -> Iterator[tuple[str, Any]]:
    """Values that span lines, or an array's items. Only the value being read is in memory."""
    buffer, position, line, number, in_array = "", 0, 1, 0, False
    while True:
        start = _BETWEEN.match(buffer, position).end()  # type: ignore[union-attr]
        line += buffer.count("\n", position, start)
        if buffer.startswith("]" if in_array else "[", start):
            position, in_array = start + 1, not in_array
            continue
        try:
            position = _scan(buffer, start)[1]
        except json.JSONDecodeError as error:
            cut_short = error.msg.startswith("Unterminated") or error.pos > len(buffer) - 16
            held = len(buffer) - start
            if held > files.MAX_RECORD:
                problem = f"this value is over {files.MAX_RECORD:,} characters. Save the file as JSON Lines"
                raise InputError(problem, files.place(path, f"line {line}")) from None
            if cut_short and (more := text.read(max(_BLOCK, held))):  # doubling keeps a long value linear
                buffer, position = buffer[start:] + more, 0
                continue
            if not held and not in_array:
                return
            line += buffer.count("\n", start, error.pos)
            problem = f"this is not valid JSON ({error.msg.removesuffix(' at')}), so the rest of the file is not read"
            raise InputError(problem, files.place(path, f"line {line}")) from None
        except (ValueError, RecursionError):
            raise InputError(jsonl.TOO_DEEP, files.place(path, f"line {line}")) from None
        number += 1
        try:
            value = jsonl.parse(files.check_text(buffer[start:position], path))
        except InputError as error:
            on_error(InputError(error.problem, files.place(path, f"line {line}")))
        else:
            yield files.place(path, f"record {number}"), value
        line += buffer.count("\n", start, position)
