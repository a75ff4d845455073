"""Where predictions and gold differ: each mistake, and the confusion matrices."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from rdr.document import NO_RELATION, Document, Entity, Relation
from rdr.evaluation.claims import FORMER, HEDGED, NESTED, WITH_TITLE, Row, layers
from rdr.formats import files, tables

NO_ENTITY = "no-entity"
CONTEXT = 20

Item = TypeVar("Item", Entity, Relation)
Match = tuple[Item | None, Item | None]
Confusion = dict[str, dict[str, int]]
"""Gold label, then predicted label, then how often."""


class Mistake(Struct, frozen=True):
    id: str | int
    """The document's id, or its position from 1 if it has none."""
    stage: Literal["entity", "relation"]
    kind: str
    """`missed`, `spurious`, `label`, `boundary`, or the field that differs: `title`, `former`, `hedged`."""
    gold: str | None
    predicted: str | None
    score: float | None
    start: int
    end: int
    context: str


def compare(
    gold: Sequence[Document], predicted: Sequence[Document], scored: Container[Row]
) -> tuple[list[Mistake], dict[str, Confusion]]:
    """The mistakes in document order, and a confusion matrix for entities and one for relations."""
    mistakes: list[Mistake] = []
    entity_labels: Counter[tuple[str, str]] = Counter()
    relation_labels: Counter[tuple[str, str]] = Counter()
    for position, (truth, guess) in enumerate(zip(gold, predicted, strict=True), 1):
        name = position if truth.id is None else truth.id
        found: list[Mistake] = []
        for nested, wanted, got in zip((False, True), layers(truth), layers(guess), strict=True):
            matches = [
                (right, offered)
                for right, offered in match_entities(wanted, got)
                if right or (offered and Row("entities", NESTED if nested else offered.label) in scored)
            ]
            entity_labels.update(_labels(matches, NO_ENTITY, NESTED if nested else None))
            found += [_entity_mistake(name, truth.text, *match) for match in entity_errors(matches)]
        pairs = [
            (right, offered)
            for right, offered in _match(_by_pair(truth), _by_pair(guess))
            if right or (offered and Row("relations", offered.label) in scored)
        ]
        relation_labels.update(_labels(pairs, NO_RELATION))
        found += [_relation_mistake(name, truth.text, kind, *pair) for pair in pairs for kind in _faults(*pair, scored)]
        mistakes += sorted(found, key=lambda mistake: (mistake.stage, mistake.start))
    return mistakes, {"entities": _matrix(entity_labels, NO_ENTITY), "relations": _matrix(relation_labels, NO_RELATION)}


def write_mistakes(mistakes: Sequence[Mistake], path: Path | str) -> None:
    """As a table or as JSON Lines, by the suffix. Any other name gets tab-separated text."""
    kind = files.suffix(path)
    if kind in (".jsonl", ".json"):
        with files.create(path) as stream:
            encoder = msgspec.json.Encoder()
            stream.write(encoder.encode(mistakes) if kind == ".json" else encoder.encode_lines(mistakes))
    else:
        rows = map(msgspec.structs.asdict, mistakes)
        tables.write_rows(path, Mistake.__struct_fields__, rows, format=None if kind in tables.SUFFIXES else "tsv")


def match_entities(gold: Iterable[Entity], predicted: Iterable[Entity]) -> list[Match[Entity]]:
    return list(_match((((e.start, e.end), e) for e in gold), (((e.start, e.end), e) for e in predicted)))


def _by_pair(doc: Document) -> list[tuple[Hashable, Relation]]:
    return [((relation.subject.text, relation.object.text), relation) for relation in doc.relations or ()]


def _match(gold: Iterable[tuple[Hashable, Item]], predicted: Iterable[tuple[Hashable, Item]]) -> Iterator[Match[Item]]:
    """Pair the items that stand in the same place, those with the same label first."""
    places: dict[Hashable, tuple[dict[str, Item], dict[str, Item]]] = defaultdict(lambda: ({}, {}))
    for side, items in enumerate((gold, predicted)):
        for place, item in items:
            places[place][side].setdefault(item.label, item)
    for wanted, got in places.values():
        yield from [(wanted.pop(label), got.pop(label)) for label in list(wanted) if label in got]
        yield from zip_longest(wanted.values(), got.values())


def _labels(matches: list[Match[Item]], nothing: str, name: str | None = None) -> list[tuple[str, str]]:
    return [
        ((name or right.label) if right else nothing, (name or offered.label) if offered else nothing)
        for right, offered in matches
    ]


def _matrix(counts: Counter[tuple[str, str]], nothing: str) -> Confusion:
    if not counts:
        return {}
    labels = [*sorted({label for pair in counts for label in pair} - {nothing}), nothing]
    return {gold: {predicted: counts[gold, predicted] for predicted in labels} for gold in labels}


def entity_errors(matches: list[Match[Entity]]) -> Iterator[tuple[str, Entity | None, Entity | None]]:
    """A miss and a spurious entity that overlap are one mistake to a reader: a wrong boundary."""
    extra = sorted((offered for right, offered in matches if offered and not right), key=lambda entity: entity.end)
    ends = [entity.end for entity in extra]
    explained = set()
    for right, offered in matches:
        if right and offered and right.label != offered.label:
            yield "label", right, offered
        elif right and not offered:
            i = bisect_right(ends, right.start)
            if i < len(extra) and extra[i].start < right.end:
                explained.add(i)
                yield "boundary", right, extra[i]
            else:
                yield "missed", right, None
    yield from (("spurious", None, entity) for i, entity in enumerate(extra) if i not in explained)


def _faults(right: Relation | None, offered: Relation | None, scored: Container[Row]) -> list[str]:
    if not (right and offered):
        return ["missed" if right else "spurious"]
    if right.label != offered.label:
        return ["label"]
    return [
        field
        for field, row in (("title", WITH_TITLE), ("former", FORMER), ("hedged", HEDGED))
        if row in scored and (getattr(right, field) or None) != (getattr(offered, field) or None)
    ]


def _entity_mistake(name: str | int, text: str, kind: str, right: Entity | None, offered: Entity | None) -> Mistake:
    gold, predicted = (f"{entity.text}/{entity.label}" if entity else None for entity in (right, offered))
    spans = [entity for entity in (right, offered) if entity]
    return Mistake(name, "entity", kind, gold, predicted, offered.score if offered else None, *_place(text, spans))


def _relation_mistake(
    name: str | int, text: str, kind: str, right: Relation | None, offered: Relation | None
) -> Mistake:
    shown = right or offered
    assert shown
    place = _place(text, [shown.subject, shown.object])
    return Mistake(name, "relation", kind, _words(right), _words(offered), offered.score if offered else None, *place)


def _words(relation: Relation | None) -> str | None:
    if relation is None:
        return None
    notes = [note for note in (relation.title, relation.former and "former", relation.hedged and "hedged") if note]
    fact = f"{relation.subject.text} {relation.label} {relation.object.text}"
    return f"{fact} ({', '.join(notes)})" if notes else fact


def _place(text: str, entities: list[Entity]) -> tuple[int, int, str]:
    start, end = min(entity.start for entity in entities), max(entity.end for entity in entities)
    return start, end, text[max(start - CONTEXT, 0) : end + CONTEXT]
