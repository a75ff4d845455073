"""What is known of words before any sentence is read: jieba's dictionary, clusters and job titles."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from rdr.compiled.kernel import Array, kernel, step, uint64
from rdr.compiled.lanes import prefetch
from rdr.compiled.table import AHEAD, look_up_all
from rdr.compiled.trie import Trie, edge
from rdr.errors import require
from rdr.text import sheet as col
from rdr.text.folding import fold, folded_codes
from rdr.text.sheet import Sheet, tokenise

# The facts about an entry; 0 is "none".
COST, POS, WORD_CLUSTER, GRAM_CLUSTER, POST = range(FACTS := 5)
_UNKNOWN_COST = 190  # tenths of -log(probability), as for a word seen less than once
LONGEST_ENTRY = 16
SINGLE, FIRST, MIDDLE, LAST = range(4)


@dataclass(frozen=True)
class Lexicon:
    edges: Array
    facts: Array
    """int16, [trie node, fact]."""
    pos_tags: tuple[str, ...]

    @cached_property
    def trie(self) -> Trie:
        return Trie(self.edges)

    @classmethod
    def build(cls, more: Mapping[int, Mapping[str, int]]) -> "Lexicon":
        """jieba's words with their tags, and for each other fact, its value for each entry."""
        words = jieba_words()
        pos_tags = ("x", "m", "eng", *sorted({tag for _, tag in words.values()} - {"x", "m", "eng"}))
        total = sum(count for count, _ in words.values())
        costs = np.round(10 * np.log(total / np.array([count for count, _ in words.values()])))
        numbers = {tag: number for number, tag in enumerate(pos_tags)}
        known = {
            COST: dict(zip(words, costs.tolist(), strict=True)),
            POS: {word: numbers[tag] for word, (_, tag) in words.items()},
            **more,
        }
        entries = [entry for values in known.values() for entry in values]
        ends = np.cumsum([len(entry) for entry in entries])
        sheet = tokenise(folded_codes("".join(entries)), np.stack([np.r_[0, ends[:-1]], ends], 1).astype(np.int32))
        trie, nodes = Trie.build(sheet.columns[col.CHARACTER], sheet.bounds[:, 0], sheet.bounds[:, 1])
        facts = np.zeros((len(trie), FACTS), np.int16)
        facts[nodes, np.repeat(list(known), [len(values) for values in known.values()])] = [
            value for values in known.values() for value in values.values()
        ]
        facts[0] = 0
        return cls(trie.edges, facts, pos_tags)

    def annotate(self, sheet: Sheet) -> Sheet:
        """Fill in the sheet's columns from `WORD` on."""
        size = sheet.columns.shape[1]
        work, nodes, lengths = (
            np.empty((3, size), np.int64),
            np.empty((LONGEST_ENTRY, size), np.int32),
            np.zeros(size, np.int8),
        )
        _match(self.trie.table, sheet.columns, work, nodes, lengths)
        _segment(self.facts, nodes, lengths, work, sheet.columns)
        return sheet


def jieba_words() -> dict[str, tuple[int, str]]:
    """Each word's count and POS tag."""
    words: dict[str, tuple[int, str]] = {}
    spec = find_spec("jieba") or require("jieba", "train").__spec__  # importing it is slow, and only its file is needed
    assert spec and spec.origin
    for line in fold(Path(spec.origin).with_name("dict.txt").read_text("utf-8")).splitlines():
        word, count, tag = line.split()
        words[word] = max(words.get(word, (0, "")), (int(count), tag))
    return words


@step
def _part(token: int, first: int, end: int) -> int:
    return 2 * (token > first) + ((token > first) == (token == end - 1))


@kernel
def _match(table: Array, columns: Array, work: Array, nodes: Array, lengths: Array) -> None:
    """Walk the trie from every token at once, a step at a time, so that the cache misses overlap.

    `nodes[n - 1, token]` becomes the entry of `n` tokens that starts there, for `n` up to `lengths[token]`.
    """
    firsts, keys, count = work[0], work[1], 0
    for token in range(columns.shape[1]):
        firsts[count], keys[count] = token, columns[col.CHARACTER, token]
        count += columns[col.CHARACTER, token] != 0
    for length in range(1, LONGEST_ENTRY + 1):
        look_up_all(table, keys[:count], keys[:count])
        walking, count = count, 0
        for i in range(walking):
            first, node = uint64(firsts[i]), keys[i]
            nodes[length - 1, first], lengths[first] = node, length - (node == 0)
            end = first + uint64(length)
            # A blank between Chinese characters parts words.
            parted = (columns[col.SHAPE, end] == -col.HAN) & (abs(columns[col.SHAPE, end - uint64(1)]) == col.HAN)
            firsts[count], keys[count] = first, edge(node, columns[col.CHARACTER, end])
            count += (node != 0) & (columns[col.CHARACTER, end] != 0) & (not parted)


@kernel
def _segment(facts: Array, nodes: Array, lengths: Array, work: Array, columns: Array) -> None:
    """Cut the tokens into the likeliest words, and into the longest known titles."""
    size = columns.shape[1]
    # Per token: the least cost of the tokens from here on, and the length of the word and of the title that start here.
    rest, word, post = work[0], work[1], work[2]
    rest[size - 1] = 0
    for first in range(size - 2, -1, -1):
        for length in range(1, 3):
            soon = max(first - AHEAD, 0)
            prefetch(facts, FACTS * nodes[length, soon] * (lengths[soon] > length))
        at = uint64(first)
        best, word_length, post_length = _UNKNOWN_COST + rest[at + uint64(1)], 1, 0
        for length in range(1, lengths[at] + 1):
            node = uint64(nodes[length - 1, at])
            cost = facts[node, COST] + rest[at + uint64(length)]
            better = (facts[node, COST] != 0) & (cost <= best)
            best, word_length = cost if better else best, length if better else word_length
            post_length = length if facts[node, POST] else post_length
        rest[at], word[at], post[at] = best, word_length, post_length
    word_start = word_end = post_start = post_end = node = kind = 0
    for token in range(size - 1):
        if token >= word_end:
            word_start, word_end = token, token + word[token]
            node = nodes[word[token] - 1, token] if lengths[token] else 0
        if token >= post_end and post[token]:
            post_start, post_end, kind = token, token + post[token], facts[nodes[post[token] - 1, token], POST]
        if columns[col.CHARACTER, token] == 0:
            continue
        shape, length = abs(columns[col.SHAPE, uint64(word_start)]), word_end - word_start
        columns[col.WORD, token] = -node if length > 1 else columns[col.CHARACTER, token]
        columns[col.PART, token] = _part(token, word_start, word_end) + 4 * min(length, 4)
        columns[col.POS, token] = (
            1 if shape == col.NUMBER else 2 if col.LOWER <= shape <= col.INITIAL else facts[node, POS]
        )
        columns[col.WORD_CLUSTER, token] = facts[node, WORD_CLUSTER]
        columns[col.CHARACTER_CLUSTER, token] = facts[uint64(nodes[0, token]), GRAM_CLUSTER]
        columns[col.PAIR_CLUSTER, token] = facts[uint64(nodes[1, token] * (lengths[token] > 1)), GRAM_CLUSTER]
        if token < post_end:
            columns[col.POST, token] = 4 * kind + _part(token, post_start, post_end)
