"""A set of symbol sequences (words, names, cues), for finding them all in a text."""

import numpy as np

from rdr.compiled.kernel import Array, int64, step
from rdr.compiled.table import look_up, table_of


class Trie:
    """Node 0 is the root; node `n` is reached by `edges[n - 1]`, which packs `parent << 32 | symbol`."""

    def __init__(self, edges: Array) -> None:
        self.edges = edges
        self.table = table_of(edges, np.arange(1, len(edges) + 1))

    def __len__(self) -> int:
        return len(self.edges) + 1

    @classmethod
    def build(cls, symbols: Array, starts: Array, ends: Array) -> tuple["Trie", Array]:
        """The trie of each `symbols[start:end]` (all above 0), and the node where each of them ends."""
        nodes = np.zeros(len(starts), np.int64)
        levels, growing, size = [np.zeros(0, np.int64)], np.arange(len(starts)), 1
        for depth in range((ends - starts).max(initial=0)):
            growing = growing[starts[growing] + depth < ends[growing]]
            edges, which = np.unique(nodes[growing] << 32 | symbols[starts[growing] + depth], return_inverse=True)
            nodes[growing] = size + which
            levels.append(edges)
            size += len(edges)
        return cls(np.concatenate(levels)), nodes


@step
def edge(node: int, symbol: int) -> int:
    return int64(node) << 32 | symbol


@step
def child(table: Array, node: int, symbol: int) -> int:
    """The node that `symbol` leads to, or 0."""
    return look_up(table, edge(node, symbol))
