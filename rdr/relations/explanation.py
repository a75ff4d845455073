"""Pair features in readable words."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from rdr.compiled.kernel import Array
from rdr.document import Reason
from rdr.relations import layers as layer
from rdr.relations.classifier import Classifier
from rdr.relations.features import PairFeatures, stretch
from rdr.relations.layers import Scene
from rdr.relations.templates import LENGTH, NUMBER, SENTENCE
from rdr.text.lexicon import Lexicon
from rdr.text.sheet import END, PART, POST, START

_DIRECTIONS = ("subject first", "object first", "one contains the other")
_MOST_REASONS = 6


@dataclass(frozen=True)
class Describer:
    text: str
    scene: Scene
    lexicon: Lexicon

    def features(self, features: PairFeatures, edges: Array) -> dict[str, str | int]:
        """What each template reads off the one pair in `edges`."""
        described: dict[str, str | int] = {}
        for template, position in features.read(self.scene.layers, edges)[1].tolist():
            name, value = features.templates[template].name, self._value(features, edges, template, position)
            described[name] = f"{described[name]} | {value}" if name in described else value
        return described

    def reasons(self, classifier: Classifier, edges: Array, label: str) -> tuple[Reason, ...]:
        """The features that moved the one pair in `edges` furthest towards `label` from its runner-up, or back."""
        vectors, origins = classifier.read(self.scene.layers, edges)
        chosen, odds = classifier.labels.index(label), classifier.odds.scores(vectors)[0]
        odds[chosen] = -np.inf
        weights = classifier.odds.weights[classifier.odds.rows(vectors.keys)]
        pushes = vectors.values * (weights[:, chosen] - weights[:, odds.argmax()])
        totals: Counter[str] = Counter()
        for at in np.argsort(-abs(pushes), kind="stable")[: 2 * _MOST_REASONS].tolist():
            template, position = origins[at].tolist()
            value = self._value(classifier.features, edges, template, position)
            totals[f"{classifier.features.templates[template].name}: {value}"] += pushes[at].item()
        strongest = sorted(totals.items(), key=lambda item: -abs(item[1]))[:_MOST_REASONS]
        return tuple(
            Reason(name, round(push, 2)) for name, push in sorted(strongest, key=lambda item: -item[1]) if push
        )

    def _value(self, features: PairFeatures, edges: Array, number: int, position: int) -> str | int:
        template, values = features.templates[number], []
        if not template.quotes:
            return f"{self._label(edges[0, -3])}–{self._label(edges[0, -2])}, {_DIRECTIONS[edges[0, -1]]}"
        for index, quote in enumerate(template.quotes):
            start, end = stretch(self.scene.layers.positions, edges, 0, features.program, number, index)
            if index == 0 and template.reading == NUMBER:
                return end - start
            if index == 0 and template.reading > 0:
                start, end = position, position + template.reading
            joint = "" if quote.layer in (layer.CHARACTERS, layer.MASKED) else " "
            words = joint.join(self._unit(quote.layer, at, edges[0]) for at in range(start, end))
            values.append(str(end - start) if index == 0 and template.reading == LENGTH else words or "-")
        return " / ".join(values)

    def _label(self, unit: int) -> str:
        return self.scene.mentions.labels[self.scene.layers.symbols.tolist().index(unit)]

    def _unit(self, which: int, position: int, edges: Array) -> str:
        unit, columns = self.scene.layers.units[which, position], self.scene.sheet.columns
        if unit == 0:
            return "-"
        if which == layer.POS:
            return self.lexicon.pos_tags[unit - 1]
        if unit in self.scene.layers.symbols:
            return f"<{self._label(unit)}>"
        if which == layer.OUTLINE and unit in (layer.OTHER, layer.VERB):
            return "…" if unit == layer.OTHER else "<verb>"
        start, stop = edges[2 * SENTENCE : 2 * SENTENCE + 2]
        first = start + self.scene.layers.positions[which, start:stop].searchsorted(position, "right") - 1
        last = first
        if which not in (layer.CHARACTERS, layer.MASKED, layer.FRAME):
            parts = columns[POST if columns[POST, first] else PART]
            while parts[last + 1] & 3 > 1:
                last += 1
        return self.text[columns[START, first] : columns[END, last]]
