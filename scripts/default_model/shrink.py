"""Drop the weights that hardly matter, and round the rest: the model loads sooner, and more of it fits in the cache."""

from dataclasses import replace

import numpy as np

from rdr.bundle import Model
from rdr.learners.crf import UNIT, Crf
from rdr.learners.linear import Linear
from rdr.learners.templates import BLANK_ROWS


def shrunk(model: Model) -> Model:
    entities, relations = model.entities, model.relations
    assert entities.nesting and relations and relations.titles and relations.flags
    return replace(
        model,
        entities=replace(
            entities, crf=_crf(entities.crf), nesting=replace(entities.nesting, crf=_crf(entities.nesting.crf))
        ),
        relations=replace(
            relations,
            classifiers=tuple(replace(each, odds=_linear(each.odds)) for each in relations.classifiers),
            titles=replace(relations.titles, crf=_crf(relations.titles.crf)),
            flags=replace(relations.flags, odds={name: _linear(odds) for name, odds in relations.flags.odds.items()}),
        ),
    )


def _crf(crf: Crf, least: float = 0.15) -> Crf:
    weights, starts = crf.weights[:, : 4 * len(crf.labels)] * UNIT, crf.features.first_rows
    matters = np.maximum.reduceat(abs(weights).max(1), starts[:-1]) >= least
    weights[BLANK_ROWS:] *= np.repeat(matters, np.diff(starts))[:, None]
    return Crf.of(crf.labels, crf.features, (weights * 32).round() / 32, crf.transitions)


def _linear(model: Linear, least: float = 0.03) -> Linear:
    weights = model.weights[1:] - model.weights[1:, :1]  # only the differences between labels matter
    matters = abs(weights).max(1) >= least
    return Linear.of(model.keys[matters], (weights[matters] * 256).round() / 256, model.bias)
