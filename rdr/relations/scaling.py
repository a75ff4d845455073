"""Scaling numeric features to [-1, 1]. Indicators are left as they are: scaled, they would all be dense."""

from dataclasses import dataclass

import numpy as np

from rdr.compiled.kernel import Array
from rdr.learners.linear import Vectors
from rdr.relations.templates import NUMBER, PairTemplate


@dataclass(frozen=True)
class Scaling:
    ranges: tuple[tuple[int, float, float], ...]
    """For each numeric template: its number, and the least and greatest value in the training data."""

    @classmethod
    def fit(cls, templates: tuple[PairTemplate, ...], vectors: Vectors, origins: Array) -> "Scaling":
        numeric = [number for number, template in enumerate(templates) if template.reading == NUMBER]
        values = {number: vectors.values[origins[:, 0] == number] for number in numeric}
        return cls(tuple((number, float(seen.min()), float(seen.max())) for number, seen in values.items()))

    def apply(self, vectors: Vectors, origins: Array) -> Vectors:
        """Scale the vectors in place."""
        for number, low, high in self.ranges:
            at = np.flatnonzero(origins[:, 0] == number)
            vectors.values[at] = ((vectors.values[at] - low) * (2 / max(high - low, 1)) - 1).clip(-1, 1)
        return vectors
