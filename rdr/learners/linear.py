"""A linear model over keyed features, as compiled weights."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rdr.compiled.kernel import Array, kernel, uint64
from rdr.compiled.lanes import prefetch
from rdr.compiled.table import look_up_all, table_of

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


class Vectors(NamedTuple):
    """Sparse vectors: number `i` has the `keys` and `values` from `bounds[i]` to `bounds[i + 1]`."""

    keys: Array
    values: Array
    bounds: Array


@dataclass(frozen=True)
class Linear:
    keys: Array
    weights: Array
    """float32, [1 + key, output]; row 0, for unknown keys, is zeros."""
    bias: Array

    @classmethod
    def of(cls, keys: Array, weights: Array, bias: Array) -> "Linear":
        """From [key, output] weights; those of a repeated key add up."""
        keys, which = np.unique(keys, return_inverse=True)
        summed = np.zeros((len(keys), weights.shape[1]), np.float32)
        np.add.at(summed, which, weights)
        used = summed.any(1)
        return cls(
            keys[used], np.vstack([np.zeros((1, weights.shape[1]), np.float32), summed[used]]), bias.astype(np.float32)
        )

    def plus(self, keys: Array, weights: Array) -> "Linear":
        return Linear.of(np.r_[self.keys, keys], np.vstack([self.weights[1:], weights]), self.bias)

    def widened(self, outputs: int) -> "Linear":
        """With further outputs, which start out unlikely."""
        more = outputs - len(self.bias)
        bias = np.pad(self.bias, (0, more), constant_values=self.bias[0] - 2)
        return Linear(self.keys, np.hstack([self.weights, *[self.weights[:, :1]] * more]), bias)

    @cached_property
    def table(self) -> Array:
        return table_of(self.keys, np.arange(1, len(self.keys) + 1))

    def rows(self, keys: Array) -> Array:
        rows = np.empty(len(keys), np.int64)
        look_up_all(self.table, keys, rows)
        return rows

    def scores(self, vectors: Vectors) -> Array:
        """[vector, output]."""
        scores = np.empty((len(vectors.bounds) - 1, self.weights.shape[1]), np.float32)
        _multiply(self.rows(vectors.keys), vectors.values, vectors.bounds, self.weights, scores)
        return scores + self.bias


def matrix_of(vectors: Vectors, least: int) -> tuple["csr_matrix", Array]:
    """The vectors as a matrix over the keys that occur at `least` so often, and those keys."""
    from scipy.sparse import csr_matrix  # only training waits for SciPy

    keys, columns, counts = np.unique(vectors.keys, return_inverse=True, return_counts=True)
    matrix = csr_matrix((vectors.values.astype(float), columns, vectors.bounds))[:, counts >= least]
    matrix.sum_duplicates()
    return matrix, keys[counts >= least]


@kernel
def _multiply(rows: Array, values: Array, bounds: Array, weights: Array, scores: Array) -> None:
    for vector in range(len(scores)):
        for at in range(bounds[min(vector + 1, len(scores) - 1)], bounds[min(vector + 2, len(scores))]):
            prefetch(weights, rows[uint64(at)] * weights.shape[1])
        for output in range(scores.shape[1]):
            score = np.float32(0)
            for at in range(uint64(bounds[vector]), uint64(bounds[vector + 1])):
                score += values[at] * weights[uint64(rows[at]), output]
            scores[vector, output] = score
