"""A linear-chain CRF over a sheet, as compiled weights."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rdr.compiled.kernel import Array, kernel, uint64
from rdr.compiled.lanes import LANES, add_shorts, prefetch
from rdr.compiled.table import AHEAD, look_up_all
from rdr.learners import lattice
from rdr.learners.lattice import Spans
from rdr.learners.templates import BLANK_ROWS, Features, Template, write_keys
from rdr.text.sheet import MARGIN, Sheet

UNIT = 1 / 512
"""Weights and scores are 16-bit multiples of this."""

_UNLIKELY = -4.0
_BLOCK = 4096  # tokens scored at a time, so that their scores stay in the cache from one template to the next

LEAST_SCORE = 0.4
"""A span is worth keeping from about half of the F1 that is within reach."""


@dataclass(frozen=True)
class Crf:
    labels: tuple[str, ...]
    features: Features
    weights: Array
    """int16, [row, tag], padded to whole vectors. Only differences matter, so O's weight is 0 and not stored."""
    transitions: Array
    """[tag, next tag]."""

    @classmethod
    def of(cls, labels: tuple[str, ...], features: Features, weights: Array, transitions: Array) -> "Crf":
        """Compile weights given as [row, tag] against O, and leave out the keys that have none."""
        compiled = np.zeros((len(weights), lattice.padded(4 * len(labels))), np.int16)
        for at in range(0, len(weights), _BLOCK):  # with many labels, a whole copy would take gigabytes
            compiled[at : at + _BLOCK, : 4 * len(labels)] = (
                (weights[at : at + _BLOCK] / UNIT).round().clip(-32767, 32767)
            )
        starts = features.first_rows
        used = np.diff(np.r_[0, np.cumsum(compiled.any(1))][starts]) > 0
        rows = np.r_[np.ones(BLANK_ROWS, np.bool_), np.repeat(used, np.diff(starts))]
        return cls(labels, features.where(used), compiled[rows], transitions.astype(np.float32))

    @classmethod
    def blank(cls, labels: tuple[str, ...], templates: tuple[Template, ...]) -> "Crf":
        """One that has learned nothing."""
        tags = 4 * len(labels)
        return cls.of(labels, Features.none(templates), np.zeros((BLANK_ROWS, tags)), np.zeros((tags + 1, tags + 1)))

    def widened(self, labels: tuple[str, ...]) -> "Crf":
        """With further labels after its own, which start out unlikely."""
        old, more = 4 * len(self.labels), 4 * (len(labels) - len(self.labels))
        transitions = np.insert(np.insert(self.transitions, [old] * more, 0, axis=0), [old] * more, _UNLIKELY, axis=1)
        weights = np.pad(self.weights, ((0, 0), (0, lattice.padded(old + more) - self.weights.shape[1])))
        return Crf(labels, self.features, weights, transitions)

    @cached_property
    def steps(self) -> Array:
        return lattice.steps_of(self.transitions)

    def scores(self, sheet: Sheet) -> Array:
        """[token, tag]: the sum of the token's features' weights, in `UNIT`s."""
        size = sheet.columns.shape[1]
        scores = np.zeros((size + 2 * MARGIN, self.weights.shape[1]), np.int16)
        _add_weights(
            sheet.columns, self.features.program, self.features.table, self.weights, np.empty(_BLOCK, np.int64), scores
        )
        return scores[MARGIN : MARGIN + size]

    def likely_spans(self, sheet: Sheet, least: float) -> Spans:
        return lattice.likely_spans(self.scores(sheet), UNIT, self.steps, sheet.bounds, least)

    def spans(self, sheet: Sheet, least: float = LEAST_SCORE) -> Spans:
        """The likeliest spans that do not overlap, in order."""
        spans = self.likely_spans(sheet, least)
        return spans.where(lattice.best_apart(spans, sheet.columns.shape[1], least))

    def marginals(self, sheet: Sheet) -> Array:
        return lattice.marginals(self.scores(sheet), UNIT, self.steps, sheet.bounds)


@kernel
def _add_weights(columns: Array, program: Array, table: Array, weights: Array, room: Array, scores: Array) -> None:
    width = weights.shape[1]
    for start in range(0, columns.shape[1], len(room)):
        rows = room[: columns.shape[1] - start]
        for template in program:
            write_keys(columns, template, start, rows)
            look_up_all(table, rows, rows)
            run, to = (template[2] - template[1] + 1) * width, (start + MARGIN - template[2]) * width
            for i in range(len(rows)):
                soon = rows[uint64(min(i + AHEAD, len(rows) - 1))] * width
                prefetch(weights, soon)
                prefetch(weights, soon + run // 2)
                prefetch(weights, soon + run - 1)
                at = rows[i] * width
                for lane in range(0, run, LANES):
                    add_shorts(scores, to + lane, weights, at + lane)
                to += width
