"""The job titles that a corpus teaches the lexicon."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from rdr.document import Document
from rdr.text.folding import fold

_LEAST = 3  # rarer titles would make training trust the list more than new text deserves
_MIXED = 1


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
