"""Cut a document into POS-tagged words, of which each outer entity is one."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from rdr.chunks.tagged import Tagged
from rdr.document import Document, Entity
from rdr.text import sentences
from rdr.text import sheet as col
from rdr.text.batch import Batch
from rdr.text.lexicon import FIRST, SINGLE, Lexicon
from rdr.text.sheet import tokenise

_PASSAGE = 2000  # sentences on a sheet at once
_NUMBER = re.compile(r"(?<![0-9])(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?")
# The dictionary calls many plain words names. Only the document's entities may match <nr>, <ns>, <nt> and <nz>.
_NAME_TAGS = dict.fromkeys(("nr", "nrfg", "nrt", "ns", "nt", "nz"), "n")


def tag(document: Document, lexicon: Lexicon) -> Iterator[Tagged]:
    """Each sentence in words. An entity's tag is its label; a number such as `1,200.5` is one word, tagged `m`."""
    entities = _outermost(document.entities or ())
    starts = [entity.start for entity in entities]
    spans = [(span.start, span.end) for span in document.sentences or sentences(document.text)]
    spans = _joined(spans, entities, starts)
    for at in range(0, len(spans), _PASSAGE):
        passage = spans[at : at + _PASSAGE]
        start, end = passage[0][0], passage[-1][1]
        inside = entities[bisect_left(starts, start) : bisect_left(starts, end)]
        words = _words(document.text, passage, inside, lexicon)
        firsts = [*(bisect_left(words, (start,)) for start, _ in passage), len(words)]
        for first, last in pairwise(firsts):
            if some := words[first:last]:
                offsets = [(start, end) for start, end, _ in some]
                yield Tagged([document.text[start:end] for start, end in offsets], [word[2] for word in some], offsets)


def _outermost(entities: tuple[Entity, ...]) -> list[Entity]:
    outer: list[Entity] = []
    for entity in sorted(entities, key=lambda entity: (entity.start, -entity.end)):
        if not outer or entity.start >= outer[-1].end:
            outer.append(entity)
    return outer


def _joined(spans: list[tuple[int, int]], entities: list[Entity], starts: list[int]) -> list[tuple[int, int]]:
    """The sentences, of which none ends inside an entity."""
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        if joined and start < joined[-1][1]:
            start = joined.pop()[0]
        before = bisect_left(starts, end)
        joined.append((start, max(end, entities[before - 1].end) if before else end))
    return joined


def _words(
    text: str, spans: list[tuple[int, int]], entities: list[Entity], lexicon: Lexicon
) -> list[tuple[int, int, str]]:
    """The (start, end, tag) of each. The text between entities and numbers is cut apart, so no word crosses them."""
    shift, stop = spans[0][0], spans[-1][1]
    batch = Batch.of([text[shift:stop]])
    free = np.zeros(stop - shift + 1, np.bool_)
    for start, end in spans:
        free[start - shift : end - shift] = True
    words = [(entity.start, entity.end, entity.label) for entity in entities]
    for entity in entities:
        free[entity.start - shift : entity.end - shift] = False
    for number in _NUMBER.finditer(batch.folded):
        if (inside := free[number.start() : number.end()]).all():
            inside[:] = False
            words.append((shift + number.start(), shift + number.end(), "m"))
    gaps = np.flatnonzero(np.diff(free, prepend=False)).reshape(-1, 2).astype(np.int32)
    columns = lexicon.annotate(tokenise(batch.codes, gaps)).columns
    columns = columns[:, columns[col.CHARACTER] != 0]
    opens = np.isin(columns[col.PART] & 3, (SINGLE, FIRST))
    tags = [_NAME_TAGS.get(tag, tag) for tag in lexicon.pos_tags]
    words += zip(
        (shift + columns[col.START, opens]).tolist(),
        (shift + columns[col.END, np.roll(opens, -1)]).tolist(),
        map(tags.__getitem__, columns[col.POS, opens].tolist()),
        strict=True,
    )
    return sorted(words)
