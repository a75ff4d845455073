"""A sentence told several ways, from its characters to its bare outline, for the pair features to quote.

CHARACTERS  澜 溪 科 技 ( L X ) 前 董 事 长 岑 远 舟 昨 天 辞 职 。
MASKED      <nt>               前 董 事 长 <nr>     昨 天 辞 职 。
WORDS       <nt>               前 <post>   <nr>     昨天  辞职  。
OUTLINE     <nt>               …  <post>   <nr>     …     <v>   。
FRAME       <nt>                           <nr>                 。
    ENTITIES    <nt>                           <nr>
    CORE                           前                   昨天  辞职  。
    PREDICATES                     前                   昨天  辞职  。

`CORE` leaves out names, titles and what joins lists of them, so every member of a list has the same neighbours.
`PREDICATES` keeps of those only the verbs, the words that place them in time, and the pauses.
"""

from collections.abc import Container
from functools import cache
from typing import NamedTuple

import numpy as np

from rdr.compiled.kernel import Array, int64, kernel, step
from rdr.compiled.table import symbol
from rdr.entities.mentions import END, FIRST, LABEL, PARENT, Mentions
from rdr.text import sheet as col
from rdr.text.lexicon import Lexicon
from rdr.text.sheet import MARGIN, Sheet

# Stored templates name layers by number: add new ones at the end.
CHARACTERS, POS, MASKED, WORDS, CLUSTERS, OUTLINE, FRAME, ENTITIES, CORE, PREDICATES = range(LAYERS := 10)

OTHER, VERB, POSTS = 1, 2, 0x300000
_OPEN, _CLOSE = map(ord, "()")
_LINKS = tuple(map(ord, "的和与及兼在是为"))  # the small words that shape a sentence
_PAUSES = tuple(map(ord, ",;:。!?"))
_JOINS = tuple(map(ord, "和与及兼"))
_TENSES = tuple(map(ord, "任原曾现"))  # which jieba tags as nouns and surnames
_LONGEST_GLOSS = 40


class Layers(NamedTuple):
    units: Array
    """int32, [layer, position]."""
    positions: Array
    """[layer, token]: the position of the first unit that starts at the token or after it."""
    clauses: Array
    """[token, (start, end)] of the stretch between pauses that it is in."""
    glosses: Array
    """Per mention: whether it only spells another way the name before its brackets."""
    symbols: Array
    """The unit that stands for each entity label, or 0."""

    @classmethod
    def of(cls, sheet: Sheet, mentions: Mentions, lexicon: Lexicon, known: Container[str]) -> "Layers":
        size = sheet.columns.shape[1]
        layers = cls(
            np.empty((LAYERS, size), np.int32),
            np.empty((LAYERS, size), np.int32),
            np.empty((size, 2), np.int32),
            np.zeros(len(mentions.rows), np.bool_),
            np.array([symbol(label) * (label in known) for label in mentions.labels], np.int32),
        )
        _retell(
            *sheet,
            mentions.rows,
            lexicon.pos_tags.index("v"),
            _predicates(lexicon.pos_tags),
            np.zeros((2, LAYERS), np.int32),
            *layers,
        )
        return layers


class Scene(NamedTuple):
    """A batch's sentences with their entities in place."""

    sheet: Sheet
    mentions: Mentions
    layers: Layers

    @classmethod
    def of(cls, sheet: Sheet, mentions: Mentions, lexicon: Lexicon, known: Container[str]) -> "Scene":
        """Entities whose labels are not `known` stay plain words: masking a user's job titles would hide the posts."""
        return cls(sheet, mentions, Layers.of(sheet, mentions, lexicon, known))


@cache
def _predicates(pos_tags: tuple[str, ...]) -> Array:
    return np.isin(pos_tags, ("v", "vn", "d", "t", "f", "p"))


@step
def _gloss_end(columns: Array, rows: Array, mention: int, glosses: Array) -> int:
    """Where the mention ends, taking in brackets right after it that hold no entity of another type."""
    end = int64(rows[mention, END])
    if columns[col.CHARACTER, end] != _OPEN:
        return end
    close, inner = end, mention + 1
    while columns[col.CHARACTER, close] != _CLOSE:
        close += 1
        if columns[col.CHARACTER, close] == 0 or close - end > _LONGEST_GLOSS:
            return end
    while inner < len(rows) and rows[inner, FIRST] < close:
        if rows[inner, END] > close or (rows[inner, PARENT] < 0 and rows[inner, LABEL] != rows[mention, LABEL]):
            return end
        inner += 1
    for other in range(mention + 1, inner):
        glosses[other] = rows[other, FIRST] > end
    return close + 1


@kernel
def _retell(
    columns: Array,
    bounds: Array,
    rows: Array,
    verb: int,
    predicates: Array,
    work: Array,
    units: Array,
    positions: Array,
    clauses: Array,
    glosses: Array,
    symbols: Array,
) -> None:
    count, unit = work[0], work[1]  # per layer: the units so far, and this token's (-1: it starts none)
    mention, covered, clause = int64(0), int64(0), 0
    for sentence in range(len(bounds)):
        if mention + 1 >= len(rows):
            break
        if rows[mention + 1, FIRST] >= bounds[sentence, 1]:  # no pair here
            mention += rows[mention, FIRST] < bounds[sentence, 1]
            continue
        for token in range(bounds[sentence, 0] - 1, bounds[sentence, 1] + MARGIN - 1):
            character, post = columns[col.CHARACTER, token], columns[col.POST, token]
            entity = mention < len(rows) and rows[mention, FIRST] == token and token >= covered
            entity = entity and symbols[rows[mention, LABEL]] != 0
            mark = not 0 < abs(columns[col.SHAPE, token]) <= col.INITIAL
            opens = columns[col.PART, token] & 3 < 2 or token == covered
            for layer in range(LAYERS):
                unit[layer] = symbols[rows[mention, LABEL]] if entity else -1
            unit[CHARACTERS], unit[POS] = (
                character,
                columns[col.POS, token] + (character > 0) if opens or entity else -1,
            )
            if entity:
                covered = _gloss_end(columns, rows, mention, glosses)
            elif token >= covered:
                unit[MASKED] = character
                if mark:
                    unit[WORDS] = unit[CLUSTERS] = unit[OUTLINE] = unit[FRAME] = character
                    if character == 0 or character in _PAUSES:
                        unit[CORE] = unit[PREDICATES] = character
                elif post:
                    if post & 3 < 2 or token == covered:
                        unit[WORDS] = unit[CLUSTERS] = unit[OUTLINE] = POSTS + (post >> 2)
                elif opens or columns[col.POST, token - 1]:
                    word = columns[col.WORD, token]
                    unit[WORDS], unit[CLUSTERS] = word - (word < 0), columns[col.WORD_CLUSTER, token] + 0x310000
                    if word not in _JOINS:
                        unit[CORE] = unit[WORDS]
                    if predicates[columns[col.POS, token]] or word in _TENSES:
                        unit[PREDICATES] = unit[WORDS]
                    outline = word if word in _LINKS else VERB if columns[col.POS, token] == verb else OTHER
                    if outline != units[OUTLINE, count[OUTLINE] - 1]:
                        unit[OUTLINE] = outline
            while mention < len(rows) and rows[mention, FIRST] <= token:
                mention += 1
            for layer in range(LAYERS):
                positions[layer, token], units[layer, count[layer]] = count[layer], unit[layer]
                count[layer] += unit[layer] != -1
            if mark and (character == 0 or (token >= covered and character in _PAUSES)):
                for inside in range(clause if token >= bounds[sentence, 0] else token, token):
                    clauses[inside, 0], clauses[inside, 1] = clause, token
                clause = token + 1
