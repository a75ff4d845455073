"""Human-labelled public corpora, brought to the conventions of the labelling guide.

Their annotators decide whether there is a name; a model trained on the news decides where places and organisations
begin and end, which is where the conventions differ.
"""

from collections.abc import Iterator, Sequence

from rdr.document import Document, Entity
from rdr.evaluation.claims import outer_entities
from rdr.pipeline import Pipeline

_SURE = 0.9


def harmonised(documents: Sequence[Document], news: Pipeline) -> Iterator[Document]:
    """The sentences that have something to teach: those that the news model got wrong, or was unsure of."""
    for human, guess in zip(documents, news.pipe(documents), strict=True):
        for sentence in guess.sentences or ():
            start, end = sentence.start, sentence.end
            marked, found = ([e for e in outer_entities(d) if start <= e.start < end] for d in (human, guess))
            agreed = _agreed(marked, found)
            if agreed is None or any(entity.end > end for entity in agreed):
                continue
            if agreed != found or any((entity.score or 0) < _SURE for entity in found if entity.label != "nz"):
                shifted = (Entity(e.start - start, e.end - start, e.label, e.text) for e in agreed)
                yield Document(human.text[start:end], entities=tuple(shifted))


def _agreed(marked: list[Entity], found: list[Entity]) -> list[Entity] | None:
    """The sentence's entities, or `None` if the two labellings differ in a way that may be either's fault."""
    agreed = []
    for entity in found:
        others = [other for other in marked if _overlap(entity, other)]
        if entity.label == "nr" or any(other.label == "nr" for other in others):
            agreed += [
                entity
                for other in others
                if (other.start, other.end, other.label) == (entity.start, entity.end, entity.label)
            ]
        elif others or entity.label == "nz":
            same = all(
                (other.start, other.end, other.label) == (entity.start, entity.end, entity.label) for other in others
            )
            if not same and (entity.score or 0) < _SURE:
                return None
            agreed.append(entity)
        elif (entity.score or 0) > _SURE:
            return None
    for entity in marked:
        if not any(_overlap(entity, other) for other in agreed):
            if entity.label != "nr" and len(entity.text) == 1:
                continue  # as in 中方 and 美元, which the guide leaves unmarked
            if entity.label not in ("nr", "ns", "nt") or (entity.label == "nr" and _is_list(entity)):
                return None
            agreed.append(entity)
    return sorted(agreed, key=lambda entity: entity.start)


def _is_list(person: Entity) -> bool:
    """Where a list of names has no marks between them, a column file cannot always tell them apart."""
    return len(person.text) > 5 and "·" not in person.text


def _overlap(one: Entity, other: Entity) -> bool:
    return one.start < other.end and other.start < one.end
