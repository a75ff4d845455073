"""The relation stage at prediction: from a scene to its relations, as arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rdr.compiled.kernel import Array
from rdr.compiled.table import symbol
from rdr.learners.linear import Linear
from rdr.relations.candidates import KIND, OBJECT, SUBJECT, candidates
from rdr.relations.classifier import Classifier
from rdr.relations.features import CONTAINS, PairFeatures, edges_of, in_slices
from rdr.relations.layers import Scene
from rdr.relations.templates import TITLE
from rdr.relations.titles import Titles

FLAG_NAMES = ("former", "hedged")
LEAST_SCORE = 0.4
_FLAG_ODDS = -0.6  # a flag is worth raising from a probability of about 0.35


class Links(NamedTuple):
    """A row for each relation."""

    pairs: Array
    edges: Array
    """With the title's tokens, where it has one."""
    labels: Array
    """Indices into the linker's labels."""
    scores: Array
    flags: dict[str, Array]


@dataclass(frozen=True)
class Flags:
    features: PairFeatures
    odds: dict[str, Linear]
    """For each flag that is known, the log-odds of (no, yes)."""


@dataclass(frozen=True)
class Linker:
    classifiers: tuple[Classifier, ...]
    titles: Titles | None
    flags: Flags | None
    entity_labels: tuple[str, ...]
    """Those that it was trained to see."""

    @cached_property
    def kinds(self) -> list[tuple[str, str]]:
        return [classifier.kind for classifier in self.classifiers]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Each classifier's in turn."""
        return tuple(label for classifier in self.classifiers for label in classifier.labels)

    @cached_property
    def _symbols(self) -> Array:
        return np.array([symbol(label) for label in self.labels], np.int32)

    @cached_property
    def _titled(self) -> Array:
        return np.array([self.titles is not None and kind in self.titles.kinds for kind in self.kinds])

    def link(self, scene: Scene, least: float = 0) -> Links:
        pairs = candidates(scene, self.kinds)
        edges = edges_of(scene, pairs)
        labels, scores, first_label = np.zeros(len(pairs), np.int64), np.zeros(len(pairs)), 1
        for kind, classifier in enumerate(self.classifiers):
            if len(which := (pairs[:, KIND] == kind).nonzero()[0]):
                related = classifier.probabilities(scene.layers, edges[which])[:, 1:]
                labels[which], scores[which] = first_label + related.argmax(1), related.max(1)
            first_label += len(classifier.labels)
        # A relation is right only if its entities are; an inner entity's score already counts its parent's.
        sure, nested = scene.mentions.scores, edges[:, -1] == CONTAINS
        ends = sure[pairs[:, SUBJECT]], sure[pairs[:, OBJECT]]
        scores = (scores * np.where(nested, np.minimum(*ends), ends[0] * ends[1])).round(4)
        kept = (scores >= max(least, LEAST_SCORE)).nonzero()[0]
        pairs, edges, labels = pairs[kept], edges[kept], labels[kept]
        for which in filter(len, in_slices(self._titled[pairs[:, KIND]].nonzero()[0])):
            assert self.titles
            edges[which, 2 * TITLE : 2 * TITLE + 2] = self.titles.find(
                scene, edges[which], self._symbols[labels[which]]
            )
        return Links(pairs, edges, labels, scores[kept], self._flags(scene, edges))

    def _flags(self, scene: Scene, edges: Array) -> dict[str, Array]:
        if not self.flags:
            return {}
        raised = {name: np.zeros(len(edges), np.bool_) for name in self.flags.odds}
        # What a name itself says is neither past nor in doubt.
        for which in filter(len, in_slices((edges[:, -1] != CONTAINS).nonzero()[0])):
            vectors, _ = self.flags.features.read(scene.layers, edges[which])
            for name, model in self.flags.odds.items():
                odds = model.scores(vectors)
                raised[name][which] = odds[:, 1] - odds[:, 0] > _FLAG_ODDS
        return raised
