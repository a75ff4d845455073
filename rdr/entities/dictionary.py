"""The user's own names, which win over the model.

A trie of 700,000 company names would have millions of nodes, so the table holds only the hash of each whole name and
of its first few prefixes. A value packs `longest name that starts so << 16 | 1 + label, if this is a name`.
"""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from rdr.compiled.kernel import Array, int64, kernel, step
from rdr.compiled.table import empty_table, look_up, mix, slot
from rdr.errors import InputError
from rdr.learners.lattice import Spans, best_apart
from rdr.text.cutting import is_digit, is_latin
from rdr.text.folding import BLANK, folded_codes

LONGEST_NAME, MOST_LABELS = 200, 500
_PREFIXES, _LABEL = 3, 0xFFFF


class Dictionary:
    """Names match as they fold (so traditional and full-width spellings do), in their own letter case."""

    def __init__(self, entries: Mapping[str, str], source: Path | str = "the dictionary") -> None:
        names, self.labels = list(entries), tuple(sorted(set(entries.values())))
        if len(self.labels) > MOST_LABELS:
            problem = (
                f"it has over {MOST_LABELS} labels. Give each name its type, such as nt, and not a code of its own"
            )
            raise InputError(problem, str(source))
        numbers = {label: number for number, label in enumerate(self.labels)}
        ends = np.cumsum([len(name) for name in names], dtype=np.int64)
        arrays = folded_codes("".join(names)), ends, np.array([numbers[label] for label in entries.values()], np.int32)
        self._table = empty_table((_PREFIXES + 1) * len(names) * 2 // 3)  # at most three quarters full
        if (bad := _enter(self._table, *arrays)) >= 0:
            problem = (
                f"the name {names[bad][:30]!r} is blank, is over {LONGEST_NAME} characters long, "
                "or is listed in another spelling with another label. Take it out"
            )
            raise InputError(problem, str(source))
        self.fingerprint = hashlib.sha256(b"".join([*(a.data for a in arrays), repr(self.labels).encode()])).hexdigest()

    def find(self, codes: Array, labels: tuple[str, ...]) -> Array:
        """int32, [match, (start, end, index in `labels`)], in order. Where matches overlap, the longest stands."""
        count = _match(self._table, codes, found := np.empty((len(codes), 3), np.int32))
        if count > len(found):
            _match(self._table, codes, found := np.empty((count, 3), np.int32))
        found = found[:count]
        found[:, 2] = np.array([labels.index(label) for label in self.labels], np.int32)[found[:, 2]]
        lengths = (found[:, 1] - found[:, 0]).astype(np.float32)
        return found[best_apart(Spans(found, lengths), len(codes), 0)]


@kernel
def _enter(table: Array, codes: Array, ends: Array, labels: Array) -> int:
    """Enter each name, less the blanks around it. Returns the first that cannot be entered, or -1."""
    for name in range(len(ends)):
        start, end, key = ends[name - 1] if name else 0, ends[name], int64(1)
        while start < end and codes[start] <= BLANK:
            start += 1
        while start < end and codes[end - 1] <= BLANK:
            end -= 1
        if not 0 < end - start <= LONGEST_NAME:
            return name
        for length in range(1, end - start + 1):
            key, whole = mix(key, int64(codes[start + length - 1])), start + length == end
            if whole or length <= _PREFIXES:
                at = slot(table, key)
                longest, label = max(table[at, 1] >> 16, end - start), table[at, 1] & _LABEL
                if whole and label not in (0, int64(labels[name] + 1)):
                    return name
                table[at, 0], table[at, 1] = key, longest << 16 | (labels[name] + 1 if whole else label)
    return -1


@step
def _splits_word(codes: Array, at: int) -> bool:
    if not 0 < at < len(codes):
        return False
    return (is_latin(codes[at - 1]) or is_digit(codes[at - 1])) and (is_latin(codes[at]) or is_digit(codes[at]))


@kernel
def _match(table: Array, codes: Array, found: Array) -> int:
    """Count every match, and write those that there is room for."""
    count = 0
    for start in range(len(codes)):
        key, end, longest = int64(1), start, 0 if _splits_word(codes, start) else 1
        while end < min(start + longest, len(codes)):
            key, end = mix(key, int64(codes[end])), end + 1
            value = look_up(table, key)
            if end - start <= _PREFIXES:
                longest = value >> 16
            if value & _LABEL and not _splits_word(codes, end):
                if count < len(found):
                    found[count, 0], found[count, 1], found[count, 2] = start, end, (value & _LABEL) - 1
                count += 1
    return count
