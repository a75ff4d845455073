"""A document as one line of JSON: the corpus, the output and the input."""

import json
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType

from rdr.document import Document, Entity, Reason, Relation, Sentence, Span
from rdr.errors import InputError


class WrittenRelation(Struct, gc=False, omit_defaults=True):
    subject: int
    object: int
    label: str
    title: str | UnsetType | None = UNSET
    former: bool | None = None
    hedged: bool | None = None
    score: float | None = None
    reasons: tuple[Reason, ...] | None = None


class WrittenEntity(Struct, gc=False):
    """An entity as people write it: the offsets are enough."""

    start: int
    end: int
    label: str
    text: str | None = None
    score: float | None = None
    same_as: int | None = None


class Line(Struct, kw_only=True, gc=False, omit_defaults=True):
    id: str | int | None = None
    text: str
    entities: tuple[WrittenEntity, ...] | None = None
    relations: list[WrittenRelation] | None = None
    sentences: tuple[Sentence, ...] | None = None
    meta: Any = None
    reviewed: bool | None = None


TOO_DEEP = "this JSON is nested too deeply, or holds too long a number"

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode


def encode(doc: Document) -> bytes:
    """One line of UTF-8, without its end."""
    relations = None
    if doc.relations is not None:
        index = entity_index(doc) if doc.relations else {}
        relations = [
            WrittenRelation(
                index[r.subject.start, r.subject.end, r.subject.label],
                index[r.object.start, r.object.end, r.object.label],
                r.label,
                r.title,
                r.former,
                r.hedged,
                r.score,
                r.reasons,
            )
            for r in doc.relations
        ]
    entities: Any = doc.entities  # they have the same fields already
    return _encode(
        Line(
            id=doc.id,
            text=doc.text,
            entities=entities,
            relations=relations,
            sentences=doc.sentences,
            meta=doc.meta or None,
            reviewed=doc.reviewed,
        )
    )


def entity_index(doc: Document) -> dict[tuple[int, int, str], int]:
    return {(e.start, e.end, e.label): number for number, e in enumerate(doc.entities or ())}


def to_dict(doc: Document) -> dict[str, Any]:
    return _decode(encode(doc))


def parse(text: str | bytes, place: Callable[[int], str] | None = None) -> Any:
    """Any JSON value. `place` names the spot of a fault from its line within `text`."""
    try:
        return _decode(text)
    except (ValueError, RecursionError):
        pass
    try:
        # The slower parser says where a fault is, and takes the NaN and raw tabs that pandas and scrapers write.
        return _decode(_encode(json.loads(text, strict=False)))
    except json.JSONDecodeError as error:
        problem, line = f"this is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}", error.lineno
    except UnicodeError:
        problem, line = "this holds half of a character, such as a lone \\ud83d. Remove it", 1
    except (ValueError, RecursionError):
        problem, line = TOO_DEEP, 1
    raise InputError(problem, place(line) if place else None)


def decode(line: str | bytes) -> Document:
    return from_dict(parse(line))


def from_dict(value: Any) -> Document:
    """Check a parsed line and build its document. Keys of other names move into `meta`."""
    try:
        line = msgspec.convert(value, Line)
    except msgspec.ValidationError as error:
        raise InputError(f"this is not a document in rdr's format: {error}") from None
    entities = None if line.entities is None else _entities(line.entities, line.text)
    relations = None if line.relations is None else _relations(line.relations, entities or ())
    for number, sentence in enumerate(line.sentences or ()):
        _check_span(sentence, line.text, f"sentence {number}", may_be_empty=True)
        for cue in sentence.cues or ():
            _check_span(cue, line.text, f"a cue of sentence {number}")
    others = {key: item for key, item in value.items() if key not in Line.__struct_fields__}
    return Document(line.text, line.id, entities, relations, line.sentences, merge(line.meta, others), line.reviewed)


def merge(meta: Any, others: dict[str, Any]) -> dict[str, Any] | None:
    """A record's own `meta` and its other keys as one mapping. Where names clash, the other key gains a `_`."""
    if meta is None:
        return others or None
    merged = dict(meta) if isinstance(meta, dict) else {"meta": meta}
    for key, item in others.items():
        while merged.get(key, item) != item:
            key += "_"
        merged[key] = item
    return merged or None


def _check_span(span: Span | Sentence | WrittenEntity, text: str, name: str, may_be_empty: bool = False) -> None:
    if not 0 <= span.start <= span.end <= len(text) or (span.start == span.end and not may_be_empty):
        raise InputError(
            f"{name} runs from {span.start} to {span.end}, which is no stretch of the text's {len(text)} characters. "
            "Offsets count code points from 0, end excluded"
        )


def _entities(written: tuple[WrittenEntity, ...], text: str) -> tuple[Entity, ...]:
    entities = []
    for number, e in enumerate(written):
        _check_span(e, text, f"entity {number}")
        mention = text[e.start : e.end]
        if e.text not in (None, mention):
            raise InputError(
                f"entity {number} says {e.text!r}, but the text from {e.start} to {e.end} is {mention[:60]!r}. "
                "Offsets count code points from 0, end excluded"
            )
        if not e.label.strip():
            raise InputError(f"entity {number} has an empty label")
        if e.same_as is not None:
            _check_index(e.same_as, len(written), f"entity {number}'s same_as")
        entities.append(Entity(e.start, e.end, e.label, mention, e.score, e.same_as))
    return tuple(entities)


def _relations(written: list[WrittenRelation], entities: tuple[Entity, ...]) -> tuple[Relation, ...]:
    for number, r in enumerate(written):
        _check_index(r.subject, len(entities), f"relation {number}'s subject")
        _check_index(r.object, len(entities), f"relation {number}'s object")
        if r.subject == r.object:
            raise InputError(f"relation {number} joins entity {r.subject} to itself")
        if not r.label.strip():
            raise InputError(f"relation {number} has an empty label")
    return tuple(
        Relation(entities[r.subject], entities[r.object], r.label, r.title, r.former, r.hedged, r.score, r.reasons)
        for r in written
    )


def _check_index(index: int, size: int, name: str) -> None:
    if not 0 <= index < size:
        raise InputError(f"{name} is {index}, but there are {size} entities, numbered from 0")
