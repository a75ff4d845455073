"""Corpora in JSON, a record a line or all in one array: rdr's own, doccano's and Label Studio's."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from rdr.document import Document
from rdr.errors import InputError
from rdr.formats import files, json_values, jsonl
from rdr.formats.corpus.marks import Reading

T = TypeVar("T")


def values(path: Path, encoding: str | None, on_error: files.OnError) -> Iterator[tuple[str, Any]]:
    """Each record, with its place."""
    with files.open_text(path, encoding) as text:
        head = text.read(1 << 16).removeprefix("\ufeff")
    with files.open_text(path, encoding) as text:
        yield from json_values.read(text, head, path, on_error)


def read(path: Path, encoding: str | None, build: Callable[[Any], Document] = jsonl.from_dict) -> Reading:
    items: list[Document | InputError] = []
    try:
        for place, record in values(path, encoding, items.append):
            try:
                items.append(build(record))
            except InputError as fault:
                items.append(InputError(fault.problem, place))
    except InputError as fault:
        items.append(fault)
    return iter(items)


def shaped(record: Any, shape: type[T], tool: str) -> T:
    try:
        return msgspec.convert(record, shape, strict=False)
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
