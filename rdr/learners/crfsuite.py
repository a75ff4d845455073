"""Fit a CRF with CRFsuite, and export its weights."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from rdr.compiled.kernel import Array
from rdr.errors import require
from rdr.learners.crf import Crf
from rdr.learners.lattice import tags_of
from rdr.learners.templates import Features, Template
from rdr.text.sheet import Sheet


@dataclass(frozen=True)
class CrfSettings:
    algorithm: Literal["lbfgs", "l2sgd", "pa", "ap"] = "lbfgs"
    c1: float = 0.05
    c2: float = 0.1
    iterations: int = 100
    least: int = 2
    """How often a key must occur to get weights."""


def fit_crf(
    sheet: Sheet, spans: Array, labels: tuple[str, ...], templates: tuple[Template, ...], settings: CrfSettings
) -> Crf:
    """Learn the (first token, end, label) `spans`, which must not overlap."""
    features = Features.none(templates).grown(sheet, settings.least)
    tags = tags_of(spans, sheet.columns.shape[1], len(labels))
    return export(fit_library(features.rows(sheet), tags, sheet.bounds, settings), labels, features)


def attributes(rows: Array, bounds: Array) -> Iterator[list[list[bytes]]]:
    """Each sentence as CRFsuite reads it: a feature's name is its row."""
    names = np.array([b"%d" % row if row else None for row in range(rows.max() + 1)], object)
    for start, end in bounds.tolist():
        yield [list(filter(None, token)) for token in names[rows[start:end]].tolist()]


def fit_library(rows: Array, tags: Array, bounds: Array, settings: CrfSettings) -> Any:
    penalties = {"lbfgs": {"c1": settings.c1, "c2": settings.c2}, "l2sgd": {"c2": settings.c2}}
    library = require("sklearn_crfsuite", "train").CRF(
        algorithm=settings.algorithm,
        max_iterations=settings.iterations,
        all_possible_transitions=True,
        **penalties.get(settings.algorithm, {}),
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
    return Crf.of(labels, features, weights, transitions)
