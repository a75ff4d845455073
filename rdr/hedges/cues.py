"""The list of cues: its file, and finding the cues in text."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rdr.compiled.kernel import Array, kernel, step
from rdr.compiled.table import mix
from rdr.compiled.trie import Trie, child
from rdr.errors import InputError
from rdr.formats import files, tables
from rdr.text import sheet as col
from rdr.text.batch import Batch
from rdr.text.folding import fold
from rdr.text.lexicon import FIRST, LAST, SINGLE, Lexicon
from rdr.text.sheet import Sheet, tokenise

LONGEST_CUE = 100
COLUMNS = ("cue", "match", "pos", "precision", "coverage")
MATCHES = WORDS, ANYWHERE, NEVER = "words", "anywhere", "never"
_CUE, _EXCEPTION = 1, 2
_SIEVE = 0xFFFF


class Cue(NamedTuple):
    text: str
    match: str = ANYWHERE
    """`words` must start and end where words do: `或` then matches in `或于`, but not in `或者`. `never` makes it an
    exception, inside which no cue counts: `不可能`."""
    pos: str | None = None
    """The tag of the word in which it must start."""
    precision: float | None = None
    """The share of the sentences that hold it which are hedged."""
    coverage: float | None = None
    """The share of the hedged sentences that hold it."""


@dataclass(frozen=True)
class Cues:
    entries: tuple[Cue, ...]
    pos_tags: tuple[str, ...] = field(repr=False)
    """The lexicon's, which numbers them on a sheet."""

    @classmethod
    def read(cls, path: Path | str, lexicon: Lexicon, encoding: str | None = None) -> "Cues":
        """Read a table with a `cue` column, or a text file with a cue on each line."""
        return cls(tuple(_cue(row, lexicon.pos_tags, place) for place, row in _rows(path, encoding)), lexicon.pos_tags)

    def write(self, path: Path | str) -> None:
        tables.write_rows(path, COLUMNS, (dict(zip(COLUMNS, cue, strict=True)) for cue in self.entries))

    def find(self, batch: Batch, sheet: Sheet) -> Array:
        """[hit, (start, end)] in the batch's text, in order. Cues that overlap make one hit."""
        hits = np.empty((sheet.columns.shape[1], 2), np.int32)
        return hits[: _find(*self._compiled, batch.codes, sheet.columns, hits)]

    @cached_property
    def _compiled(self) -> tuple[Array, Array, Array]:
        """A sieve for the tokens that may start a cue, the cues' trie, and for each [node, whether on word
        boundaries, POS], what ends there."""
        batch = Batch.of([cue.text for cue in self.entries])
        sheet = tokenise(batch.codes, np.c_[batch.starts[:-1], batch.starts[1:] - 1].astype(np.int32))
        trie, nodes = Trie.build(symbols_of(batch, sheet), sheet.bounds[:, 0], sheet.bounds[:, 1])
        accepts = np.zeros((len(trie), 2, len(self.pos_tags)), np.uint8)
        for cue, node in zip(self.entries, nodes.tolist(), strict=True):
            pos = self.pos_tags.index(cue.pos) if cue.pos else slice(None)
            accepts[node, int(cue.match == WORDS) :, pos] |= _EXCEPTION if cue.match == NEVER else _CUE
        sieve = np.zeros(_SIEVE + 1, np.bool_)
        sieve[sheet.columns[col.CHARACTER, sheet.bounds[:, 0]] & _SIEVE] = True
        return sieve, trie.table, accepts


def _rows(path: Path | str, encoding: str | None) -> Iterator[tuple[str, dict[str, Any]]]:
    if files.suffix(path) in tables.SUFFIXES:
        yield from tables.read_rows(path, COLUMNS, encoding)
        return
    for number, line in enumerate(files.read_lines(path, encoding), 1):
        place = files.place(path, f"line {number}")
        if "\t" in line.strip():
            raise InputError("this line has columns. Name the file .tsv, or keep one cue on each line", place)
        if fold(line).strip():
            yield place, {"cue": line}


def _cue(row: dict[str, Any], pos_tags: tuple[str, ...], place: str) -> Cue:
    text, match, pos, precision, coverage = (
        "" if row.get(name) is None else str(row[name]).strip() for name in COLUMNS
    )
    match, pos = fold(match).strip().lower(), fold(pos).strip().lower()
    if not fold(text).strip():
        raise InputError("this row has nothing in a column named 'cue'. Fill it in, or delete the row", place)
    if len(text) > LONGEST_CUE:
        raise InputError(f"this cue is over {LONGEST_CUE} characters. Give one word or phrase on each row", place)
    if match and match not in MATCHES:
        raise InputError(f"'{match}' is no way to match. Leave it empty, or write one of: {' '.join(MATCHES)}", place)
    if pos and pos not in pos_tags:
        raise InputError(f"'{pos}' is not a POS tag. Leave it empty, or write one of: {' '.join(pos_tags)}", place)
    return Cue(text, match or ANYWHERE, pos or None, _share(precision), _share(coverage))


def _share(cell: str) -> float | None:
    """The figures only inform the reader, so whatever a spreadsheet made of them must not stop a model from loading."""
    try:
        share = float(cell.removesuffix("%").replace(",", ".")) / (100 if cell.endswith("%") else 1)
    except ValueError:
        return None
    return round(share, 6) if 0 <= share <= 1 else None


def symbols_of(batch: Batch, sheet: Sheet) -> Array:
    """What each token is matched as; 0 between sentences."""
    symbols = np.empty(sheet.columns.shape[1], np.int64)
    _write_symbols(batch.codes, sheet.columns, symbols)
    return symbols


def joints_of(sheet: Sheet) -> Array:
    """[(opens a word, closes a word, is parted from the token before), token]."""
    joints = np.zeros((3, sheet.columns.shape[1]), np.bool_)
    _write_joints(sheet.columns, joints)
    return joints


@step
def _symbol(codes: Array, columns: Array, token: int) -> int:
    symbol: Any = np.int64(columns[col.CHARACTER, token])
    if abs(columns[col.SHAPE, token]) == col.NUMBER:  # the sheet keeps only a number's length
        for at in range(columns[col.START, token], columns[col.END, token]):
            symbol = mix(symbol, np.int64(codes[at]))
        return symbol & 0x3FFFFFFF | 0x40000000
    return symbol


@step
def _opens(columns: Array, token: int) -> bool:
    return columns[col.PART, token] & 3 in (SINGLE, FIRST)


@step
def _closes(columns: Array, token: int) -> bool:
    return columns[col.PART, token] & 3 in (SINGLE, LAST)


@step
def _parted(columns: Array, token: int) -> bool:
    """Headlines part their clauses with blanks: `获许可 能源股涨` does not hold `可能`."""
    return columns[col.SHAPE, token] == -col.HAN and abs(columns[col.SHAPE, token - 1]) == col.HAN


@kernel
def _write_symbols(codes: Array, columns: Array, symbols: Array) -> None:
    for token in range(len(symbols)):
        symbols[token] = _symbol(codes, columns, token)


@kernel
def _write_joints(columns: Array, joints: Array) -> None:
    for token in range(1, columns.shape[1]):
        joints[0, token], joints[1, token] = _opens(columns, token), _closes(columns, token)
        joints[2, token] = _parted(columns, token)


@kernel
def _find(sieve: Array, table: Array, accepts: Array, codes: Array, columns: Array, hits: Array) -> int:
    count = excepted = 0
    for first in range(columns.shape[1]):
        if not sieve[columns[col.CHARACTER, first] & _SIEVE] or columns[col.CHARACTER, first] == 0:
            continue
        node, last, end = child(table, 0, _symbol(codes, columns, first)), first, 0
        while node:
            whole = np.int64(_opens(columns, first) and _closes(columns, last))
            found = accepts[node, whole, columns[col.POS, first]]
            if found & _EXCEPTION:
                excepted = max(excepted, columns[col.END, last])
            elif found:
                end = columns[col.END, last]
            last += 1
            node = 0 if _parted(columns, last) else child(table, node, _symbol(codes, columns, last))
        if end > excepted:
            if count == 0 or columns[col.START, first] >= hits[count - 1, 1]:
                hits[count, 0], hits[count, 1] = columns[col.START, first], end
                count += 1
            hits[count - 1, 1] = max(hits[count - 1, 1], end)
    return count
