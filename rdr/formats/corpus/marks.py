"""What the formats share: entities in reading order, and telling "there is none" from "not judged"."""

from collections.abc import Iterable, Iterator, Sequence, Set

from msgspec import UNSET
from msgspec.structs import replace

from rdr.document import Document, Entity
from rdr.errors import InputError

Reading = Iterator[Document | InputError]
"""A reader yields its faults and goes on, so that one run lists them all."""

FLAGS = ("former", "hedged")
ASPECTS = ("entities", "relations", "title", *FLAGS, "sentences")
"""What a corpus may or may not have judged."""


def reading_order(entity: Entity) -> tuple[int, int, bool]:
    """Left to right, an outer entity before those inside it."""
    return entity.start, -entity.end, entity.label == "ns"


def outermost(entities: Iterable[Entity]) -> list[Entity]:
    """The entities that a format without nesting or overlap can hold."""
    kept: list[Entity] = []
    for entity in sorted(entities, key=reading_order):
        if not kept or kept[-1].end <= entity.start:
            kept.append(entity)
    return kept


def marked(docs: Iterable[Document]) -> set[str]:
    """The aspects that are marked at least once. Most formats have no other way to show that one was judged."""
    found: set[str] = set()
    for doc in docs:
        seen = {"entities": bool(doc.entities), "relations": bool(doc.relations)}
        seen["sentences"] = any(sentence.hedged for sentence in doc.sentences or ())
        for field in ("title", *FLAGS):
            seen[field] = any(getattr(relation, field) for relation in doc.relations or ())
        found.update(aspect for aspect in ASPECTS if seen[aspect])
    return found


def keep_judged(doc: Document, judged: Set[str]) -> Document:
    """Turn the absence of a mark into "not judged" for every aspect outside `judged`."""
    unjudged = {f: UNSET if f == "title" else None for f in ("title", *FLAGS) if f not in judged}
    if unjudged and doc.relations:
        doc = replace(doc, relations=tuple(replace(relation, **unjudged) for relation in doc.relations))
    return replace(doc, **{field: None for field in ("entities", "relations", "sentences") if field not in judged})


def settle(reading: Reading, judged: Set[str]) -> Reading:
    """Beyond `judged`, take as judged only what the whole reading marks somewhere."""
    items = list(reading)
    judged = judged | marked(item for item in items if isinstance(item, Document))
    return (keep_judged(item, judged) if isinstance(item, Document) else item for item in items)


def text_lines(doc: Document) -> Iterator[tuple[int, int, Sequence[Entity]]]:
    """The start, end and entities of each line of text that is not blank, for formats that hold no line break."""
    entities = sorted(doc.entities or (), key=reading_order, reverse=True)
    start = 0
    for line in doc.text.replace("\r", "\n").split("\n"):
        end = start + len(line)
        inside = []
        while entities and entities[-1].start <= end:
            if (entity := entities.pop()).end <= end:
                inside.append(entity)
        if line.strip():
            yield start, end, inside
        start = end + 1
