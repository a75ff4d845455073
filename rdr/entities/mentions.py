"""A batch's entities as arrays, which is how the stages pass them on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rdr.compiled.kernel import Array, kernel
from rdr.document import Document
from rdr.errors import InputError
from rdr.learners.lattice import Spans
from rdr.text.batch import Batch
from rdr.text.lexicon import Lexicon
from rdr.text.sheet import Sheet

FIRST, END, LABEL, PARENT = range(4)
_BLANKS = " \n"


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
        given = []
        for number, (document, shift) in enumerate(zip(documents, batch.starts.tolist(), strict=False)):
            for index, entity in enumerate(document.entities or ()):
                if not 0 <= entity.start < entity.end <= len(document.text):
                    problem = f"the entity at {entity.start}–{entity.end} lies outside its text. Mend its offsets"
                    raise InputError(problem, f"document {document.id or number + 1}")
                name = batch.folded[shift + entity.start : shift + entity.end]
                start, end = (entity.end - len(name.lstrip(_BLANKS)), entity.start + len(name.rstrip(_BLANKS)))
                if start < end:
                    given.append((shift + start, shift + end, labels.index(entity.label), number, index))
        rows = np.array(given, np.int32).reshape(-1, 5)
        sheet = batch.sheet(lexicon, rows)
        mentions, order = Mentions.of(
            Spans(np.c_[sheet.tokens(rows), rows[:, 2]], np.ones(len(rows), np.float32)), labels
        )
        return cls(batch, sheet, mentions, [given[at][3:] for at in order.tolist()])


@kernel
def _arrange(spans: Array, order: Array, rows: Array) -> None:
    outer = -1
    for mention in range(len(rows)):
        for column in (FIRST, END, LABEL):
            rows[mention, column] = spans[order[mention], column]
        inside = outer >= 0 and rows[mention, END] <= rows[outer, END]
        rows[mention, PARENT] = outer if inside else -1
        outer = outer if inside else mention
