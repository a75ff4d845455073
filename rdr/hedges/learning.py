"""From sentences labelled hedged or firm to a list of cues."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from rdr.compiled.kernel import Array
from rdr.document import Document
from rdr.hedges.candidates import Candidates
from rdr.hedges.cues import Cue, Cues
from rdr.hedges.selection import Settings, select
from rdr.hedges.sentences import Judged
from rdr.text.lexicon import Lexicon

FOLDS = 5
GRID = [Settings(pressure, cost) for cost in (12, 8, 6, 4, 3, 2) for pressure in (2, 1.5, 1)]
"""The settings that give the shortest lists come first, and win ties."""


def learn_cues(documents: Iterable[Document], lexicon: Lexicon, base: Cues | None = None) -> Cues | None:
    """Learn cues, with settings chosen by cross-validation on the same sentences; `None` if they teach none.

    The `base` cues all stay, and new ones join them: a small corpus holds few of the hedges that they know.
    """
    judged = Judged.of(documents, lexicon)
    if judged.hedged.all() or not judged.hedged.any():
        return None
    base = base or Cues((), lexicon.pos_tags)
    candidates, covered, folds = Candidates.of(judged), judged.holding(base), folds_of(judged.documents)
    settings = _best_settings(candidates.holders, judged.hedged, covered, folds)
    chosen = select(candidates.holders, judged.hedged, covered, settings)
    learnt = replace(base, entries=tuple(candidates.cue(number, judged, lexicon.pos_tags) for number in chosen))
    entries = base.entries + tuple(sorted(measured(learnt, judged), key=lambda cue: -(cue.coverage or 0)))
    return replace(base, entries=entries) if entries else None


def measured(cues: Cues, judged: Judged) -> list[Cue]:
    """Each cue with its precision and coverage on these sentences."""
    return [_measured(cue, judged.holding(replace(cues, entries=(cue,))), judged.hedged) for cue in cues.entries]


def _measured(cue: Cue, holds: Array, hedged: Array) -> Cue:
    right = int((holds & hedged).sum())
    precision, coverage = (round(right / int(some.sum()), 4) if some.any() else None for some in (holds, hedged))
    return cue._replace(precision=precision, coverage=coverage)


def folds_of(documents: list[Document]) -> Array:
    """The fold of each. An article stays together, since its sentences repeat each other, unless there are few."""
    numbers: dict[str, int] = {}
    articles = np.array([numbers.setdefault(document.article, len(numbers)) for document in documents])
    return (articles if len(numbers) >= FOLDS else np.arange(len(documents))) % FOLDS


def _best_settings(holders: csr_array, hedged: Array, covered: Array, folds: Array) -> Settings:
    found = np.tile(covered, (len(GRID), 1))
    for fold in range(FOLDS):
        held_out = folds == fold
        train, test = holders[:, ~held_out], holders[:, held_out]
        for row, settings in zip(found, GRID, strict=True):
            row[held_out] |= test[select(train, hedged[~held_out], covered[~held_out], settings)].sum(0) > 0
    return GRID[((found & hedged).sum(1) / (found.sum(1) + hedged.sum())).argmax()]
