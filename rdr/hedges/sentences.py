"""The sentences of a corpus that are labelled hedged or firm, on a sheet."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from rdr.compiled.kernel import Array
from rdr.document import Document, Sentence
from rdr.hedges.cues import Cues
from rdr.text import sheet as col
from rdr.text.batch import Batch
from rdr.text.lexicon import Lexicon
from rdr.text.sheet import Sheet

_NOTHING = np.zeros((0, 2), np.int32)


class Judged(NamedTuple):
    batch: Batch
    """Each sentence is one of its texts."""
    sheet: Sheet
    hedged: Array
    documents: list[Document]
    """Each sentence's document."""
    names: Array
    """The (start, end) in the batch of the entities that the corpus marks."""

    @classmethod
    def of(cls, documents: Iterable[Document], lexicon: Lexicon) -> "Judged":
        found = [
            (document, sentence)
            for document in documents
            for sentence in document.sentences or ()
            if sentence.hedged is not None and document.reviewed is not False
        ]
        batch = Batch.of([document.text[sentence.start : sentence.end] for document, sentence in found])
        hedged = np.array([sentence.hedged for _, sentence in found], np.bool_)
        names = np.concatenate([_NOTHING, *_names(found, batch)])
        return cls(batch, batch.sheet(lexicon, _NOTHING), hedged, [document for document, _ in found], names)

    def holding(self, cues: Cues) -> Array:
        """Whether each sentence holds one of the cues."""
        holds = np.zeros(len(self.hedged), np.bool_)
        holds[self.batch.text_of(cues.find(self.batch, self.sheet)[:, 0])] = True
        return holds

    def spelling(self, first: int, end: int) -> str:
        """These tokens as a cue that matches them: folded, and in small letters."""
        text = ""
        for start, stop, shape in self.sheet.columns[[col.START, col.END, col.SHAPE], first:end].T.tolist():
            token = self.batch.folded[start:stop]
            apart = shape < 0 or (token[0].isupper() and text[-1:].islower())
            text += " " * apart + (token.lower() if token.isascii() else token)
        return text.strip()

    def is_wordy(self, tokens: Array) -> Array:
        """Whether each is a character, a word or a number, as opposed to a mark or the gap between sentences."""
        shapes = abs(self.sheet.columns[col.SHAPE, tokens])
        return (shapes >= col.HAN) & (shapes <= col.INITIAL)


def _names(found: list[tuple[Document, Sentence]], batch: Batch) -> Iterator[Array]:
    last, spans = None, _NOTHING
    for (document, sentence), start in zip(found, batch.starts.tolist(), strict=False):
        if document is not last:
            last, spans = (
                document,
                np.array(sorted((e.start, e.end) for e in document.entities or ()), np.int32).reshape(-1, 2),
            )
        first, end = spans[:, 0].searchsorted([sentence.start, sentence.end])
        yield spans[first:end].clip(max=sentence.end) + (start - sentence.start)
