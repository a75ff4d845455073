"""Labellers' slips, made on purpose: the examples from which the audit learns what a wrong label looks like."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from rdr.document import Document, Entity
from rdr.evaluation.claims import outer_entities

SHIFTS = (-2, -1, -1, 1, 1, 2)


def slip(doc: Document, labels: Sequence[str], random: Random) -> tuple[Document, Entity] | None:
    """The document with one entity dropped, relabelled, moved or made up, and that entity; or None if it won't fit.

    `labels` are drawn from evenly, so one that is listed more often is likelier.
    """
    text, entities = doc.text, doc.entities or ()
    kind = random.choice(("drop", "relabel", "move", "make up"))
    if kind == "make up" or not entities:
        start = random.randrange(len(text) + 1)
        old, new = None, Entity(start, start + random.randint(1, 4), random.choice(labels), "")
    else:
        old = new = random.choice(entities)
        if kind == "relabel":
            new = replace(old, label=random.choice(labels))
        elif kind == "move":
            edge = random.choice(("start", "end"))
            new = replace(old, **{edge: getattr(old, edge) + random.choice(SHIFTS)})
    kept = tuple(entity for entity in entities if not (old and old.contains(entity)))
    if old and kind == "drop":
        return Document(text, doc.id, kept), old
    new = replace(new, text=text[new.start : new.end])
    others = (entity for entity in outer_entities(Document(text, None, kept)) if not (old and entity.contains(old)))
    if (
        new == old
        or not 0 <= new.start < new.end <= len(text)
        or not (old or new.text.isalnum())
        or any(entity.start < new.end and new.start < entity.end for entity in others)
    ):
        return None
    return Document(text, doc.id, (*kept, new)), new
