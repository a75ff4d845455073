"""Numbered entities and the arrows between them, as doccano, Label Studio and brat all store them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from rdr.document import Document, Entity, Relation
from rdr.errors import InputError
from rdr.formats.corpus.marks import reading_order

SAME_AS = "same-as"
"""The arrow from a short form to its full name."""

_BLANKS = re.compile(r"\s|\\n")


class Link(NamedTuple):
    source: Any
    target: Any
    label: str
    details: Mapping[str, Any] = {}
    """Other fields of the relation: title, former, hedged."""


def entity_at(text: str, start: int, end: int, label: str, mention: str | None = None) -> Entity:
    """The entity at these offsets, which must hold the `mention` that the tool saved beside them."""
    if not 0 <= start < end <= len(text):
        raise InputError(
            f"{label} from {start} to {end} is no stretch of the text's {len(text)} characters: mark it again"
        )
    if not label.strip():
        raise InputError(f"'{text[start:end][:40]}' has an empty label: give it one")
    if mention is not None and not agrees(text[start:end], mention):
        raise InputError(
            f"{label} says '{mention[:40]}', but the text from {start} to {end} is '{text[start:end][:40]}': "
            "restore the text as it was labelled, or mend the offsets"
        )
    return Entity(start, end, label, text[start:end])


def agrees(stretch: str, mention: str) -> bool:
    """But for blanks and line breaks, which the tools rewrite in what they save."""
    return stretch == mention or _BLANKS.sub("", stretch) == _BLANKS.sub("", mention)


def check(link: Link, entities: Mapping[Any, Entity]) -> Link:
    for key in (link.source, link.target):
        if key not in entities:
            raise InputError(f"the {link.label} relation points at {key!r}, which is no entity's id: draw it again")
    if entities[link.source] == entities[link.target]:
        raise InputError(f"the {link.label} relation joins '{entities[link.source].text}' to itself: remove it")
    if not link.label.strip():
        raise InputError(f"the relation from '{entities[link.source].text}' has no label: give it one")
    return link


def join(entities: Mapping[Any, Entity], links: Sequence[Link]) -> tuple[tuple[Entity, ...], tuple[Relation, ...]]:
    """A document's entities in reading order, and its relations."""
    index = {
        entity: number for number, entity in enumerate(sorted(dict.fromkeys(entities.values()), key=reading_order))
    }
    ordered, pairs = list(index), {}
    for link in links:
        check(link, entities)
        source, target = index[entities[link.source]], index[entities[link.target]]
        if link.label == SAME_AS:
            ordered[source] = replace(ordered[source], same_as=target)
        else:
            pairs[source, target, link.label] = link.details
    relations = (Relation(ordered[a], ordered[b], label, **details) for (a, b, label), details in pairs.items())
    return tuple(ordered), tuple(relations)


def split(doc: Document) -> Iterator[Link]:
    """The arrows of a document, between indices of its entities."""
    index = {(e.start, e.end, e.label): number for number, e in enumerate(doc.entities or ())}
    for r in doc.relations or ():
        source, target = (index[e.start, e.end, e.label] for e in (r.subject, r.object))
        yield Link(source, target, r.label, {"title": r.title, "former": r.former, "hedged": r.hedged})
    for number, entity in enumerate(doc.entities or ()):
        if entity.same_as not in (None, number):
            yield Link(number, entity.same_as, SAME_AS)
