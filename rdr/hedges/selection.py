"""Step 2: choose cues greedily, as in maximum coverage.

With H hedged sentences, of which the chosen cues cover TP, along with FP firm ones, the aim is

    2 TP / (H + TP + pressure · FP + cost · the sum of the cues' sizes)

which is sentence F1 when `pressure` is 1 and `cost` is 0. Each round adds or drops the one cue that raises it most.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from rdr.compiled.kernel import Array

LEAST_PRECISION = 0.3
"""Without it the first round may go to a word like `the`, which finds most hedged sentences by being everywhere."""


class Settings(NamedTuple):
    pressure: float
    """The weight of a false positive. It keeps out words that merely keep company with cues."""
    cost: float
    """The false positives charged for a one-word cue. It keeps out what is in a few hedged sentences by chance."""

    def aim(self, hedged: int, true: Any, false: Any, size: Any) -> Any:
        return 2 * true / (hedged + true + self.pressure * false + self.cost * size)


def select(holders: csr_array, sizes: Array, hedged: Array, covered: Array, settings: Settings) -> list[int]:
    """The chosen rows of the [candidate, sentence] `holders`, given the sentences that are `covered` already."""
    kinds = np.c_[hedged, ~hedged].astype(np.int64)
    totals, kinds = covered @ kinds, kinds * ~covered[:, None]
    counts = holders @ kinds
    eligible = np.flatnonzero(counts[:, 0] >= np.maximum(LEAST_PRECISION * counts.sum(1), 1))
    if not len(eligible):
        return []
    holders, sizes = holders[eligible], sizes[eligible]
    held = holders.T.tocsr()
    # What adding a candidate would add to (TP, FP) or, for a chosen one, what dropping it would.
    changes, signs = counts[eligible], np.ones(len(eligible), np.int64)
    covers = np.zeros(len(hedged), np.int64)
    aim = settings.aim(hedged.sum(), totals[0], totals[1], 0)
    chosen: list[int] = []
    while True:
        true, false = totals[0] + changes[:, 0], totals[1] + changes[:, 1]
        aims = settings.aim(hedged.sum(), true, false, sizes[chosen].sum() + signs * sizes)
        best = int(aims.argmax())
        if aims[best] <= aim:
            return eligible[chosen].tolist()
        aim, totals, sign = aims[best], totals + changes[best], int(signs[best])
        sentences = holders.indices[holders.indptr[best] : holders.indptr[best + 1]]
        covers[sentences] += sign
        turned = sentences[covers[sentences] == (sign > 0)]
        changes -= sign * (held[turned].T @ kinds[turned])
        signs[best] = -sign
        chosen = [*chosen, best] if sign > 0 else [number for number in chosen if number != best]
        if sign < 0:
            changes[best] = kinds[turned].sum(0)
        changes[chosen] = -(holders[chosen] @ (kinds * (covers == 1)[:, None]))
