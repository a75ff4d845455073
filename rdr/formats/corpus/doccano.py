"""doccano's JSON Lines, with relations (`entities`) or without (`label`). Its offsets count UTF-16 units."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from msgspec import Struct

from rdr.document import Document
from rdr.errors import InputError
from rdr.formats import jsonl
from rdr.formats.corpus import links, records
from rdr.formats.corpus.marks import Reading

_SPAN_KEYS = ("entities", "label", "labels")


class _Span(Struct, omit_defaults=True):
    start_offset: int
    end_offset: int
    label: str
    id: int | str | None = None
    text: str | None = None


class _Relation(Struct):
    from_id: int | str
    to_id: int | str
    type: str


class _Example(Struct):
    text: str
    id: int | str | None = None
    entities: list[_Span | tuple[int, int, str]] | None = None
    label: list[tuple[int, int, str]] | None = None
    labels: list[tuple[int, int, str]] | None = None
    relations: list[_Relation] | None = None
    meta: Any = None


def recognises(record: dict[str, Any]) -> bool:
    spans = [record[key][0] for key in _SPAN_KEYS if isinstance(record.get(key), list) and record[key]]
    return any(isinstance(span, list) or (isinstance(span, dict) and "start_offset" in span) for span in spans)


def _units(text: str) -> list[int]:
    """The UTF-16 offset of each code point, and of the end."""
    return [0, *accumulate(1 + (character > "\uffff") for character in text)]


def read(path: Path, encoding: str | None) -> Reading:
    return records.read(path, encoding, _document)


def _document(record: Any) -> Document:
    if isinstance(record, dict) and "text" not in record and "data" in record:  # older releases' name for it
        record["text"] = record.pop("data")
    example = records.shaped(record, _Example, "doccano")
    text = example.text
    others = {key: value for key, value in record.items() if key not in _Example.__struct_fields__}
    if not others.get("Comments"):
        others.pop("Comments", None)
    meta = jsonl.merge(example.meta or None, others)
    lists = [spans for key in _SPAN_KEYS if (spans := getattr(example, key)) is not None]
    if not lists:
        return Document(text, example.id, meta=meta)
    points = {unit: point for point, unit in enumerate(_units(text))}
    found = {}
    for number, written in enumerate(span for spans in lists for span in spans):
        span = written if isinstance(written, _Span) else _Span(*written)
        if span.start_offset not in points or span.end_offset not in points:
            raise InputError(
                f"{span.label} from {span.start_offset} to {span.end_offset} is no stretch of the text's {max(points)} "
                "UTF-16 units, in which doccano counts: mark it again"
            )
        if (key := number if span.id is None else span.id) in found:
            raise InputError(f"two entities have the id {key!r}: give each its own")
        found[key] = links.entity_at(text, points[span.start_offset], points[span.end_offset], span.label, span.text)
    entities, relations = links.join(found, [links.Link(r.from_id, r.to_id, r.type) for r in example.relations or ()])
    return Document(text, example.id, entities, None if example.relations is None else relations, meta=meta)


def render(docs: Iterable[Document]) -> Iterator[str]:
    for doc in docs:
        record = {"text": doc.text} | records.flat_meta(doc, (*_Example.__struct_fields__, "Comments"))
        if doc.entities is not None:
            units = _units(doc.text)
            record["entities"] = [_Span(units[e.start], units[e.end], e.label, n) for n, e in enumerate(doc.entities)]
        if doc.relations is not None:
            record["relations"] = [
                {"id": number, "from_id": link.source, "to_id": link.target, "type": link.label}
                for number, link in enumerate(links.split(doc))
            ]
        yield records.line(record)
