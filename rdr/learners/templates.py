"""A CRF's features: named templates, turned into integer keys by one piece of code for training and prediction."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rdr.compiled.kernel import Array, int64, kernel, uint64
from rdr.compiled.table import look_up_all, mix, symbol, table_of
from rdr.text.sheet import MARGIN, Sheet

BLANK_ROWS = 2 * MARGIN + 1
"""The weights start with a window's worth of zero rows, which unknown keys point at: prediction needs no branch."""


class Template(NamedTuple):
    """The key at a token joins these (column, offset) `parts`. A token's features are the keys at each offset
    from `first` to `last`, each offset with weights of its own."""

    name: str
    parts: tuple[tuple[int, int], ...]
    first: int = 0
    last: int = 0

    @property
    def width(self) -> int:
        return self.last - self.first + 1


@kernel
def write_keys(columns: Array, template: Array, start: int, keys: Array) -> None:
    """The keys from token `start` on. `template` is (seed, first, last, number of parts, column, offset, ...)."""
    for i in range(len(keys)):
        keys[i] = template[0]
    for part in range(template[3]):
        column, offset = template[4 + 2 * part], start + template[5 + 2 * part]
        for i in range(len(keys)):
            at = uint64(i + offset)
            keys[i] = mix(keys[i], int64(columns[column, at] if at < uint64(columns.shape[1]) else 0))


@dataclass(frozen=True)
class Features:
    """The keys that have weights. One look-up finds a key's rows for every offset, as they lie together:

    rows:  [blank rows] [key 0: last .. first] [key 1: last .. first] ...

    In that order they match the tokens that they speak for, so adding them to the scores is one run of vectors.
    """

    templates: tuple[Template, ...]
    keys: Array
    owners: Array
    """Each key's template."""
    counts: Array
    """How often each key occurred in the text that gave it weights."""

    @classmethod
    def none(cls, templates: tuple[Template, ...]) -> "Features":
        for name, parts, first, last in templates:
            if any(abs(offset + edge) > MARGIN for _, offset in (*parts, (0, 0)) for edge in (first, last)):
                raise ValueError(f"the template '{name}' looks more than {MARGIN} tokens away")
        return cls(templates, np.zeros(0, np.int64), np.zeros(0, np.uint8), np.zeros(0, np.int32))

    @cached_property
    def program(self) -> Array:
        """The templates as `write_keys` reads them."""
        program = np.zeros((len(self.templates), 4 + 2 * max(len(t.parts) for t in self.templates)), np.int64)
        for row, (name, parts, first, last) in zip(program, self.templates, strict=True):
            row[: 4 + 2 * len(parts)] = [symbol(name) << 32, first, last, len(parts), *np.ravel(parts)]
        return program

    @cached_property
    def first_rows(self) -> Array:
        """Where each key's rows start, and then the number of rows."""
        widths = np.array([template.width for template in self.templates])[self.owners]
        return np.r_[BLANK_ROWS, BLANK_ROWS + np.cumsum(widths)]

    @cached_property
    def table(self) -> Array:
        return table_of(self.keys, self.first_rows, room=2)

    def _read(self, sheet: Sheet, number: int) -> tuple[Array, Array]:
        """One template's key at each token, and that key's first row."""
        keys, rows = np.empty((2, sheet.columns.shape[1]), np.int64)
        write_keys(sheet.columns, self.program[number], 0, keys)
        look_up_all(self.table, keys, rows)
        return keys, rows

    def grown(self, sheet: Sheet, least: int = 1) -> "Features":
        """With the keys that occur at `least` so often in the sheet added; the old keys keep their rows."""
        keys, owners, counts = [self.keys], [self.owners], [self.counts]
        for number in range(len(self.templates)):
            found, rows = self._read(sheet, number)
            new, seen = np.unique(found[rows == 0], return_counts=True)
            # The frequent keys go first, so that they get the table's best slots and their rows lie together.
            order = np.argsort(-seen, kind="stable")[: (seen >= least).sum()]
            keys.append(new[order])
            owners.append(np.full(len(order), number, np.uint8))
            counts.append(seen[order].astype(np.int32))
        return Features(self.templates, *map(np.concatenate, (keys, owners, counts)))

    def where(self, keep: Array) -> "Features":
        return Features(self.templates, self.keys[keep], self.owners[keep], self.counts[keep])

    def rows(self, sheet: Sheet) -> Array:
        """[token, feature]: the row of each of a token's features, or 0 for one with no weights."""
        rows = np.zeros((sum(template.width for template in self.templates), sheet.columns.shape[1]), np.int32)
        feature = iter(rows)
        for number, template in enumerate(self.templates):
            _, found = self._read(sheet, number)
            for shift in range(template.width):
                next(feature)[:] = np.roll(np.where(found, found + shift, 0), shift - template.last)
        return np.ascontiguousarray(rows.T)
