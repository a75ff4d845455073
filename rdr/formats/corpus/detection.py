"""Which format a file is in. Content decides, since .txt, .tsv and .jsonl each stand for several."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from rdr.errors import InputError
from rdr.formats import tables
from rdr.formats.corpus import brackets, brat, columns, doccano, inline, label_studio, pairs, peoples_daily, records
from rdr.formats.files import read_lines, suffix

_SAMPLE = 200
_JSON = re.compile(r'\s*(\[\s*)?(\{\s*("|$)|\]?\s*$)')
_NOT_CORPORA = (".md", ".conf", ".names", ".svm", ".libsvm")


def files_in(path: Path) -> Iterator[Path]:
    """The file itself, or all below a folder but hidden files, Excel's locks, notes and settings."""
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        note = suffix(child) in _NOT_CORPORA or child.stem.upper() in ("README", "LICENSE")
        if not (child.name.startswith((".", "~$")) or note or (child.is_symlink() and child.is_dir())):
            yield from files_in(child)


def detect(path: Path, encoding: str | None) -> str:
    kind = suffix(path)
    if kind == ".ann" or (kind == ".txt" and brat.partner(path, ".ann")):
        return "brat"
    if kind in (".xlsx", ".parquet"):
        return _table(path, encoding)
    written = (line for line in read_lines(path, encoding, errors="surrogatepass") if line.strip())
    head = list(islice(written, _SAMPLE))
    rows = list(map(columns.fields, head))
    tagged = _mostly([len(row) > 1 and bool(columns.TAG.fullmatch(row[-1])) for row in rows if row])
    if kind in tables.SUFFIXES:
        return "bio" if tagged else _table(path, encoding)
    if kind in (".json", ".jsonl", ".ndjson") or (head and _JSON.match(head[0])):
        return _tool(path, encoding)
    if head and inline.HEADER.match(head[0]):
        return "inline"
    if tagged:
        return "bio"
    if head and head[0].startswith(",".join(pairs.COLUMNS)):
        return "pairs"
    if _mostly([bool(peoples_daily.WORD.fullmatch(word)) for row in rows for word in row]):
        return "peoples-daily"
    if any(map(brackets.CLOSING.search, head)) or any(map(brackets.CLOSING.search, written)):
        return "inline"
    return "brat" if (path.parent / "annotation.conf").is_file() else "text"


def _table(path: Path, encoding: str | None) -> str:
    return "pairs" if any(tables.has_column(path, name, encoding) for name in ("tagged", "object")) else "text"


def _mostly(fits: list[bool]) -> bool:
    """Not all, so that a file with bad lines is still known, and its faults listed."""
    return any(fits) and 2 * sum(fits) >= len(fits)


def _tool(path: Path, encoding: str | None) -> str:
    with suppress(InputError):  # the reader reports it, with the faults before it
        for _, record in records.values(path, encoding, lambda _: None):
            if isinstance(record, dict):
                if doccano.recognises(record):
                    return "doccano"
                if label_studio.recognises(record):
                    return "label-studio"
                if record.get("entities"):
                    break
    return "jsonl"
