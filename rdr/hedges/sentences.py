"""The sentences of a corpus that are labelled hedged or firm, on a sheet."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from rdr.compiled.kernel import Array
from rdr.document import Document
from rdr.hedges.cues import Cues
from rdr.text.batch import Batch
from rdr.text.lexicon import Lexicon
from rdr.text.sheet import Sheet


class Judged(NamedTuple):
    batch: Batch
    """Each sentence is one of its texts."""
    sheet: Sheet
    hedged: Array
    documents: list[Document]
    """Each sentence's document."""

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
        return cls(batch, batch.sheet(lexicon, np.zeros((0, 2), np.int32)), hedged, [document for document, _ in found])

    def holding(self, cues: Cues) -> Array:
        """Whether each sentence holds one of the cues."""
        holds = np.zeros(len(self.hedged), np.bool_)
        holds[self.batch.text_of(cues.find(self.batch, self.sheet)[:, 0])] = True
        return holds
