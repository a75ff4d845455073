"""Corpora in JSON, a record a line or all in one array: rdr's own, doccano's and Label Studio's."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from rdr.document import Document
from rdr.errors import InputError
from rdr.formats import jsonl
from rdr.formats.corpus.marks import Reading
from rdr.formats.files import place, read_lines, read_text

T = TypeVar("T")

# An array of records, or one record laid out over many lines.
_WHOLE = re.compile(r"\s*(\[\s*($|\{|\])|\{\s*$)")


def records(path: Path, encoding: str | None) -> Iterator[tuple[str, Any]]:
    """Each record with where it is; an InputError stands in for a line that is not JSON."""
    first = "".join(islice(filter(str.strip, read_lines(path, encoding)), 1))
    if _WHOLE.match(first):
        whole = jsonl.parse(read_text(path, encoding), lambda line: place(path, f"line {line}"))
        for number, record in enumerate(whole if isinstance(whole, list) else [whole], 1):
            yield f"record {number}", record
        return
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.strip():
            try:
                yield f"line {number}", jsonl.parse(line)
            except InputError as fault:
                yield f"line {number}", fault


def read(path: Path, encoding: str | None, build: Callable[[Any], Document] = jsonl.from_dict) -> Reading:
    for where, record in records(path, encoding):
        try:
            if isinstance(record, InputError):
                raise record
            yield build(record)
        except InputError as fault:
            yield InputError(fault.problem, place(path, where))


def shaped(record: Any, shape: type[T], tool: str) -> T:
    try:
        return msgspec.convert(record, shape)
    except msgspec.ValidationError as error:
        raise InputError(f"this is not what {tool} exports: {error}") from None


def render(docs: Iterable[Document]) -> Iterator[str]:
    return (jsonl.encode(doc).decode() for doc in docs)


def line(record: Any) -> str:
    return msgspec.json.encode(record).decode()


def flat_meta(doc: Document, reserved: Iterable[str]) -> dict[str, Any]:
    """The id and meta as plain fields, which the tools show and export again. Meta that clashes stays under `meta`."""
    meta = doc.meta or {}
    clashes = not meta.keys().isdisjoint({"id", "text", "meta", *reserved})
    return ({} if doc.id is None else {"id": doc.id}) | ({"meta": meta} if clashes else meta)
