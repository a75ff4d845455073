"""Are two sets labelled alike, and did a correction work? Two experiments after Zeng et al. (2021)."""

from collections.abc import Sequence
from itertools import product
from math import hypot, sqrt

import numpy as np
from msgspec import Struct
from scipy.special import ndtri, stdtrit

from rdr.analysis.curves import TEST, Curve, Parts, learn, summarise
from rdr.analysis.folds import FOLDS
from rdr.analysis.sentences import Changes, sentences
from rdr.analysis.splits import draw
from rdr.analysis.trials import Progress, trial
from rdr.document import Document
from rdr.errors import InputError
from rdr.evaluation import Score, score

SEEDS = 6
CONFIDENCE = 0.995
"""For each of the two tests, one-sided, so that in theory one pair of like sets in a hundred is flagged."""
SMALLEST_SUBSET, LARGEST_SUBSET, LARGEST_TEST, LARGEST_FOLD = 20, 400, 1000, 600

ORDERS = {
    "PureTrain": ("first a", "first b", "second a", "second b"),
    "TrainTest": ("first a", "first b", "other a", "other b"),
    "TestTrain": ("other a", "other b", "first a", "first b"),
}
CORRECTION_ORDERS = {
    name: order
    for (mix, parts), version in product(
        {"TestTrain": ("unchanged", "second"), "PureTrain": ("first", "second")}.items(), ("Mistake", "Correct")
    )
    for name, order in ((mix + version, (*parts, version)), (version + mix, (version, *parts)))
}


class Gap(Struct, frozen=True):
    """A difference between two scores, and the largest that chance would explain."""

    size: float
    noise: float
    is_real: bool

    @classmethod
    def of(cls, size: float, noise: float) -> "Gap":
        return cls(float(size), float(noise), bool(size > noise))


class Agreement(Struct, frozen=True):
    """The precision of models trained on the corpus: on its own held-out folds, and on the other set."""

    corpus: float
    other: float
    gap: Gap


class Comparison(Struct, frozen=True):
    consistent: bool
    curves: dict[str, Curve]
    gap: Gap
    """How far TrainTest and TestTrain lie below PureTrain, on average."""
    agreement: Agreement
    shared_sentences: int
    """Left out of the corpus, since the other set holds them too."""
    labels_only_in_corpus: list[str]
    labels_only_in_other: list[str]


class Correction(Struct, frozen=True):
    worked: bool
    changed_sentences: int
    curves: dict[str, Curve]
    gain: Gap
    """How far the Correct curves lie above the Mistake curves, on average."""
    agreement: Agreement
    """With the corrected set as the other set."""


class Reference:
    """The corpus whose way of labelling the `other` set is held to."""

    def __init__(self, corpus: Sequence[Document], other: Sequence[Document], seed: int, progress: Progress) -> None:
        self._seed, self._progress = seed, progress
        self._other, everything = sentences(other), sentences(corpus)
        theirs = {doc.text for doc in self._other}
        self._corpus = [doc for doc in everything if doc.text not in theirs]
        self._shared = len(everything) - len(self._corpus)
        self._size = min(len(self._other), len(self._corpus) // 3, LARGEST_SUBSET)
        if self._size < SMALLEST_SUBSET:
            raise InputError(
                f"comparing needs {SMALLEST_SUBSET} sentences in the other set and {3 * SMALLEST_SUBSET} more in the "
                f"corpus, but there are {len(self._other)} and {len(self._corpus)}. Give two different, larger sets"
            )
        folds = draw(self._corpus, [min(len(self._corpus) // FOLDS, LARGEST_FOLD)] * FOLDS, seed)[:FOLDS]
        predicted: list[Document] = []
        for done, fold in enumerate(folds, 1):
            self._model = trial(_with_names([doc for other in folds if other is not fold for doc in other]), seed)
            predicted += self._model.pipe(doc.text for doc in fold)
            progress("Folds", done, FOLDS)
        self._own = score((doc for fold in folds for doc in fold), predicted).pooled

    def compare(self) -> Comparison:
        def parts(seed: int) -> Parts:
            subsets = self._subsets(self._size, seed) | {"other": draw(self._other, [self._size], seed)[0]}
            half = self._size // 2
            halves = {"a": slice(half), "b": slice(half, self._size)}
            return {TEST: subsets.pop(TEST)} | {f"{n} {h}": subsets[n][halves[h]] for n, h in product(subsets, halves)}

        draws = [parts(seed) for seed in self._seeds()]
        f1 = learn(draws, ORDERS, "Learning curves", self._progress)
        # TrainTest starts as PureTrain and ends as TestTrain, so only its third point is its own.
        gaps = np.c_[f1["PureTrain"] - f1["TestTrain"], (f1["PureTrain"] - f1["TrainTest"])[:, 2]].mean(axis=1)
        # More seeds cannot average away the luck of which sentences the two sets hold. A subset that takes the share
        # f of its set varies by (1 - f)σ² from seed to seed, while the set itself is off by fσ² in every seed.
        fixed = self._size / len(self._other) + self._size / len(self._corpus)
        spread = gaps.std(ddof=1) * sqrt(fixed / (2 - fixed) + 1 / SEEDS)
        gap, agreement = Gap.of(gaps.mean(), stdtrit(SEEDS - 1, CONFIDENCE) * spread), self._agreement(self._other)
        ours, theirs = ({e.label for doc in docs for e in doc.entities or ()} for docs in (self._corpus, self._other))
        return Comparison(
            consistent=not (gap.is_real or agreement.gap.is_real),
            curves={name: summarise(f1[name], map(draws[0].__getitem__, order)) for name, order in ORDERS.items()},
            gap=gap,
            agreement=agreement,
            shared_sentences=self._shared,
            labels_only_in_corpus=sorted(ours - theirs),
            labels_only_in_other=sorted(theirs - ours),
        )

    def check(self, changes: Changes) -> Correction:
        unchanged, wrong, right = changes
        shrink = min(1, LARGEST_SUBSET / len(self._other))
        changed, kept = max(1, round(len(wrong) * shrink)), min(round(len(unchanged) * shrink), self._size)

        def parts(seed: int) -> Parts:
            subsets = self._subsets(self._size, seed)
            chosen = np.random.default_rng(seed).permutation(len(wrong))[:changed]
            return subsets | {
                "first": subsets["first"][:kept],
                "unchanged": draw(unchanged, [kept], seed)[0][:kept],
                "Mistake": [wrong[i] for i in chosen],
                "Correct": [right[i] for i in chosen],
            }

        draws = [parts(seed) for seed in self._seeds()]
        f1 = learn(draws, CORRECTION_ORDERS, "Curves of the correction", self._progress)
        # The curves that feed the changed sentences last differ only at their ends, which are these curves' ends too.
        gains = np.mean([f1[f"Correct{mix}"] - f1[f"Mistake{mix}"] for mix in ("TestTrain", "PureTrain")], axis=(0, 2))
        gain = Gap.of(gains.mean(), stdtrit(SEEDS - 1, CONFIDENCE) * gains.std(ddof=1) / sqrt(SEEDS))
        return Correction(
            worked=gain.is_real,
            changed_sentences=len(wrong),
            curves={n: summarise(f1[n], map(draws[0].__getitem__, order)) for n, order in CORRECTION_ORDERS.items()},
            gain=gain,
            agreement=self._agreement([*unchanged, *right]),
        )

    def _seeds(self) -> range:
        return range(self._seed * SEEDS, (self._seed + 1) * SEEDS)

    def _subsets(self, size: int, seed: int) -> dict[str, list[Document]]:
        first, second, rest = draw(self._corpus, [size, size], seed)
        return {"first": first[:size], "second": second[:size], TEST: _with_names(rest[:LARGEST_TEST])}

    def _agreement(self, other: Sequence[Document]) -> Agreement:
        """Precision, since a new topic costs a model its recall, but only a new convention costs much precision."""
        own, theirs = self._own, score(other, self._model.pipe(doc.text for doc in other)).pooled
        noise = ndtri(CONFIDENCE) * hypot(_error(own), _error(theirs))
        return Agreement(own.precision, theirs.precision, Gap.of(own.precision - theirs.precision, noise))


def _error(scores: Score) -> float:
    """The standard error of the precision. A bootstrap of a few predictions, all right or all wrong, shows none."""
    low, high = scores.precision_interval or (0, 1)
    return max((high - low) / (2 * ndtri(0.975)), 2 / (scores.predicted + 1))


def _with_names(docs: list[Document]) -> list[Document]:
    if not any(doc.entities for doc in docs):
        raise InputError("the corpus has too few entities to give each of its subsets some. Label more of it")
    return docs
