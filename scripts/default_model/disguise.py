"""Copies of labelled sentences with their names made unfamiliar, so that the model learns to read the context."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rdr.document import Document, Entity
from rdr.text.folding import fold
from rdr.text.lexicon import jieba_words

_HAN = re.compile("[\u4e00-\u9fff]+")
_COMMON = 300  # a word that jieba counts this often describes an organisation; a rarer one names it


def disguised(documents: Sequence[Document], seed: int) -> Iterator[Document]:
    """Chinese personal names, and the two characters that set an organisation's name apart, are drawn at random."""
    draw, words = random.Random(seed), jieba_words()
    people = {fold(e.text) for d in documents for e in d.entities or () if e.label == "nr" and len(e.text) == 3}
    people = sorted(filter(_HAN.fullmatch, people))
    listed = [word for word, (_, tag) in words.items() if tag in ("nr", "nrfg") and len(word) == 3]
    # Each surname and character is as likely as any other: the rare ones are what there is to learn.
    surnames = _seen(Counter(name[0] for name in people), 2) + _seen(Counter(name[0] for name in listed), 25)
    letters = _seen(Counter(letter for name in people + listed for letter in name[1:]), 3)
    for document in documents:
        text = list(document.text)
        for entity in document.entities or ():
            name = fold(entity.text)
            if entity.label == "nr" and len(name) in (2, 3) and _HAN.fullmatch(name) and name[0] in surnames:
                text[entity.start : entity.end] = [draw.choice(surnames), *draw.choices(letters, k=len(name) - 1)]
            elif entity.label == "nt" and (at := _brand(entity, document.entities or ())) is not None:
                brand = fold(document.text[at : at + 2])
                if _HAN.fullmatch(brand) and words.get(brand, (0,))[0] < _COMMON:
                    text[at : at + 2] = draw.choices(letters, k=2)
        if text != list(document.text):
            yield replace(document, text="".join(text))


def _seen(counts: Counter[str], least: int) -> list[str]:
    return sorted(letter for letter, count in counts.items() if count >= least)


def _brand(name: Entity, entities: Sequence[Entity]) -> int | None:
    """Where the name goes on after any places that open it, if two characters from there are not all of it."""
    places = [entity for entity in entities if entity != name and name.contains(entity)]
    at = name.start
    for place in sorted(places, key=lambda place: place.start):
        at = place.end if place.start == at else at
    return at if name.end - at >= 4 and not any(place.start == at + 1 for place in places) else None
