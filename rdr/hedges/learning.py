"""From sentences labelled hedged or firm to a list of cues."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from rdr.compiled.kernel import Array
from rdr.document import Document
from rdr.hedges.candidates import Candidates
from rdr.hedges.cues import NEVER, Cue, Cues
from rdr.hedges.exceptions import exceptions_to
from rdr.hedges.selection import Settings, select
from rdr.hedges.sentences import Judged
from rdr.text.lexicon import Lexicon

FOLDS = 5
GRID = [Settings(pressure, cost) for cost in (14, 9, 6, 4, 3) for pressure in (1, 1.25, 1.5, 2)]
"""The settings that give the shortest lists come first, and win ties."""
LEAST_COST_ON_A_BASE = 6
"""About five newly found sentences. In two or three, even `或` (or) can look like a cue and spoil a good list."""


def learn_cues(
    documents: Iterable[Document],
    lexicon: Lexicon,
    base: Cues | None = None,
    *,
    by_pos: bool = False,
    settings: Settings | None = None,
) -> Cues | None:
    """Learn cues; `None` if the sentences teach none. By default, cross-validation on them chooses the `settings`.

    The `base` cues all stay, and new ones join them: a small corpus holds few of the hedges that they know.
    `by_pos` adds candidates that match only in words of one POS.
    """
    judged = Judged.of(documents, lexicon)
    if judged.hedged.all() or not judged.hedged.any():
        return None
    base = base or Cues((), lexicon.pos_tags)
    candidates, covered, folds = Candidates.of(judged, by_pos), judged.holding(base), folds_of(judged.documents)
    settings = settings or best_settings(candidates, judged.hedged, covered, folds)
    chosen = select(candidates.holders, candidates.sizes, judged.hedged, covered, settings)
    learnt = replace(base, entries=tuple(candidates.cue(number, judged, lexicon.pos_tags) for number in chosen))
    found = replace(base, entries=base.entries + learnt.entries)
    if not found.entries:
        return None
    learnt = replace(base, entries=learnt.entries + exceptions_to(found, judged, settings))
    ranked = sorted(measured(learnt, judged), key=lambda cue: (cue.match == NEVER, -(cue.coverage or 0)))
    return replace(base, entries=(*base.entries, *ranked))


def measured(cues: Cues, judged: Judged) -> list[Cue]:
    """Each cue with its precision and coverage on these sentences, given the exceptions, which have no figures."""
    exceptions = tuple(cue for cue in cues.entries if cue.match == NEVER)
    return [
        _measured(cue, judged.holding(replace(cues, entries=(cue, *exceptions))), judged.hedged)
        if cue.match != NEVER
        else cue
        for cue in cues.entries
    ]


def _measured(cue: Cue, holds: Array, hedged: Array) -> Cue:
    right = int((holds & hedged).sum())
    precision, coverage = (round(right / int(some.sum()), 4) if some.any() else None for some in (holds, hedged))
    return cue._replace(precision=precision, coverage=coverage)


def folds_of(documents: list[Document]) -> Array:
    """The fold of each. An article stays together, since its sentences repeat each other, unless there are few."""
    numbers: dict[str, int] = {}
    articles = np.array([numbers.setdefault(document.article, len(numbers)) for document in documents])
    return (articles if len(numbers) >= FOLDS else np.arange(len(documents))) % FOLDS


def best_settings(candidates: Candidates, hedged: Array, covered: Array, folds: Array) -> Settings:
    """Hold out each of the `folds` in turn. Sentences in fold -1 are only ever learnt from."""
    grid = [settings for settings in GRID if settings.cost >= LEAST_COST_ON_A_BASE] if covered.any() else GRID
    found = np.tile(covered, (len(grid), 1))
    for fold in range(folds.max() + 1):
        held_out = folds == fold
        train, test = candidates.holders[:, ~held_out], candidates.holders[:, held_out]
        for row, settings in zip(found, grid, strict=True):
            chosen = select(train, candidates.sizes, hedged[~held_out], covered[~held_out], settings)
            row[held_out] |= test[chosen].sum(0) > 0
    found, hedged = found[:, folds >= 0], hedged[folds >= 0]
    f1 = 2 * (found & hedged).sum(1) / (found.sum(1) + hedged.sum())
    return grid[f1.argmax()]
