"""Learning curves: what a model learns as it is fed the parts of a corpus in a given order."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from joblib import cpu_count
from msgspec import Struct
from numpy.typing import NDArray

from rdr.analysis.trials import Progress, entity_f1, lexicon, trial
from rdr.document import Document

MOST_THREADS = 8

Parts = Mapping[str, Sequence[Document]]
"""One seed's subsets by name. The one named `TEST` is scored on, and never fed."""
TEST = "new test set"


class Curve(Struct, frozen=True):
    """Entity F1, from 0 to 1, after each number of sentences: the mean and standard deviation over the seeds."""

    sentences: list[int]
    f1: list[float]
    deviation: list[float]


def learn(
    draws: Sequence[Parts], orders: Mapping[str, Sequence[str]], task: str, progress: Progress
) -> dict[str, NDArray[np.float64]]:
    """For each order of parts, F1 as [seed, parts fed so far].

    Each point is a model fitted afresh, so orders that have fed the same parts share it.
    """
    points = {name: [tuple(sorted(order[: n + 1])) for n in range(len(order))] for name, order in orders.items()}
    distinct = sorted({fed for curve in points.values() for fed in curve})
    jobs = [(seed, fed) for seed in range(len(draws)) for fed in distinct]

    def run(job: tuple[int, tuple[str, ...]]) -> float:
        seed, fed = job
        docs = [doc for part in fed for doc in draws[seed][part]]
        return entity_f1(trial(docs, seed), draws[seed][TEST]) if any(doc.entities for doc in docs) else 0

    lexicon()  # once, not in each thread
    found = {}
    pool = ThreadPoolExecutor(min(cpu_count(), MOST_THREADS))  # the kernels release the GIL
    try:
        for job, f1 in zip(jobs, pool.map(run, jobs), strict=True):
            found[job] = f1
            progress(task, len(found), len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)
    return {
        name: np.array([[found[seed, fed] for fed in curve] for seed in range(len(draws))])
        for name, curve in points.items()
    }


def summarise(f1: NDArray[np.float64], parts: Iterable[Sequence[Document]]) -> Curve:
    sizes = np.cumsum([len(part) for part in parts])
    return Curve(sizes.tolist(), f1.mean(axis=0).tolist(), f1.std(axis=0, ddof=1).tolist())
