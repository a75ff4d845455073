"""Step 1: every short run of characters or words that recurs in hedged sentences."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from rdr.compiled.kernel import Array
from rdr.hedges.cues import ANYWHERE, WORDS, Cue, joints_of, symbols_of
from rdr.hedges.sentences import Judged
from rdr.text import sheet as col

LONGEST = 4
"""In tokens: Chinese characters, Latin words and numbers."""
LEAST_HEDGED = 2
"""How many hedged sentences a candidate must be in."""
WHOLE_WORDS, CHARACTERS, BY_POS = range(3)


class Candidates(NamedTuple):
    """The plainest first: whole words, then any characters, then those told apart by POS; short before long."""

    examples: Array
    """[candidate, (kind, length, the first token of one occurrence, the words it touches)]."""
    holders: csr_array
    """[candidate, sentence]: 1 where the sentence holds it."""

    @classmethod
    def of(cls, judged: Judged, by_pos: bool) -> "Candidates":
        examples, holders = zip(*_groups(judged, by_pos), strict=True)
        found = cls(np.concatenate(examples), vstack(holders, format="csr"))
        return found._where(np.lexsort((found.examples[:, 1], found.examples[:, 0])))._merged()

    @property
    def sizes(self) -> Array:
        """1 for a single word, more for phrases and pieces of words: there are far more of those to fit by chance."""
        return (1 + self.examples[:, 3] + (self.examples[:, 0] != WHOLE_WORDS)) / 2

    def cue(self, number: int, judged: Judged, pos_tags: tuple[str, ...]) -> Cue:
        kind, length, first, _ = self.examples[number].tolist()
        pos = pos_tags[judged.sheet.columns[col.POS, first]] if kind == BY_POS else None
        return Cue(judged.spelling(first, first + length), WORDS if kind == WHOLE_WORDS else ANYWHERE, pos)

    def _where(self, which: Array) -> "Candidates":
        return Candidates(self.examples[which], self.holders[which])

    def _merged(self) -> "Candidates":
        """Candidates in the very same sentences (`有望`, `有望 as a verb`) are one cue: keep the plainest."""
        signatures = self.holders @ np.random.default_rng(0).integers(1 << 62, size=self.holders.shape[1])
        return self._where(np.sort(np.unique(signatures, return_index=True)[1]))


def _groups(judged: Judged, by_pos: bool) -> Iterator[tuple[Array, csr_array]]:
    """The examples and holders of each kind and length. Only the runs that recur are grown by another token."""
    symbols, (opens, closes, parted) = symbols_of(judged.batch, judged.sheet), joints_of(judged.sheet)
    sentence_of, pos = judged.batch.text_of(judged.sheet.columns[col.START]), judged.sheet.columns[col.POS]
    named = np.zeros(len(symbols), np.bool_)
    for first, end in judged.sheet.tokens(judged.names).tolist():
        named[first:end] = True

    def group(kind: int, length: int, firsts: Array, keys: Array) -> tuple[Array, csr_array, Array]:
        """Also each occurrence's candidate, or -1 for one that is too rare."""
        _, example, which = np.unique(keys, return_index=True, return_inverse=True)
        occurrences = np.ones(len(firsts), np.bool_), (which, sentence_of[firsts])
        holders = csr_array(occurrences, shape=(len(example), len(judged.hedged))).astype(np.int64)
        recurs = holders @ judged.hedged >= LEAST_HEDGED
        # A bank that is quoted only for its forecasts keeps company with hedges, but a name is never one.
        in_names = np.bincount(which, named[firsts] | named[firsts + length - 1])
        recurs &= 2 * in_names <= np.bincount(which)
        first = firsts[example[recurs]]
        words = 1 + opens[first[:, None] + np.arange(1, length)].sum(1)
        examples = np.c_[np.tile([kind, length], (len(first), 1)), first, words]
        return examples, holders[recurs], np.where(recurs[which], which, -1)

    firsts, runs = np.arange(len(symbols)), np.zeros(len(symbols), np.int64)
    for length in range(1, LONGEST + 1):
        lasts = firsts + length - 1
        grows = judged.is_wordy(lasts) & ~(parted[lasts] & (length > 1))
        firsts, keys = firsts[grows], runs[grows] << 32 | symbols[lasts[grows]]
        examples, holders, runs = group(CHARACTERS, length, firsts, keys)
        yield examples, holders
        firsts, runs = firsts[runs >= 0], runs[runs >= 0]
        whole = opens[firsts] & closes[firsts + length - 1]
        yield group(WHOLE_WORDS, length, firsts[whole], runs[whole])[:2]
        if by_pos:
            yield group(BY_POS, length, firsts, runs << 32 | pos[firsts])[:2]
