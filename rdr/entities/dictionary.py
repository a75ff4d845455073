"""The user's own names, which win over the model."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from rdr.compiled.kernel import Array, int64, kernel, step
from rdr.compiled.trie import Trie, child
from rdr.errors import InputError
from rdr.learners.lattice import Spans, best_apart
from rdr.text.cutting import is_digit, is_latin
from rdr.text.folding import BLANK, folded_codes

LONGEST_NAME = 200


class Dictionary:
    """Names match as they fold (so traditional and full-width spellings do), in their own letter case."""

    def __init__(self, entries: Mapping[str, str], source: Path | str = "the dictionary") -> None:
        names, self.labels = list(entries), tuple(sorted(set(entries.values())))
        codes = folded_codes("".join(names))
        ends = np.cumsum([len(name) for name in names], dtype=np.int64)
        starts = np.r_[0, ends][:-1]
        # Trim by the folded text, whose blanks include the zero-width ones.
        solid = np.r_[np.flatnonzero(codes > BLANK), len(codes)]
        starts, ends = solid[solid.searchsorted(starts)], np.r_[-1, solid][solid.searchsorted(ends)] + 1
        for bad in np.flatnonzero((ends <= starts) | (ends - starts > LONGEST_NAME))[:1]:
            problem = f"the name {names[bad][:20]!r} is blank or over {LONGEST_NAME} characters long. Take it out"
            raise InputError(problem, str(source))
        self._trie, nodes = Trie.build(codes, starts, ends)
        numbers = {label: number for number, label in enumerate(self.labels)}
        given = np.array([numbers[label] for label in entries.values()], np.int32)
        self._label_at = np.full(len(self._trie), -1, np.int32)
        self._label_at[nodes] = given
        for bad in np.flatnonzero(self._label_at[nodes] != given)[:1]:
            other = names[np.flatnonzero(nodes == nodes[bad])[-1]]
            problem = f"{names[bad]} and {other} are spellings of one name, but differ in label. Keep one label"
            raise InputError(problem, str(source))

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(
            b"".join([self._trie.edges.data, self._label_at.data, repr(self.labels).encode()])
        ).hexdigest()

    def find(self, codes: Array, labels: tuple[str, ...]) -> Array:
        """int32, [match, (start, end, index in `labels`)], in order. Where matches overlap, the longest stands."""
        count = _match(self._trie.table, self._label_at, codes, found := np.empty((len(codes), 3), np.int32))
        if count > len(found):
            _match(self._trie.table, self._label_at, codes, found := np.empty((count, 3), np.int32))
        found = found[:count]
        found[:, 2] = np.array([labels.index(label) for label in self.labels], np.int32)[found[:, 2]]
        lengths = (found[:, 1] - found[:, 0]).astype(np.float32)
        return found[best_apart(Spans(found, lengths), len(codes), 0)]


@step
def _splits_word(codes: Array, at: int) -> bool:
    if not 0 < at < len(codes):
        return False
    return (is_latin(codes[at - 1]) or is_digit(codes[at - 1])) and (is_latin(codes[at]) or is_digit(codes[at]))


@kernel
def _match(table: Array, label_at: Array, codes: Array, found: Array) -> int:
    """Count every match, and write those that there is room for."""
    count = 0
    for start in range(len(codes)):
        node, end = int64(0), start
        while end < len(codes):
            node, end = child(table, node, codes[end]), end + 1
            if node == 0 or _splits_word(codes, start):
                break
            if label_at[node] >= 0 and not _splits_word(codes, end):
                if count < len(found):
                    found[count, 0], found[count, 1], found[count, 2] = start, end, label_at[node]
                count += 1
    return count
