"""Carry a model further on new examples, which neither CRFsuite nor LIBSVM can do.

Both learners move the existing weights only where the model is wrong or unsure, so the rest stays as it was, and
the result is again one set of weights that predicts at the same speed.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from rdr.compiled.kernel import Array, int64, kernel
from rdr.compiled.lanes import LANES, load, splat, store
from rdr.learners.crf import UNIT, Crf
from rdr.learners.lattice import forward_backward, steps_of, tags_of, workspace
from rdr.learners.linear import Linear, Vectors, matrix_of
from rdr.learners.templates import BLANK_ROWS
from rdr.text.sheet import Sheet

_DAMPING = 0.5
_SURE = 0.998  # a token that is this likely to be right teaches nothing
_SENTENCES_A_STEP = 16
_NEW_LABEL_CAUTION = 0.1


@dataclass(frozen=True)
class Descent:
    rounds: int = 8
    rate: float = 0.15
    dropout: float = 0.3
    """The share of features hidden at each step, which makes the model learn more than one sign of each name."""
    least: int = 2
    """How often a new key must occur to get weights."""
    caution: float = 0
    """How much each occurrence of a key in the earlier training holds its weights in place. A field's own words
    then move freely, while what the model knows of language at large hardly does."""
    new_labels: int = 0
    """How many of the last labels the model has not learned yet; caution holds them back much less."""


def refine(crf: Crf, sheet: Sheet, spans: Array, settings: Descent, seed: int = 0) -> Crf:
    """Learn the (first token, end, label) `spans` by AdaGrad on the log-likelihood."""
    features = crf.features.grown(sheet, settings.least)
    rows, tags = features.rows(sheet), tags_of(spans, sheet.columns.shape[1], len(crf.labels))
    weights = np.zeros((features.first_rows[-1], crf.weights.shape[1]), np.float32)
    np.multiply(crf.weights, np.float32(UNIT), out=weights[: len(crf.weights)])
    effort = np.full((len(weights), 2), 0.3, np.float32)  # for the labels that are known, and for the new ones
    held = np.repeat(settings.caution * crf.features.counts, np.diff(crf.features.first_rows))
    effort[BLANK_ROWS : len(crf.weights)] += np.outer(held, [1, _NEW_LABEL_CAUTION])
    is_new = np.arange(weights.shape[1] + 1) >= 4 * (len(crf.labels) - settings.new_labels)
    is_new[4 * len(crf.labels) :] = False
    transitions, steps = crf.transitions.copy(), crf.steps
    fresh = is_new[: len(transitions)]
    transition_effort = 1.0 + settings.caution * crf.features.counts.max(initial=0) * ~(fresh[:, None] | fresh)
    work = workspace(steps, sheet.bounds)
    scores = np.zeros((len(work), weights.shape[1]), np.float32)
    random = np.random.default_rng(seed)
    for _ in range(settings.rounds):
        order = random.permutation(sheet.bounds)
        for at in range(0, len(order), _SENTENCES_A_STEP):
            bounds, excess = order[at : at + _SENTENCES_A_STEP], np.zeros_like(transitions)
            dice = random.integers(256, size=((bounds[:, 1] - bounds[:, 0]).sum(), rows.shape[1]), dtype=np.uint8)
            shown = (dice >= 256 * settings.dropout) * np.float32(1 / (1 - settings.dropout))
            _descend(
                rows,
                shown,
                tags,
                bounds,
                settings.rate,
                is_new.astype(np.float32),
                steps,
                weights,
                effort,
                excess,
                scores,
                work,
            )
            transition_effort += excess**2
            transitions -= settings.rate * excess / np.sqrt(transition_effort)
            steps = steps_of(transitions)
    return Crf.of(crf.labels, features, weights[:, : 4 * len(crf.labels)], transitions)


@kernel
def _descend(
    rows: Array,
    shown: Array,
    tags: Array,
    bounds: Array,
    rate: float,
    is_new: Array,
    steps: Array,
    weights: Array,
    effort: Array,
    excess: Array,
    scores: Array,
    work: Array,
) -> None:
    """Update `weights` sentence by sentence, and add up in `excess` how much too often each transition is expected."""
    width, count, done = weights.shape[1], len(excess), 0
    error = np.zeros(width, np.float32)
    for sentence in range(len(bounds)):
        start, length = int64(bounds[sentence, 0]), int64(bounds[sentence, 1] - bounds[sentence, 0])
        for t in range(length):
            for lane in range(0, width, LANES):
                score = splat(0)
                for f in range(rows.shape[1]):
                    score = score + splat(shown[done + t, f]) * load(weights, rows[start + t, f] * width + lane)
                store(scores, t * width + lane, score)
        forward_backward(scores, 1.0, steps, int64(0), length, work)
        was_sure = True
        for t in range(length):
            gold = tags[start + t]
            sure = work[t, 1, gold] * work[t, 2, gold] > _SURE
            if t and not (sure and was_sure):
                for a in range(count):
                    for b in range(count):
                        excess[a, b] += work[t - 1, 1, a] * steps[0, a, b] * work[t, 0, b] * work[t, 2, b]
                excess[tags[start + t - 1], gold] -= 1
            was_sure, size = sure, np.float32(0)
            if sure:
                continue
            for tag in range(count - 1):
                error[tag] = work[t, 1, tag] * work[t, 2, tag] - (tag == gold)
                size += error[tag] ** 2
            for f in range(rows.shape[1]):
                row = rows[start + t, f]
                if row and shown[done + t, f]:
                    effort[row, 0] += size
                    effort[row, 1] += size
                    known, new = -rate / np.sqrt(effort[row, 0]), -rate / np.sqrt(effort[row, 1])
                    for lane in range(0, width, LANES):
                        at, pace = row * width + lane, splat(known) + splat(new - known) * load(is_new, lane)
                        store(weights, at, load(weights, at) + pace * load(error, lane))
        done += length


def correct(model: Linear, vectors: Vectors, classes: Array, cost: float) -> Linear:
    """Add to a model of log-odds the D that minimises  cost · Σ -log softmax(model(x) + x D)[class] + |D|² / 2."""
    matrix, keys = matrix_of(vectors, least=1)
    # The commonest features say how this corpus was sampled more than what it teaches: they are dearer to move.
    reach = matrix.getnnz(0) ** -_DAMPING
    matrix = matrix.multiply(reach).tocsr()
    given, wanted = model.scores(vectors), np.eye(model.weights.shape[1])[classes]

    def loss(flat: Array) -> tuple[float, Array]:
        logs = log_softmax(given + matrix @ flat.reshape(len(keys), -1), axis=1)
        slope = matrix.T @ (np.exp(logs) - wanted)
        return flat @ flat / 2 - cost * (logs * wanted).sum(), flat + cost * slope.ravel()

    start = np.zeros(len(keys) * wanted.shape[1])
    change = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 40, "maxcor": 5}).x
    return model.plus(keys, change.reshape(len(keys), -1) * reach[:, None])
