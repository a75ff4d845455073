"""Scaling numeric features to [-1, 1]. Indicators are left as they are: scaled, they would all be dense."""

from dataclasses import dataclass

from rdr.compiled.kernel import Array, kernel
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
            _scale(vectors.values, origins, number, low, max(high - low, 1.0))
        return vectors


@kernel
def _scale(values: Array, origins: Array, template: int, low: float, spread: float) -> None:
    for at in range(len(values)):
        if origins[at, 0] == template:
            values[at] = max(-1.0, min(2 * (values[at] - low) / spread - 1, 1.0))
