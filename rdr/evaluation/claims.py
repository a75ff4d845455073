"""What a document claims, as sets of keys: a predicted claim is right when the gold document holds the same key."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable
from itertools import accumulate
from typing import Literal, NamedTuple

from rdr.document import Document, Entity, Relation

NESTED = "nested ns"
MAIN_LABELS = ("nr", "nt", "ns")


class Row(NamedTuple):
    """A line of the report. The section keeps a user's label apart from a row that happens to share its name."""

    section: Literal["entities", "relations", "overall", "details"]
    name: str


MAIN_ENTITIES = Row("overall", "entities")
OUTSIDE_THE_NAME = Row("details", "located-in, outside the name")
WITH_TITLE = Row("details", "with title")
FORMER = Row("details", "former relations")
HEDGED = Row("details", "hedged relations")
HEDGED_LINES = Row("details", "lines with a hedged sentence")
DETAILS = (OUTSIDE_THE_NAME, WITH_TITLE, FORMER, HEDGED, HEDGED_LINES)


def layers(doc: Document) -> tuple[list[Entity], list[Entity]]:
    """The outer entities, and the places nested in organisations."""
    entities = doc.entities or ()
    organisations = sorted((entity.start, entity.end) for entity in entities if entity.label == "nt")
    starts = [start for start, _ in organisations]
    reach = [-1, *accumulate((end for _, end in organisations), max)]
    outer: list[Entity] = []
    nested: list[Entity] = []
    for entity in entities:
        is_nested = entity.label == "ns" and entity.end <= reach[bisect_right(starts, entity.start)]
        (nested if is_nested else outer).append(entity)
    return outer, nested


def outer_entities(doc: Document) -> list[Entity]:
    return layers(doc)[0]


def entity_key(entity: Entity) -> tuple[int, int, str]:
    return entity.start, entity.end, entity.label


def relation_key(relation: Relation) -> tuple[str, str, str]:
    """Texts and not offsets, because a fact is as true of one mention of a name as of another."""
    return relation.subject.text, relation.label, relation.object.text


def claims(doc: Document) -> dict[Row, set[Hashable]]:
    found: dict[Row, set[Hashable]] = defaultdict(set)
    outer, nested = layers(doc)
    for entity in outer:
        found[Row("entities", entity.label)].add(entity_key(entity))
        if entity.label in MAIN_LABELS:
            found[MAIN_ENTITIES].add(entity_key(entity))
    for entity in nested:
        found[Row("entities", NESTED)].add(entity_key(entity))
    for relation in doc.relations or ():
        key = relation_key(relation)
        found[Row("relations", relation.label)].add(key)
        if relation.label == "located-in" and not _is_in_the_name(relation):
            found[OUTSIDE_THE_NAME].add(key)
        if relation.title:
            found[WITH_TITLE].add((*key, relation.title))
        if relation.former:
            found[FORMER].add(key)
        if relation.hedged:
            found[HEDGED].add(key)
    if any(sentence.hedged for sentence in doc.sentences or ()):
        found[HEDGED_LINES].add(True)
    return found


def _is_in_the_name(relation: Relation) -> bool:
    organisation, place = relation.subject, relation.object
    return (organisation.label, place.label) == ("nt", "ns") and organisation.contains(place)
