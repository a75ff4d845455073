"""The documents to extract from: in files, folders, globs and standard input, in any format. Only text is needed."""

import glob
import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from rdr.document import Document
from rdr.errors import InputError
from rdr.formats import files, json_values, records, streams, tables
from rdr.formats.tables import cells
from rdr.text import MAX_CHARACTERS

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
SUFFIXES = (".txt", ".text", *JSON_SUFFIXES, *tables.SUFFIXES)

_SIGNATURES = {b"PK\x03\x04": ".xlsx", b"PAR1": ".parquet"}
_JSON_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*"[^"]*"\s*(,|\]\s*$)')


def read_documents(paths: Iterable[Path | str], **options: Any) -> Iterator[Document]:
    """Stream the documents of `Sources`, which has the options."""
    return iter(Sources(paths, **options))


class Sources:
    """The files that `paths` name, found at once, and then their documents as they are read.

    Columns other than the text and `id` become `meta`. Labels are dropped, unless `keep_results` is set: then a
    document that rdr wrote keeps them, and a row of a result table has its `evidence` for text.
    """

    def __init__(
        self,
        paths: Iterable[Path | str],
        *,
        text_column: str | None = None,
        lines: bool = False,
        encoding: str | None = None,
        keep_results: bool = False,
        on_error: files.OnError = files.fail,
    ) -> None:
        self._keep_results = keep_results
        self._text_columns = (*(["evidence"] if keep_results else []), *records.text_columns(text_column))
        self._lines, self._encoding, self._on_error = lines, files.check_encoding(encoding), on_error
        self.passed_over: list[str] = []
        """Files in the folders whose suffix names no format."""
        found = {os.path.realpath(file): file for path in paths for file in self._find(str(path))}
        self.paths = list(found.values())
        self._sizes = [Path(path).stat().st_size if _is_file(path) else None for path in self.paths]
        self._size = 0 if None in self._sizes else sum(filter(None, self._sizes))
        self._finished = 0
        self._raw: IO[bytes] | None = None

    @property
    def fraction_read(self) -> float | None:
        """By bytes as stored. A pipe's length is unknown."""
        if not self._size:
            return None
        return min(1, (self._finished + (self._raw.tell() if self._raw else 0)) / self._size)

    def _find(self, path: str) -> list[str]:
        if path == files.STANDARD:
            return [path]
        if not os.path.exists(path):  # noqa: PTH110 (Path("") would be the current folder)
            matches = sorted(glob.glob(os.path.expanduser(path), recursive=True))  # noqa: PTH111, PTH207
            if not matches:
                raise InputError("there is no such file or folder. To pass the text itself, use --text", path[:200])
            return [file for match in matches for file in self._find(match)]
        if not Path(path).is_dir():
            return [path]
        found = list(self._walk(Path(path), frozenset()))
        if not found:
            raise InputError(f"this folder holds no file that ends in {', '.join(SUFFIXES)}", files.place(path))
        return found

    def _walk(self, folder: Path, above: frozenset[Path]) -> Iterator[str]:
        if (real := folder.resolve()) in above:
            return
        for path in sorted(folder.iterdir()):
            # Hidden files, Excel's lock files, Spark's markers and unfinished results hold no documents.
            if path.name.startswith((".", "~$", "_SUCCESS")) or path.suffix == ".partial":
                continue
            if path.is_dir():
                yield from self._walk(path, above | {real})
            elif files.suffix(path) in SUFFIXES:
                yield str(path)
            else:
                self.passed_over.append(files.printable(path))

    def __iter__(self) -> Iterator[Document]:
        for path, size in zip(self.paths, self._sizes, strict=True):
            try:
                with files.open_raw(path) as self._raw:
                    yield from self._read(path, streams.unpacked(self._raw, files.place(path)))
            except InputError as error:
                self._on_error(error)
            except OSError as error:
                self._on_error(InputError(error.strerror or str(error), files.place(path)))
            self._raw = None
            self._finished += size or 0

    def _read(self, path: str, content: IO[bytes]) -> Iterator[Document]:
        name = files.place(path)
        prefix = "stdin" if path == files.STANDARD else name
        for place, record in self._records(path, content):
            try:
                id = prefix + re.sub(", (?:line|row|sheet|record|item) ", ":", place[len(name) :])
                doc = records.document(record, id, self._text_columns, self._keep_results)
            except InputError as error:
                self._on_error(InputError(error.problem, place))
            else:
                yield doc

    def _records(self, path: str, content: IO[bytes]) -> Iterator[tuple[str, Any]]:
        start, content = streams.peek(content)
        kind, encoding, head = _SIGNATURES.get(start[:4], files.suffix(path)), self._encoding, ""
        if start.startswith(b"PK\x03\x04") and files.suffix(path) in (".zip", ".docx"):
            raise InputError(
                "zip archives and Word files are not read. Unpack it, or save it as text", files.place(path)
            )
        if kind not in (".xlsx", ".parquet"):
            encoding = encoding or files.detect_encoding(start, path)
            with files.open_text(path, encoding, io.BytesIO(start)) as text:
                head = text.read().removeprefix("\ufeff")
        if kind not in (*JSON_SUFFIXES, *tables.SUFFIXES):
            kind = _kind_by_looks(head, kind, self._text_columns)
        if kind in tables.SUFFIXES:
            rows = tables.read_rows(
                path, self._text_columns, encoding, format=kind[1:], on_error=self._on_error, content=content
            )
            for place, row in rows:
                yield place, records.from_row(row, self._text_columns)
        elif kind in JSON_SUFFIXES:
            with files.open_text(path, encoding, content) as text:
                for place, value in json_values.read(text, head, path, self._on_error):
                    yield from records.unwrap(place, value, self._text_columns)
        elif self._lines:
            with files.open_text(path, encoding, content) as text:
                yield from self._text_lines(text, path)
        else:
            yield files.place(path), files.read_text(path, encoding, content, limit=MAX_CHARACTERS)

    def _text_lines(self, text: IO[str], path: str) -> Iterator[tuple[str, str]]:
        name = files.place(path)
        for number, line in enumerate(files.lines_of(text, path), 1):
            try:
                files.check_text(line, path, number)
            except InputError as error:
                self._on_error(error)
            else:
                if line.strip():
                    yield f"{name}, line {number}", line.rstrip("\r\n")


def _is_file(path: str) -> bool:
    return path != files.STANDARD and Path(path).is_file()


def _kind_by_looks(head: str, suffix: str, text_columns: Sequence[str]) -> str:
    """For a pipe, or a name that does not tell: Excel saves tables as .txt, and so do scrapers their JSON."""
    if _JSON_OPENING.match(head):
        return ".json"
    first_line = re.split("[\r\n]", head.lstrip()[:2000], maxsplit=1)[0]
    names = [name.strip('" ') for name in re.split("[,\t;|]", first_line)]
    # A lone 正文 above an article is a heading.
    is_header = cells.header(names, text_columns) and (len(names) > 1 or (names[0].isascii() and suffix != ".txt"))
    return ".csv" if is_header else ".txt"
