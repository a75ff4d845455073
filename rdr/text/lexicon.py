"""What is known of words before any sentence is read: jieba's dictionary, clusters and job titles."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from rdr.compiled.kernel import Array, kernel, step
from rdr.compiled.trie import Trie, child
from rdr.errors import require
from rdr.text import sheet as col
from rdr.text.folding import fold, folded_codes
from rdr.text.sheet import Sheet, tokenise

# The facts about an entry; 0 is "none".
COST, POS, WORD_CLUSTER, GRAM_CLUSTER, POST = range(FACTS := 5)
_UNKNOWN_COST = 190  # tenths of -log(probability), as for a word seen less than once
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
        words = _jieba_words()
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
        _annotate(self.trie.table, self.facts, *sheet)
        return sheet


def _jieba_words() -> dict[str, tuple[int, str]]:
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
    return SINGLE if end - first == 1 else FIRST if token == first else LAST if token == end - 1 else MIDDLE


@kernel
def _annotate(table: Array, facts: Array, columns: Array, bounds: Array) -> None:
    size = columns.shape[1]
    # Per token: the cheapest way to cut the rest of the sentence into words, and the longest job title from here.
    rest, word_end, word = np.zeros(size, np.int32), np.zeros(size, np.int32), np.zeros(size, np.int32)
    post_end, post = np.zeros(size, np.int32), np.zeros(size, np.int32)
    for sentence in range(len(bounds)):
        start, stop = np.int64(bounds[sentence, 0]), np.int64(bounds[sentence, 1])
        for first in range(stop - 1, start - 1, -1):
            rest[first], word_end[first] = _UNKNOWN_COST + rest[first + 1], first + 1
            node, end = np.int64(0), first
            while end < stop:
                node = child(table, node, columns[col.CHARACTER, end])
                if node == 0:
                    break
                end += 1
                length = end - first
                if length == 1:
                    word[first], columns[col.CHARACTER_CLUSTER, first] = node, facts[node, GRAM_CLUSTER]
                elif length == 2:
                    columns[col.PAIR_CLUSTER, first] = facts[node, GRAM_CLUSTER]
                if facts[node, COST]:
                    if facts[node, COST] + rest[end] <= rest[first]:
                        rest[first], word_end[first], word[first] = facts[node, COST] + rest[end], end, node
                if facts[node, POST]:
                    post_end[first], post[first] = end, facts[node, POST]
                if columns[col.SHAPE, end] == -col.HAN and abs(columns[col.SHAPE, end - 1]) == col.HAN:
                    break  # a blank between Chinese characters parts words
        next_word = next_post = start
        for first in range(start, stop):
            if first == next_word:
                next_word, node, shape = np.int64(word_end[first]), word[first], abs(columns[col.SHAPE, first])
                pos = 1 if shape == col.NUMBER else 2 if col.LOWER <= shape <= col.INITIAL else facts[node, POS]
                for token in range(first, next_word):
                    columns[col.WORD, token] = -node if next_word - first > 1 else columns[col.CHARACTER, first]
                    columns[col.PART, token] = _part(token, first, next_word) + 4 * min(next_word - first, 4)
                    columns[col.POS, token], columns[col.WORD_CLUSTER, token] = pos, facts[node, WORD_CLUSTER]
            if first >= next_post and post_end[first]:
                next_post = np.int64(post_end[first])
                for token in range(first, next_post):
                    columns[col.POST, token] = post[first] * 4 + _part(token, first, next_post)
