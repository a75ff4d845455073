"""Precision, recall and F1 per chunk, as conlleval counts them: a chunk is right with its label and both ends."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np
from msgspec import Struct

from rdr.chunks.tagged import Chunk, Tagged, outermost
from rdr.errors import InputError
from rdr.evaluation.scores import MOST_BLOCKS, RESAMPLES, Score, mean_score


class ChunkEvaluation(Struct, frozen=True):
    overall: Score
    labels: dict[str, Score]
    """The labels that have gold chunks."""


def score_chunks(
    results: Iterable[tuple[Tagged, Sequence[Chunk]]], labels: Collection[str] = (), seed: int = 0
) -> ChunkEvaluation:
    """Score a chunker's outermost chunks against the sentences' gold ones. The intervals resample sentences.

    Given `labels`, the other chunks are left out first, so one stage of a cascade can be scored.
    """
    tallies: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((MOST_BLOCKS, 3)))
    size = 1
    for number, (sentence, chunks) in enumerate(results):
        gold, predicted = (
            set(outermost([chunk for chunk in some if not labels or chunk.label in labels]))
            for some in (sentence.gold or (), chunks)
        )
        size = min(number + 1, MOST_BLOCKS)
        for column, some in enumerate((gold & predicted, predicted, gold)):
            for chunk in some:
                tallies[chunk.label][number % MOST_BLOCKS, column] += 1
    draws = np.random.default_rng(seed).multinomial(size, np.full(size, 1 / size), RESAMPLES if size > 1 else 0)
    counts = {label: np.vstack([np.ones(size), draws]) @ tally[:size] for label, tally in sorted(tallies.items())}
    scores = {label: mean_score(table) for label, table in counts.items() if table[0, 2]}
    if not scores:
        raise InputError("these sentences have no gold chunks to score against")
    return ChunkEvaluation(mean_score(np.sum(list(counts.values()), axis=0)), scores)
