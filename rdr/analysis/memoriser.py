"""The simplest recogniser: remember every labelled name, and mark its longest matches."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from rdr.document import Document, Entity
from rdr.evaluation.claims import outer_entities


def labels_by_name(docs: Iterable[Document]) -> dict[str, Counter[str]]:
    """How often each name has each label."""
    names: dict[str, Counter[str]] = defaultdict(Counter)
    for doc in docs:
        for entity in outer_entities(doc):
            names[entity.text][entity.label] += 1
    return dict(names)


class Memoriser:
    """Each name gets the label that it had most often. Spelling is matched exactly, as the transfer rate counts it."""

    def __init__(self, names: dict[str, Counter[str]]) -> None:
        self._labels = {name: labels.most_common(1)[0][0] for name, labels in names.items()}
        lengths = defaultdict(set)
        for name in names:
            lengths[name[0]].add(len(name))
        self._lengths = {first: sorted(sizes, reverse=True) for first, sizes in lengths.items()}

    def find(self, text: str) -> Iterator[Entity]:
        free = 0
        for start, character in enumerate(text):
            if start < free or character not in self._lengths or _cuts_a_word(text, start):
                continue
            for length in self._lengths[character]:
                name = text[start : start + length]
                if name in self._labels and not _cuts_a_word(text, start + len(name)):
                    free = start + len(name)
                    yield Entity(start, free, self._labels[name], name)
                    break


def _cuts_a_word(text: str, at: int) -> bool:
    around = text[at - 1 : at + 1]
    return len(around) == 2 and around.isascii() and around.isalnum()
