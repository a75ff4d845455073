"""Precision, recall and F1 from counts, with bootstrap intervals."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from rdr.document import Document
from rdr.evaluation.claims import Row, claims

RESAMPLES = 1000
FEWEST_ARTICLES = 20
MOST_BLOCKS = 2000

Counts = NDArray[np.float64]
"""One line a resample, the corpus itself first; the columns are correct, predicted and gold."""
Interval = tuple[float, float]


class Score(Struct, frozen=True):
    """Figures from 0 to 1, with 95% intervals. One document alone gives no intervals."""

    precision: float
    recall: float
    f1: float
    correct: int
    predicted: int
    gold: int
    precision_interval: Interval | None = None
    recall_interval: Interval | None = None
    f1_interval: Interval | None = None


class Share(Struct, frozen=True):
    """How many of some gold items were found."""

    recall: float | None
    found: int
    gold: int

    @classmethod
    def of(cls, found: int, gold: int) -> "Share":
        return cls(found / gold if gold else None, found, gold)


def count(gold: Sequence[Document], predicted: Sequence[Document], seed: int) -> dict[Row, Counts]:
    """The counts of every row that the gold documents have a claim in. All rows share the same resamples."""
    random = np.random.default_rng(seed)
    blocks = _blocks(gold, random)
    size = max(blocks, default=0) + 1
    tallies: dict[Row, list[list[int]]] = defaultdict(lambda: [[0, 0, 0] for _ in range(size)])
    nothing: set = set()
    for block, truth, guess in zip(blocks, gold, predicted, strict=True):
        wanted, got = claims(truth), claims(guess)
        for row in wanted.keys() | got.keys():
            right, offered, tally = wanted.get(row, nothing), got.get(row, nothing), tallies[row][block]
            tally[0] += len(right & offered)
            tally[1] += len(offered)
            tally[2] += len(right)
    draws = random.multinomial(size, np.full(size, 1 / size), RESAMPLES if size > 1 else 0)
    weights = np.vstack([np.ones(size), draws])
    counts = {row: weights @ np.array(tally) for row, tally in sorted(tallies.items())}
    return {row: table for row, table in counts.items() if table[0, 2]}


def _blocks(docs: Sequence[Document], random: np.random.Generator) -> list[int]:
    """What is resampled whole: an article, since its sentences repeat the same names and so the same mistakes.

    A large corpus's articles are dealt into a fixed number of blocks, which keeps the variance and bounds the cost.
    """
    numbers: dict[str, int] = {}
    units = [numbers.setdefault(doc.article, len(numbers)) for doc in docs]
    if len(numbers) < FEWEST_ARTICLES:
        units = list(range(len(docs)))
    return (random.permutation(max(units, default=0) + 1) % MOST_BLOCKS)[units].tolist()


def mean_score(*rows: Counts) -> Score:
    """One row's score, or the plain mean of several rows' scores."""
    correct, predicted, gold = np.stack(rows).transpose(2, 0, 1)
    figures = np.stack(
        [
            correct / np.maximum(predicted, 1),
            correct / np.maximum(gold, 1),
            2 * correct / np.maximum(predicted + gold, 1),
        ]
    )
    # A resample may miss a rare label altogether. That says nothing about the label, so it must not count as zero.
    present = gold > 0
    means = ((figures * present).sum(axis=1) / np.maximum(present.sum(axis=0), 1))[:, present.any(axis=0)]
    precision, recall, f1 = means[:, 0].tolist()
    totals = [int(column[:, 0].sum()) for column in (correct, predicted, gold)]
    intervals = np.quantile(means[:, 1:], [0.025, 0.975], axis=1).T.tolist() if means.shape[1] > 1 else []
    return Score(precision, recall, f1, totals[0], totals[1], totals[2], *[(low, high) for low, high in intervals])
