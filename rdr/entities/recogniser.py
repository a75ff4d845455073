"""The entity stage at prediction: from a sheet to its mentions."""

from dataclasses import dataclass

import numpy as np

from rdr.compiled.kernel import Array, kernel
from rdr.entities.echoes import CONCEIVABLE, with_echoes
from rdr.entities.mentions import END, FIRST, LABEL, Mentions
from rdr.entities.short_forms import with_short_forms
from rdr.learners.crf import LEAST_SCORE, Crf
from rdr.learners.lattice import Spans, best_apart
from rdr.text.batch import Batch
from rdr.text.sheet import Sheet


@dataclass(frozen=True)
class Nesting:
    """A second CRF, which reads each entity of the `containers` labels as a sentence."""

    containers: tuple[str, ...]
    crf: Crf

    def find(self, sheet: Sheet, outer: Spans, labels: tuple[str, ...]) -> Spans:
        outer = outer.where(np.array([label in self.containers for label in labels])[outer.rows[:, LABEL]])
        if not len(outer.rows):
            return outer
        names = sheet.excerpt(outer.rows)
        inner = self.crf.spans(names)
        numbers = np.array([labels.index(label) for label in self.crf.labels])
        return inner.where(_put_back(*inner, *outer, names.bounds, numbers, np.empty(len(inner.rows), np.bool_)))


@kernel
def _put_back(
    rows: Array, scores: Array, outer: Array, outer_scores: Array, bounds: Array, numbers: Array, part: Array
) -> Array:
    """Move spans from the names' sheet to the text's, and say which to keep: likely, and not the whole name."""
    owner = 0
    for span in range(len(rows)):
        while rows[span, FIRST] >= bounds[owner, END]:
            owner += 1
        part[span] = rows[span, END] - rows[span, FIRST] < bounds[owner, END] - bounds[owner, FIRST]
        for edge in (FIRST, END):
            rows[span, edge] += outer[owner, FIRST] - bounds[owner, FIRST]
        rows[span, LABEL], scores[span] = numbers[rows[span, LABEL]], scores[span] * outer_scores[owner]
        part[span] &= scores[span] >= LEAST_SCORE
    return part


@dataclass(frozen=True)
class Recogniser:
    crf: Crf
    nesting: Nesting | None

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.crf.labels + (self.nesting.crf.labels if self.nesting else ())))

    def find(self, batch: Batch, sheet: Sheet, given: Spans | None, labels: tuple[str, ...]) -> Mentions:
        """`given` spans always stand. `labels` are this model's, followed by any others that they have."""
        size = sheet.columns.shape[1]
        spans = with_short_forms(with_echoes(self.crf.likely_spans(sheet, CONCEIVABLE), batch, sheet), batch, sheet)
        outer = spans.where(best_apart(spans, size, LEAST_SCORE))
        if given is not None:
            held = self._held(given, outer, labels, size)
            outer = _first_apart(given.where(~held), outer, size)
        if self.nesting:
            inner = self.nesting.find(sheet, outer, labels)
            outer = outer.joined(inner if given is None else _first_apart(given.where(held), inner, size))
        return Mentions.of(outer, labels)[0]

    def _held(self, given: Spans, outer: Spans, labels: tuple[str, ...], size: int) -> Array:
        """Which given spans nest in a name that the model found: listing 宁波 must not cost 宁波大学."""
        if not self.nesting:
            return np.zeros(len(given.rows), np.bool_)
        nests = np.array([label in self.nesting.crf.labels for label in labels])[given.rows[:, LABEL]]
        around = np.zeros((size, 2), np.int32)
        for first, end, label in outer.rows.tolist():
            if labels[label] in self.nesting.containers:
                around[first:end] = first, end
        around = around[given.rows[:, FIRST]]
        return nests & (given.rows[:, END] <= around[:, END]) & (given.rows[:, :LABEL] != around).any(1)


def _first_apart(first: Spans, rest: Spans, size: int) -> Spans:
    """All of `first`, whose scores are 1, and those of the `rest` that overlap none of them."""
    spans = first.joined(rest)
    return spans.where(best_apart(spans, size, 0))
