"""A linear model over keyed features, as compiled weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rdr.compiled.kernel import Array, kernel
from rdr.compiled.table import look_up_all, table_of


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

    @classmethod
    def of(cls, keys: Array, weights: Array) -> "Linear":
        """From [key, output] weights; those of a repeated key add up."""
        keys, which = np.unique(keys, return_inverse=True)
        summed = np.zeros((len(keys), weights.shape[1]), np.float32)
        np.add.at(summed, which, weights)
        used = summed.any(1)
        return cls(keys[used], np.vstack([np.zeros((1, weights.shape[1]), np.float32), summed[used]]))

    @classmethod
    def sum(cls, models: Sequence["Linear"]) -> "Linear":
        return cls.of(np.concatenate([m.keys for m in models]), np.concatenate([m.weights[1:] for m in models]))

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
        return scores


@kernel
def _multiply(rows: Array, values: Array, bounds: Array, weights: Array, scores: Array) -> None:
    for vector in range(len(scores)):
        for output in range(scores.shape[1]):
            score = np.float32(0)
            for at in range(np.uint64(bounds[vector]), np.uint64(bounds[vector + 1])):
                score += values[at] * weights[np.uint64(rows[at]), output]
            scores[vector, output] = score
