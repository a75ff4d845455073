"""How a corpus uses each name, and the names that it labels in conflicting ways. No model is needed to see these."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from rdr.analysis.memoriser import Memoriser, labels_by_name
from rdr.document import Document, Entity
from rdr.evaluation.claims import outer_entities

UNLABELLED = "unlabelled"
MOST_EXAMPLES = 5


class Conflict(Struct, frozen=True):
    name: str
    labels: dict[str, int]
    """How often it has each label, or is `unlabelled`, the commonest first."""
    examples: dict[str, list[str | int]]
    """For each of those, the ids of the first few documents."""


class Usage:
    def __init__(self, docs: Sequence[Document]) -> None:
        self._memoriser = Memoriser(labels_by_name(docs))
        self._ids: dict[str, dict[str, list[str | int]]] = defaultdict(lambda: defaultdict(list))
        for doc in docs:
            assert doc.id is not None
            for mention in self.mentions(doc):
                self._ids[mention.text][mention.label].append(doc.id)

    def mentions(self, doc: Document) -> Iterator[Entity]:
        """The outer entities, and as `UNLABELLED` the corpus's names that stand outside them."""
        taken = bytearray(len(doc.text))
        for entity in outer_entities(doc):
            taken[entity.start : entity.end] = b"\1" * (entity.end - entity.start)
            yield entity
        for match in self._memoriser.find(doc.text):
            if not any(taken[match.start : match.end]):
                yield Entity(match.start, match.end, UNLABELLED, match.text)

    def of(self, name: str) -> Counter[str]:
        return Counter({label: len(ids) for label, ids in self._ids.get(name, {}).items()})

    def conflicts(self) -> list[Conflict]:
        """The clearest slips first: those where most mentions agree, and few differ."""
        found = []
        for name, ids in self._ids.items():
            # One character is nearly always an ordinary word too.
            labels = {label: n for label, n in self.of(name).most_common() if len(name) > 1 or label != UNLABELLED}
            if len(labels) > 1:
                examples = {label: list(dict.fromkeys(ids[label]))[:MOST_EXAMPLES] for label in labels}
                found.append(Conflict(name, labels, examples))
        return sorted(found, key=_clarity, reverse=True)


def _clarity(conflict: Conflict) -> tuple[bool, float]:
    """What is mostly unlabelled is most likely an ordinary word that can also be a name, so those go last."""
    (usual, most), *others = conflict.labels.items()
    return usual != UNLABELLED, most / sum(count for _, count in others)
