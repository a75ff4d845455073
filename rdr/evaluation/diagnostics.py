"""Figures that explain a score: calibration, recall on seen and unseen names, and the candidate filter's recall."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import pairwise
from statistics import fmean
from typing import TYPE_CHECKING

from msgspec import Struct

from rdr.document import Document
from rdr.evaluation.claims import entity_key, outer_entities, relation_key
from rdr.evaluation.scores import Share

if TYPE_CHECKING:
    from rdr.pipeline import Pipeline

# Centred on the round scores, so that "about 0.9" is one line of the table.
EDGES = (0.0, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95, 1.0)


class Bin(Struct, frozen=True):
    """The predicted relations that scored from `low` up to `high`."""

    low: float
    high: float
    predicted: int
    mean_score: float
    precision: float


class Novelty(Struct, frozen=True):
    """Recall on mentions whose name is labelled in the training corpus, and on the rest."""

    seen: Share
    unseen: Share


def calibration(gold: Sequence[Document], predicted: Sequence[Document], labels: Container[str]) -> list[Bin]:
    outcomes: list[list[tuple[float, bool]]] = [[] for _ in EDGES[1:]]
    for truth, guess in zip(gold, predicted, strict=True):
        right = set(map(relation_key, truth.relations or ()))
        best: dict[tuple[str, str, str], float] = {}
        for relation in guess.relations or ():
            if relation.score is not None and relation.label in labels:
                key = relation_key(relation)
                best[key] = max(relation.score, best.get(key, 0))
        for key, score in best.items():
            outcomes[bisect_right(EDGES[1:-1], score)].append((score, key in right))
    return [
        Bin(low, high, len(held), fmean(score for score, _ in held), fmean(is_right for _, is_right in held))
        for (low, high), held in zip(pairwise(EDGES), outcomes, strict=True)
        if held
    ]


def names(docs: Iterable[Document]) -> set[str]:
    return {entity.text for doc in docs for entity in outer_entities(doc)}


def novelty(
    gold: Sequence[Document], predicted: Sequence[Document], known: Container[str]
) -> tuple[Novelty, dict[str, Novelty]]:
    """Over all outer entities, and by label."""
    counts: Counter[tuple[str, bool, bool]] = Counter()
    for truth, guess in zip(gold, predicted, strict=True):
        offered = set(map(entity_key, outer_entities(guess)))
        counts.update((e.label, e.text in known, entity_key(e) in offered) for e in outer_entities(truth))

    def share(labels: list[str], seen: bool) -> Share:
        missed, found = (sum(counts[label, seen, hit] for label in labels) for hit in (False, True))
        return Share.of(found, found + missed)

    labels = sorted({label for label, _, _ in counts})
    by_label = {label: Novelty(share([label], True), share([label], False)) for label in labels}
    return Novelty(share(labels, True), share(labels, False)), by_label


def candidate_recall(pipeline: Pipeline, gold: Iterable[Document]) -> Share:
    """The gold relations that the classifier is ever asked about, given the gold entities: a ceiling on its recall."""
    found = total = 0
    for doc in gold:
        if doc.relations:
            wanted = set(map(relation_key, doc.relations))
            offered = {(candidate.subject.text, candidate.object.text) for candidate in pipeline.candidates(doc)}
            found += sum((subject, target) in offered for subject, _, target in wanted)
            total += len(wanted)
    return Share.of(found, total)
