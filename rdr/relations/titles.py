"""Job titles: a small CRF reads the words around a relation's object, told where the pair's two ends are."""

from dataclasses import dataclass

import numpy as np

from rdr.compiled.kernel import Array, kernel
from rdr.learners.crf import Crf
from rdr.learners.templates import Template
from rdr.relations.layers import ENTITIES, FRAME, Scene
from rdr.relations.templates import OBJECT, SENTENCE, SUBJECT
from rdr.text.sheet import CHARACTER, COLUMNS, PART, POS, POST, WORD, WORD_CLUSTER, Sheet

_BEFORE, _AFTER = 12, 28  # tokens read before and after the object
_LEAST_SCORE = 0.2

# Columns added to the sheet: which end the token is part of; the relation's label and on which side of each end the
# token is; its distance from each; and how many entities and marks part it from the object.
ROLE, SIDE, FROM_OBJECT, FROM_SUBJECT, HURDLES = range(COLUMNS, COLUMNS + 5)

TEMPLATES = (
    Template("character", ((CHARACTER, 0), (ROLE, 0)), -2, 2),
    Template("two characters", ((CHARACTER, 0), (CHARACTER, 1)), -2, 1),
    Template("word", ((WORD, 0), (PART, 0)), -1, 1),
    Template("POS", ((POS, 0), (PART, 0), (ROLE, 0)), -1, 1),
    Template("word cluster", ((WORD_CLUSTER, 0), (PART, 0))),
    Template("known title", ((POST, 0), (SIDE, 0), (HURDLES, 0)), -1, 1),
    Template("distance from the object", ((FROM_OBJECT, 0), (SIDE, 0))),
    Template("distance from the subject", ((FROM_SUBJECT, 0), (SIDE, 0))),
    Template("character near the object", ((FROM_OBJECT, 0), (CHARACTER, 0), (CHARACTER, 1)), -1, 0),
)


@dataclass(frozen=True)
class Titles:
    kinds: tuple[tuple[str, str], ...]
    """The kinds of pair that have titles."""
    crf: Crf

    def find(self, scene: Scene, edges: Array, labels: Array) -> Array:
        """Each relation's title as (first token, end), which are equal where it has none."""
        windows = windows_of(edges)
        sheet = surroundings(scene, edges, labels, windows)
        spans = self.crf.likely_spans(sheet, _LEAST_SCORE)
        spans = spans.where(spans.scores.argsort())  # the best is written last
        owner = sheet.sentence_of(spans.rows[:, 0])
        titles = edges[:, [2 * OBJECT + 1] * 2]
        titles[owner] = spans.rows[:, :2] + (windows[owner, :1] - sheet.bounds[owner, :1])
        return titles


def windows_of(edges: Array) -> Array:
    start = np.maximum(edges[:, 2 * OBJECT] - _BEFORE, edges[:, 2 * SENTENCE])
    return np.stack([start, np.minimum(edges[:, 2 * OBJECT + 1] + _AFTER, edges[:, 2 * SENTENCE + 1])], 1)


def surroundings(scene: Scene, edges: Array, labels: Array, windows: Array) -> Sheet:
    """A sentence for each relation, whose label's symbol is in `labels`."""
    sheet = scene.sheet.excerpt(windows, 5)
    _mark(edges, labels, windows, scene.layers.positions, *sheet)
    return sheet


@kernel
def _mark(edges: Array, labels: Array, windows: Array, positions: Array, columns: Array, bounds: Array) -> None:
    for i in range(len(edges)):
        for token in range(windows[i, 0], windows[i, 1]):
            at, side = bounds[i, 0] + token - windows[i, 0], 0
            for part, column in ((SUBJECT, FROM_SUBJECT), (OBJECT, FROM_OBJECT)):
                start, end = edges[i, 2 * part], edges[i, 2 * part + 1]
                distance = token - start if token < start else token - end + 2 if token >= end - 1 else 0
                columns[column, at] = max(-8, min(distance, 8 + distance // 10))
                side = 3 * side + (token >= start) + (token >= end)
                if start <= token < end:
                    columns[ROLE, at] = part
            columns[SIDE, at] = labels[i] ^ (2 * side + (edges[i, 2 * SUBJECT] < edges[i, 2 * OBJECT]))
            edge = edges[i, 2 * OBJECT + (token >= edges[i, 2 * OBJECT])]
            entities = min(abs(positions[ENTITIES, token] - positions[ENTITIES, edge]), 2)
            columns[HURDLES, at] = 4 * entities + min(abs(positions[FRAME, token] - positions[FRAME, edge]), 3)
