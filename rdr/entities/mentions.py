"""A batch's entities as arrays, which is how the stages pass them on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rdr.compiled.kernel import Array, kernel
from rdr.document import Document
from rdr.learners.lattice import Spans
from rdr.text.batch import Batch
from rdr.text.lexicon import Lexicon
from rdr.text.sheet import Sheet

FIRST, END, LABEL, PARENT = range(4)


class Mentions(NamedTuple):
    """In text order, each before those inside it."""

    rows: Array
    """int32, [mention, (first token, end, label, the outermost mention that it is inside or -1)]."""
    scores: Array
    labels: tuple[str, ...]

    @classmethod
    def of(cls, spans: Spans, labels: tuple[str, ...]) -> tuple["Mentions", Array]:
        """The mentions, and the span that each came from."""
        order = np.lexsort((-spans.rows[:, END], spans.rows[:, FIRST]))
        rows = np.empty((len(order), 4), np.int32)
        _arrange(spans.rows, order, rows)
        return cls(rows, spans.scores[order], labels), order


class Labelled(NamedTuple):
    """Documents whose entities are given, on a sheet."""

    batch: Batch
    sheet: Sheet
    mentions: Mentions
    sources: list[tuple[int, int]]
    """Each mention's document, and its index among that document's entities."""

    @classmethod
    def of(cls, documents: Sequence[Document], lexicon: Lexicon, labels: tuple[str, ...] = ()) -> "Labelled":
        """`labels` keep their numbers; any others follow."""
        batch = Batch.of([document.text for document in documents])
        found = {entity.label for document in documents for entity in document.entities or ()}
        labels += tuple(sorted(found.difference(labels)))
        given = np.array(
            [
                (shift + entity.start, shift + entity.end, labels.index(entity.label), number, index)
                for number, (document, shift) in enumerate(zip(documents, batch.starts.tolist(), strict=False))
                for index, entity in enumerate(document.entities or ())
            ],
            np.int32,
        ).reshape(-1, 5)
        sheet = batch.sheet(lexicon, given)
        rows = np.c_[sheet.tokens(given), given[:, 2]]
        solid = rows[:, FIRST] < rows[:, END]  # an entity of blanks alone covers no token
        mentions, order = Mentions.of(Spans(rows[solid], np.ones(solid.sum(), np.float32)), labels)
        return cls(batch, sheet, mentions, [(number, index) for number, index in given[solid][order, 3:].tolist()])


@kernel
def _arrange(spans: Array, order: Array, rows: Array) -> None:
    outer = -1
    for mention in range(len(rows)):
        for column in (FIRST, END, LABEL):
            rows[mention, column] = spans[order[mention], column]
        inside = outer >= 0 and rows[mention, END] <= rows[outer, END]
        rows[mention, PARENT] = outer if inside else -1
        outer = outer if inside else mention
