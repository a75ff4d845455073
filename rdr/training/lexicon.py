"""The lexicon of a model trained from scratch: what jieba's dictionary and the corpus itself can teach."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from rdr.document import Document
from rdr.text.folding import fold
from rdr.text.lexicon import GRAM_CLUSTER, POST, Lexicon, jieba_words

_LEAST = 3  # rarer titles would make training trust the list more than new text deserves
_MIXED = 1


def own_lexicon(documents: Iterable[Document]) -> Lexicon:
    return Lexicon.build({POST: known_posts(documents), GRAM_CLUSTER: _character_classes()})


def _character_classes() -> dict[str, int]:
    """Characters grouped by their share of uses, in jieba's words, as a surname, given name, foreign name or place."""
    uses: defaultdict[str, list[int]] = defaultdict(lambda: [0] * 5)
    for word, (_, tag) in jieba_words().items():
        chinese_name = tag in ("nr", "nrfg") and len(word) < 4
        other = 2 if tag in ("nr", "nrt") else 3 if tag == "ns" else 4
        for at, character in enumerate(word if len(word) > 1 else ""):
            uses[character][min(at, 1) if chinese_name else other] += 1
    counts = np.array(list(uses.values()))
    levels = np.digitize(counts[:, :4] / (counts.sum(1, keepdims=True) + 3), [0.05, 0.2, 0.45])
    return dict(zip(uses, (1 + levels @ 4 ** np.arange(4)).tolist(), strict=True))


def known_posts(documents: Iterable[Document]) -> dict[str, int]:
    """Each common title with a number for its kind: the relation that it nearly always stands for, or "mixed"."""
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for relation in (relation for document in documents for relation in document.relations or ()):
        if isinstance(relation.title, str) and len(relation.title) > 1 and not set(relation.title) & set("、兼"):
            uses[fold(relation.title)][relation.label] += 1
    labels = sorted({label for counts in uses.values() for label in counts})
    posts = {}
    for title, counts in uses.items():
        [(label, count)] = counts.most_common(1)
        if counts.total() >= _LEAST:
            posts[title] = _MIXED + 1 + labels.index(label) if count > 0.75 * counts.total() else _MIXED
    return posts
