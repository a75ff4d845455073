"""Phrases that hold a cue and are firm all the same, such as `不可能` and `尽可能`."""

from collections import defaultdict

import numpy as np

from rdr.hedges.cues import NEVER, Cue, Cues
from rdr.hedges.selection import Settings
from rdr.hedges.sentences import Judged

_GROWTHS = ((1, 0), (0, 1), (2, 0), (0, 2))
"""How many tokens a phrase may add before and after its cue."""


def exceptions_to(cues: Cues, judged: Judged, settings: Settings) -> tuple[Cue, ...]:
    """The phrases that raise the selection's aim, tried in order of how many firm sentences they are in."""
    hits = cues.find(judged.batch, judged.sheet)
    sentence_of, spans = judged.batch.text_of(hits[:, 0]), judged.sheet.tokens(hits)
    phrases: dict[str, list[int]] = defaultdict(list)
    for before, after in _GROWTHS:
        added = np.c_[spans[:, :1] - 1 - np.arange(before), spans[:, 1:] + np.arange(after)]
        for hit in np.flatnonzero(judged.is_wordy(added).all(1)).tolist():
            phrases[judged.spelling(spans[hit, 0] - before, spans[hit, 1] + after)].append(hit)
    firm = {phrase: int((~judged.hedged[sentence_of[inside]]).sum()) for phrase, inside in phrases.items()}
    live, chosen = np.ones(len(hits), np.bool_), list[Cue]()

    def aim(live: np.ndarray, size: int) -> float:
        hedged = judged.hedged[np.unique(sentence_of[live])]
        return settings.aim(judged.hedged.sum(), hedged.sum(), (~hedged).sum(), size)

    for phrase in sorted((phrase for phrase in phrases if firm[phrase] > 1), key=lambda phrase: -firm[phrase]):
        left = live.copy()
        left[phrases[phrase]] = False
        if aim(left, 1) > aim(live, 0):
            live = left
            chosen.append(Cue(phrase, NEVER))
    return tuple(chosen)
