"""Fit a linear multiclass SVM with LIBSVM, export its weights, and turn its decision values into log-odds."""

from itertools import combinations
from typing import Any
from warnings import catch_warnings

import numpy as np
from scipy.sparse import csr_matrix

from rdr.compiled.kernel import Array
from rdr.errors import require
from rdr.learners.linear import Linear, Vectors, matrix_of

_FOLDS = 5
_MARGIN = 1.1  # 1, with room for the rough solver's error


def fit_svm(vectors: Vectors, classes: Array, groups: Array, cost: float, *, exact: bool = True) -> Linear:
    """A model whose outputs are the log-odds of the classes 0, 1, ..., all of which must occur.

    Examples that share a group stay in one fold. Unless `exact`, LIBLINEAR's rough solution is kept.
    """
    matrix, keys = matrix_of(vectors, least=2 if len(classes) > 2000 else 1)
    duels = list(combinations(range(classes.max() + 1), 2))
    weights = _rough(matrix, classes, duels, cost)
    if exact:
        # LIBSVM's time is quadratic, but only examples on or inside the margin shape its answer.
        signs = np.stack([(classes == a) * 1 - (classes == b) for a, b in duels], 1)
        near = ((signs != 0) & (signs * (matrix @ weights[:-1] + weights[-1]) < _MARGIN)).any(1)
        weights = export(fit_library(matrix[near], classes[near], cost), len(keys))
    held_out = np.empty((len(classes), len(duels)))
    for fold in range(_FOLDS):
        test = groups % _FOLDS == fold
        trained = _rough(matrix[~test], classes[~test], duels, cost)
        held_out[test] = matrix[test] @ trained[:-1] + trained[-1]
    slopes, intercepts = _calibrate(held_out, classes, duels)
    odds = weights @ slopes
    return Linear.of(keys, odds[:-1], odds[-1] + intercepts)


def fit_library(matrix: csr_matrix, classes: Array, cost: float) -> Any:
    # LIBSVM numbers the classes as it meets them, so it meets them in order.
    order = np.argsort(classes, kind="stable")
    return require("libsvm.svmutil", "train").svm_train(
        classes[order], matrix[order], f"-t 0 -c {cost} -e 0.05 -m 1500 -q"
    )


def export(library: Any, size: int) -> Array:
    """[feature, duel] weights with the biases last; a duel (a, b) is positive for a.

    With a linear kernel  Σ αᵢ xᵢ·x - ρ = w·x - ρ  for  w = Σ αᵢ xᵢ  over the support vectors of a and b. One of
    class a keeps its α for the duel with b in row b - 1 of the coefficients; one of class b, in row a.
    """
    support = library.get_SV()
    columns = np.array([feature - 1 for vector in support for feature in vector], np.int32)
    values = np.array([value for vector in support for value in vector.values()])
    vectors = csr_matrix((values, columns, np.cumsum([0, *map(len, support)])), (len(support), size))
    alphas, count = np.array(library.get_sv_coef()), library.get_nr_class()
    owner = np.repeat(range(count), library.nSV[:count])
    shares = [(owner == a) * alphas[:, b - 1] + (owner == b) * alphas[:, a] for a, b in combinations(range(count), 2)]
    return np.vstack([vectors.T @ np.stack(shares, 1), -np.array(library.rho[: len(shares)])])


def _rough(matrix: csr_matrix, classes: Array, duels: list[tuple[int, int]], cost: float) -> Array:
    """The same hinge loss solved by LIBLINEAR in linear time, in the form of `export`."""
    solver = require("sklearn.svm", "train").LinearSVC(C=cost, loss="hinge", tol=0.02, max_iter=200, random_state=0)
    weights = np.zeros((matrix.shape[1] + 1, len(duels)))
    for duel, (a, b) in enumerate(duels):
        if (classes == a).any() and (classes == b).any():
            both = (classes == a) | (classes == b)
            with catch_warnings(action="ignore"):  # it need not converge
                solver.fit(matrix[both], classes[both] == a)
            weights[:, duel] = np.r_[solver.coef_[0], solver.intercept_]
    return weights


def _calibrate(decisions: Array, classes: Array, duels: list[tuple[int, int]]) -> tuple[Array, Array]:
    """Platt's scaling for several classes: a softmax fitted to held-out decision values.

    One ideal example a class is added, so that a tiny corpus, whose folds say little, still follows the SVM.
    """
    count = classes.max() + 1
    ideal = np.array([[2.0 * (k == a) - 2.0 * (k == b) for a, b in duels] for k in range(count)])
    regression = require("sklearn.linear_model", "train").LogisticRegression(C=10, max_iter=500)
    regression.fit(
        np.vstack([decisions, ideal]), np.r_[classes, range(count)], np.r_[np.ones(len(classes)), [3] * count]
    )
    if count == 2:  # it fits only the second class's odds
        return np.c_[np.zeros(1), regression.coef_], np.r_[0, regression.intercept_]
    return regression.coef_.T, regression.intercept_
