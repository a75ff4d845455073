"""A labelled document as one document for each sentence."""

from bisect import bisect_right
from collections.abc import Iterator

from msgspec.structs import replace

from rdr import text
from rdr.document import Document, Entity, Relation, Sentence


def split(doc: Document) -> Iterator[Document]:
    """Each sentence with its share of the labels, made `bare`. No cut parts an entity or a relation."""
    held = [(span.start, span.end) for span in text.sentences(doc.text)]
    held += [(entity.start, entity.end) for entity in doc.entities or ()]
    held += [(min(r.subject.start, r.object.start), max(r.subject.end, r.object.end)) for r in doc.relations or ()]
    starts: list[int] = []
    ends: list[int] = []
    for start, end in sorted(held):
        if ends and start < ends[-1]:
            ends[-1] = max(end, ends[-1])
        else:
            starts.append(start)
            ends.append(end)

    entities: list[list[Entity]] = [[] for _ in starts]
    for entity in doc.entities or ():
        index = bisect_right(starts, entity.start) - 1
        entities[index].append(bare_entity(entity, starts[index]))
    relations: list[list[Relation]] = [[] for _ in starts]
    for relation in doc.relations or ():
        index = bisect_right(starts, relation.subject.start) - 1
        relations[index].append(bare(relation, starts[index]))
    # A flag that was given to several sentences at once says nothing of each.
    hedged = {(sentence.start, sentence.end): sentence.hedged for sentence in doc.sentences or ()}

    for index, (start, end) in enumerate(zip(starts, ends, strict=True)):
        flag = hedged.get((start, end))
        yield replace(
            doc,
            text=doc.text[start:end],
            id=doc.id if len(starts) == 1 or doc.id is None else f"{doc.id}#{index + 1}",
            entities=None if doc.entities is None else tuple(entities[index]),
            relations=None if doc.relations is None else tuple(relations[index]),
            sentences=None if flag is None else (Sentence(0, end - start, flag),),
        )


def bare(relation: Relation, shift: int = 0) -> Relation:
    """Without what only a model vouches for: scores, reasons and links to full names."""
    subject, object = bare_entity(relation.subject, shift), bare_entity(relation.object, shift)
    return replace(relation, subject=subject, object=object, score=None, reasons=None)


def bare_entity(entity: Entity, shift: int = 0) -> Entity:
    return Entity(entity.start - shift, entity.end - shift, entity.label, entity.text)
