"""The entity CRFs' features. Each reads columns of the sheet, at the offsets from its third number to its fourth."""

from rdr.learners.templates import Template
from rdr.text import sheet as col

_CHARACTERS = tuple((col.CHARACTER, offset) for offset in range(3))

OUTER = (
    Template("character", _CHARACTERS[:1], -3, 3),
    Template("two characters", _CHARACTERS[:2], -2, 1),
    Template("three characters", _CHARACTERS, -2, 0),
    Template("shapes", ((col.SHAPE, -1), (col.SHAPE, 0), (col.SHAPE, 1), (col.ENCLOSURE, 0)), -1, 1),
    Template("word", ((col.WORD, 0), (col.PART, 0)), -2, 2),
    Template("POS", ((col.POS, 0), (col.PART, 0)), -2, 2),
    Template("known title", ((col.POST, 0),), -3, 3),
    Template("character cluster", ((col.CHARACTER_CLUSTER, 0),), -2, 2),
    Template("two character clusters", ((col.CHARACTER_CLUSTER, 0), (col.CHARACTER_CLUSTER, 1)), -1, 0),
    Template("word cluster", ((col.WORD_CLUSTER, 0), (col.PART, 0)), -2, 2),
    Template("pair cluster", ((col.PAIR_CLUSTER, 0),), -3, 2),
)

WITHOUT_WORD_CLUSTERS = (
    Template("character in its word", ((col.CHARACTER, 0), (col.PART, 0))),
    Template("character, then a cluster", ((col.CHARACTER, 0), (col.CHARACTER_CLUSTER, 1)), -1, 0),
    Template("cluster, then a character", ((col.CHARACTER_CLUSTER, 0), (col.CHARACTER, 1)), -1, 0),
)
"""Worth their time only for a lexicon that knows no more than jieba's dictionary."""

NESTED = tuple(t for t in OUTER if t.name not in ("shapes", "known title", "two character clusters"))
