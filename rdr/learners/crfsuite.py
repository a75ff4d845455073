"""Fit a CRF with CRFsuite, and export its weights."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from rdr.compiled.kernel import Array
from rdr.errors import require
from rdr.learners.crf import Crf
from rdr.learners.lattice import tags_of
from rdr.learners.templates import Features, Template
from rdr.text.sheet import Sheet


@dataclass(frozen=True)
class CrfSettings:
    c1: float = 0.05
    c2: float = 0.1
    iterations: int = 25


def fit_crf(
    sheet: Sheet,
    spans: Array,
    labels: tuple[str, ...],
    templates: tuple[Template, ...],
    settings: CrfSettings,
    least: int = 1,
) -> Crf:
    """Learn (first token, end, label) `spans` that do not overlap, from the keys that occur at `least` so often."""
    features = Features.none(templates).grown(sheet, least)
    tags = tags_of(spans, sheet.columns.shape[1], len(labels))
    return export(fit_library(features.rows(sheet), tags, sheet.bounds, settings), labels, features)


def attributes(rows: Array, bounds: Array) -> Iterator[list[list[bytes]]]:
    """Each sentence as CRFsuite reads it: a feature's name is its row."""
    names = np.array([b"%d" % row if row else None for row in range(rows.max() + 1)], object)
    for start, end in bounds.tolist():
        yield [list(filter(None, token)) for token in names[rows[start:end]].tolist()]


def fit_library(rows: Array, tags: Array, bounds: Array, settings: CrfSettings) -> Any:
    library = require("sklearn_crfsuite", "train").CRF(
        c1=settings.c1,
        c2=settings.c2,
        max_iterations=settings.iterations,
        all_possible_transitions=True,
    )
    return library.fit(attributes(rows, bounds), (list(map(str, tags[s:e].tolist())) for s, e in bounds.tolist()))


def export(library: Any, labels: tuple[str, ...], features: Features) -> Crf:
    count = 4 * len(labels) + 1
    weights = np.zeros((features.first_rows[-1], count), np.float32)
    # CRFsuite knows nothing of a tag that never occurred, such as a one-token organisation's: make it unlikely.
    transitions = np.full((count, count), -12, np.float32)
    seen = np.array(library.classes_, int)
    transitions[np.ix_(seen, seen)] = 0
    for table, found in ((weights, library.state_features_), (transitions, library.transition_features_)):
        table[tuple(np.array(list(found), int).reshape(-1, 2).T)] = list(found.values())
    return Crf.of(labels, features, weights[:, :-1] - weights[:, -1:], transitions)
