"""The pair features, as tables of named templates. Every feature is also joined with the pair's types and direction."""

from typing import NamedTuple

from rdr.relations.layers import CHARACTERS, CLUSTERS, CORE, ENTITIES, FRAME, MASKED, OUTLINE, POS, PREDICATES, WORDS

# The stretches of a sentence that a template can start from. Stored templates name them by number.
FIRST, SECOND, SUBJECT, OBJECT, BETWEEN, SENTENCE, FIRST_CLAUSE, SECOND_CLAUSE, OBJECT_CLAUSE, TITLE = range(
    PARTS := 10
)

# How a template reads its first quote; a positive number means each run of that many units.
WHOLE, LENGTH, NUMBER = 0, -1, -2


class Quote(NamedTuple):
    """A stretch of one layer. Each end is an edge (2 × part for its start, + 1 for its end) moved by some units."""

    layer: int
    start: int
    start_shift: int
    end: int
    end_shift: int


class PairTemplate(NamedTuple):
    name: str
    quotes: tuple[Quote, ...]
    reading: int = WHOLE


def inside(part: int, layer: int) -> Quote:
    return Quote(layer, 2 * part, 0, 2 * part + 1, 0)


def before(part: int, layer: int, size: int, skip: int = 0) -> Quote:
    return Quote(layer, 2 * part, -size - skip, 2 * part, -skip)


def after(part: int, layer: int, size: int, skip: int = 0) -> Quote:
    return Quote(layer, 2 * part + 1, skip, 2 * part + 1, size + skip)


def tail(part: int, size: int) -> Quote:
    return Quote(CHARACTERS, 2 * part + 1, -size, 2 * part + 1, 0)


def leading(outer: int, part: int, layer: int) -> Quote:
    """From the start of `outer` to the start of `part`."""
    return Quote(layer, 2 * outer, 0, 2 * part, 0)


def trailing(part: int, outer: int, layer: int) -> Quote:
    """From the end of `part` to the end of `outer`."""
    return Quote(layer, 2 * part + 1, 0, 2 * outer + 1, 0)


def _of(name: str, *quotes: Quote, reading: int = WHOLE) -> PairTemplate:
    return PairTemplate(name, quotes, reading)


_ROLES = (("subject", SUBJECT), ("object", OBJECT))

CLASSIC = (
    _of("types and order"),
    _of("distance", inside(BETWEEN, CHARACTERS), reading=NUMBER),
    *(
        _of(f"{unit} {skip + 1} {side.__name__} the {role}", side(part, layer, 1, skip))
        for unit, layer in (("character", CHARACTERS), ("POS", POS))
        for role, part in _ROLES
        for side, skip in ((before, 1), (before, 0), (after, 0), (after, 1))
    ),
)

_OUTLINE, _FRAME, _ENTITIES = (inside(BETWEEN, layer) for layer in (OUTLINE, FRAME, ENTITIES))

DEFAULT = (
    *CLASSIC,
    _of("words apart", inside(BETWEEN, WORDS), reading=LENGTH),
    _of("words apart, with the entities between", inside(BETWEEN, WORDS), _ENTITIES, reading=LENGTH),
    _of("all the words between", inside(BETWEEN, WORDS)),
    _of("outline between", _OUTLINE),
    _of("entities and marks between", _FRAME),
    _of("entities between", _ENTITIES),
    _of("word between", inside(BETWEEN, WORDS), reading=1),
    _of("two characters between", inside(BETWEEN, MASKED), reading=2),
    _of("outline of three between", inside(BETWEEN, OUTLINE), reading=3),
    _of("word later in the clause", trailing(SECOND, SECOND_CLAUSE, WORDS), reading=1),
    _of("word leading up to the second", leading(SECOND_CLAUSE, SECOND, WORDS), reading=1),
    _of("entities before the pair", leading(SENTENCE, FIRST, ENTITIES)),
    *(
        _of(f"{unit} {side.__name__} the {role}", side(part, layer, size))
        for unit, layer, size in (
            ("word", WORDS, 1),
            ("two words", WORDS, 2),
            ("cluster", CLUSTERS, 1),
            ("outline", OUTLINE, 3),
        )
        for role, part in _ROLES
        for side in (before, after)
    ),
    *(
        _of(f"{unit} {side.__name__} the {role}, with the {shape} between", side(part, layer, size), quote)
        for unit, layer, size, shape, quote in (
            ("word", WORDS, 1, "entities", _ENTITIES),
            ("outline", OUTLINE, 2, "marks", _FRAME),
        )
        for role, part in _ROLES
        for side in (before, after)
    ),
    _of("outline around the pair", before(FIRST, OUTLINE, 1), _OUTLINE, after(SECOND, OUTLINE, 1)),
    _of("words at both ends of the gap", after(FIRST, WORDS, 1), before(SECOND, WORDS, 1)),
    _of("words around the object", before(OBJECT, WORDS, 1), after(OBJECT, WORDS, 1)),
    _of("characters soon after the object", after(OBJECT, MASKED, 8), reading=2),
    _of("end of the object", tail(OBJECT, 2)),
    _of("end of the subject", tail(SUBJECT, 2)),
    _of("end of the object, and what follows", tail(OBJECT, 1), after(OBJECT, CHARACTERS, 2)),
    _of("characters soon after the object, with its end", after(OBJECT, MASKED, 6), tail(OBJECT, 1), reading=2),
    _of("the object", inside(OBJECT, CHARACTERS)),
)

PRESETS = {"classic": CLASSIC, "default": DEFAULT}

FLAGS = (
    _of("outline between", _OUTLINE),
    _of("words between, less the lists", inside(BETWEEN, CORE)),
    *(
        _of(f"{size} characters {where}", quote, reading=size)
        for where, quote in (
            ("between", inside(BETWEEN, MASKED)),
            ("in the object's clause", inside(OBJECT_CLAUSE, MASKED)),
            ("before the pair", before(FIRST, MASKED, 8)),
            ("after the pair", after(SECOND, MASKED, 14)),
        )
        for size in (1, 2)
    ),
    *(
        _of(f"{size} {units} {side.__name__} the {role}", side(part, layer, size))
        for units, layer in (("characters", MASKED), ("plain words", CORE), ("predicates", PREDICATES))
        for role, part in (*_ROLES, ("title", TITLE))
        for side in (before, after)
        for size in (1, 2)
    ),
    _of("character between the object and its title", Quote(MASKED, 2 * OBJECT + 1, 0, 2 * TITLE, 0), reading=1),
    _of("word shortly before the object", before(OBJECT, WORDS, 3), reading=1),
    _of("word shortly after the pair", after(SECOND, CORE, 4), reading=1),
    _of("word in the sentence", inside(SENTENCE, WORDS), reading=1),
    _of("predicate between, with the entities", inside(BETWEEN, PREDICATES), _ENTITIES, reading=1),
    _of("predicate before the object", before(OBJECT, PREDICATES, 4), reading=1),
    _of("predicate after the pair", after(SECOND, PREDICATES, 4), after(SECOND, ENTITIES, 1), reading=1),
    _of("predicates around the object", before(OBJECT, PREDICATES, 1), after(OBJECT, PREDICATES, 1)),
)
"""What decides `former` and `hedged`. These alone are not joined with the pair's direction: examples are few."""
