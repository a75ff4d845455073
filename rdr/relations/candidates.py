"""The candidate filter: the pairs of a sentence whose types can be related, and that are near enough."""

from collections.abc import Sequence

import numpy as np

from rdr.compiled.kernel import Array, kernel
from rdr.entities.mentions import END, FIRST, LABEL, PARENT
from rdr.relations.layers import Scene

# Pairs grow with the square of a sentence's entities; these bounds make it linear, and lose almost no relation.
MOST_TOKENS_APART = 100
MOST_ENTITIES_APART = 24

SUBJECT, OBJECT, KIND, SENTENCE = range(4)


def candidates(scene: Scene, kinds: Sequence[tuple[str, str]]) -> Array:
    """int32, [pair, (subject, object, index in `kinds`, sentence)], in text order."""
    sheet, mentions, layers = scene
    kind_of = np.full((len(mentions.labels),) * 2, -1, np.int32)
    for kind, (subject, target) in enumerate(kinds):
        if subject in mentions.labels and target in mentions.labels:
            kind_of[mentions.labels.index(subject), mentions.labels.index(target)] = kind
    pairs = np.empty((2 * MOST_ENTITIES_APART * len(mentions.rows), 4), np.int32)
    return pairs[: _pair_up(mentions.rows, sheet.sentence_of(mentions.rows[:, FIRST]), layers.glosses, kind_of, pairs)]


@kernel
def _pair_up(rows: Array, sentences: Array, glosses: Array, kind_of: Array, pairs: Array) -> int:
    count = 0
    for one in range(len(rows)):
        for other in range(one + 1, min(one + 1 + MOST_ENTITIES_APART, len(rows))):
            if sentences[other] != sentences[one] or rows[other, FIRST] - rows[one, END] > MOST_TOKENS_APART:
                break
            # A place inside a name speaks of that name alone.
            if rows[one, PARENT] >= 0 or (rows[other, PARENT] >= 0 and rows[other, PARENT] != one):
                continue
            if glosses[one] or glosses[other]:
                continue
            for subject, target in ((one, other), (other, one)):
                kind = kind_of[rows[subject, LABEL], rows[target, LABEL]]
                if kind >= 0:
                    pairs[count, SUBJECT], pairs[count, OBJECT] = subject, target
                    pairs[count, KIND], pairs[count, SENTENCE] = kind, sentences[one]
                    count += 1
    return count
