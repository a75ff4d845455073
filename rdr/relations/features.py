"""Reading templates off pairs: the one piece of code that makes their keys, for training and prediction."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rdr.compiled.kernel import Array, int64, kernel, step, uint64
from rdr.compiled.table import mix, symbol
from rdr.entities.mentions import END, FIRST, LABEL, PARENT
from rdr.learners.linear import Vectors
from rdr.relations import candidates as pair
from rdr.relations import templates as part
from rdr.relations.layers import ENTITIES, Layers, Scene
from rdr.relations.templates import LENGTH, NUMBER, PARTS, PairTemplate

SUBJECT_FIRST, OBJECT_FIRST, CONTAINS = range(3)
_LONGEST_QUOTE = 128
_SLICE = 512


def edges_of(scene: Scene, pairs: Array) -> Array:
    """int32, [pair, edge]: the first token and the end of each part, then the two types and the direction."""
    edges = np.empty((len(pairs), 2 * PARTS + 3), np.int32)
    _find_edges(pairs, scene.mentions.rows, scene.layers.symbols, scene.sheet.bounds, scene.layers.clauses, edges)
    return edges


def in_slices(edges: Array) -> list[Array]:
    """Enough pairs to be worth a call, and few enough for their features to stay in the cache. Never no slice."""
    return [edges[at : at + _SLICE] for at in range(0, max(len(edges), 1), _SLICE)]


@dataclass(frozen=True)
class PairFeatures:
    templates: tuple[PairTemplate, ...]
    directed: bool = True
    """Whether each feature is joined with the pair's types and direction."""

    @cached_property
    def program(self) -> Array:
        """A row a template: (seed, reading, number of quotes, the five numbers of each quote...)."""
        program = np.zeros((len(self.templates), 3 + 5 * max(len(t.quotes) for t in self.templates)), np.int64)
        for row, (name, quotes, reading) in zip(program, self.templates, strict=True):
            row[: 3 + 5 * len(quotes)] = [symbol(name) << 32, reading, len(quotes), *np.ravel(quotes)]
        return program

    @cached_property
    def _most(self) -> int:
        return sum(_LONGEST_QUOTE if template.reading > 0 else 1 for template in self.templates)

    def read(self, layers: Layers, edges: Array) -> tuple[Vectors, Array]:
        """Each pair's features, unscaled, and for each feature its (template, position in the layer)."""
        room = len(edges) * self._most  # memory that is never written to costs nothing
        keys, values, origins = np.empty(room, np.int64), np.empty(room, np.float32), np.empty((room, 2), np.int32)
        bounds = np.zeros(len(edges) + 1, np.int64)
        _read(self.program, self.directed, layers.units, layers.positions, edges, keys, values, origins, bounds)
        return Vectors(keys[: bounds[-1]], values[: bounds[-1]], bounds), origins[: bounds[-1]]


@step
def _span(edges: Array, which: int, start: int, end: int) -> None:
    edges[2 * which], edges[2 * which + 1] = start, end


@kernel
def _find_edges(pairs: Array, rows: Array, symbols: Array, bounds: Array, clauses: Array, found: Array) -> None:
    for i in range(len(pairs)):
        subject, target, edges = pairs[i, pair.SUBJECT], pairs[i, pair.OBJECT], found[i]
        first, second = min(subject, target), max(subject, target)
        for which, mention in enumerate((first, second, subject, target)):
            _span(edges, which, rows[mention, FIRST], rows[mention, END])
        for which, mention in enumerate((first, second, target), part.FIRST_CLAUSE):
            _span(edges, which, clauses[rows[mention, FIRST], 0], clauses[rows[mention, FIRST], 1])
        for which, start, end in (
            (part.BETWEEN, rows[first, END], max(rows[first, END], rows[second, FIRST])),
            (part.SENTENCE, bounds[pairs[i, pair.SENTENCE], 0], bounds[pairs[i, pair.SENTENCE], 1]),
            (part.TITLE, rows[target, END], rows[target, END]),  # until a title is found
        ):
            _span(edges, which, start, end)
        direction = CONTAINS if rows[second, PARENT] == first else SUBJECT_FIRST if subject == first else OBJECT_FIRST
        edges[-3], edges[-2], edges[-1] = symbols[rows[subject, LABEL]], symbols[rows[target, LABEL]], direction


@step
def _stretch(positions: Array, edges: Array, i: int, program: Array, template: int, at: int) -> tuple[int, int]:
    layer = program[template, at]
    beyond = layer != ENTITIES  # the other layers have a unit that marks each end of the sentence
    start = positions[layer, edges[i, program[template, at + 1]]] + program[template, at + 2]
    end = positions[layer, edges[i, program[template, at + 3]]] + program[template, at + 4]
    start = max(start, positions[layer, edges[i, 2 * part.SENTENCE]] - beyond)
    end = min(end, positions[layer, edges[i, 2 * part.SENTENCE + 1]] + beyond, start + _LONGEST_QUOTE)
    return start, end


@kernel
def stretch(positions: Array, edges: Array, i: int, program: Array, template: int, quote: int) -> tuple[int, int]:
    """The (start, end) in its layer of one quote of one template, for pair `i`."""
    return _stretch(positions, edges, i, program, template, 3 + 5 * quote)


@kernel
def _read(
    program: Array,
    directed: bool,
    units: Array,
    positions: Array,
    edges: Array,
    keys: Array,
    values: Array,
    origins: Array,
    bounds: Array,
) -> None:
    count = uint64(0)
    for i in range(len(edges)):
        setting = int64(1)
        for edge in range(2 * PARTS, 2 * PARTS + 3 * directed):
            setting = mix(setting, int64(edges[i, edge]))
        for template in range(len(program)):
            key, reading = mix(setting, program[template, 0]), program[template, 1]
            layer = start = end = int64(0)
            for quote in range(program[template, 2] - 1, -1, -1):
                layer = program[template, 3 + 5 * quote]
                start, end = _stretch(positions, edges, i, program, template, 3 + 5 * quote)
                if quote or not reading:
                    for at in range(start, end):
                        key = mix(key, int64(units[layer, uint64(at)]))
                    key = mix(key, int64(-1))
            length = end - start
            if reading == LENGTH:
                key = mix(key, length if length < 6 else min(5 + length // 4, 13))
            for first in range(start, end - reading + 1 if reading > 0 else start + 1):
                gram = key
                for at in range(first, first + reading):
                    gram = mix(gram, int64(units[layer, uint64(at)]))
                keys[count], values[count] = gram, length if reading == NUMBER else 1
                origins[count, 0], origins[count, 1] = template, first
                count += uint64(1)
        bounds[i + 1] = count
