"""The classifier for one kind of pair. Each kind has its own, so none can give a label that the types forbid."""

from dataclasses import dataclass

import numpy as np

from rdr.compiled.kernel import Array
from rdr.learners.linear import Linear, Vectors
from rdr.relations.features import PairFeatures, in_slices
from rdr.relations.layers import Layers
from rdr.relations.scaling import Scaling


@dataclass(frozen=True)
class Classifier:
    kind: tuple[str, str]
    """The subject's and the object's type."""
    labels: tuple[str, ...]
    """`no-relation` first."""
    features: PairFeatures
    scaling: Scaling
    odds: Linear

    def read(self, layers: Layers, edges: Array) -> tuple[Vectors, Array]:
        vectors, origins = self.features.read(layers, edges)
        return self.scaling.apply(vectors, origins), origins

    def probabilities(self, layers: Layers, edges: Array) -> Array:
        """[pair, label]."""
        return softmax(np.concatenate([self.odds.scores(self.read(layers, some)[0]) for some in in_slices(edges)]))


def softmax(odds: Array) -> Array:
    weights = np.exp(odds - odds.max(1, keepdims=True))
    return weights / weights.sum(1, keepdims=True)
