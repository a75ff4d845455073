"""Cutting a corpus at random without parting the sentences of an article, which share their names."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from rdr.document import Document
from rdr.errors import InputError

FEWEST_ARTICLES = 20


def labelled(docs: Iterable[Document], name: str = "the corpus") -> list[Document]:
    """The documents with gold entities. One without an id takes its position, from 1, among all of them."""
    gold = [
        replace(doc, id=position) if doc.id is None else doc
        for position, doc in enumerate(docs, 1)
        if doc.entities is not None and doc.reviewed is not False
    ]
    if not any(doc.entities for doc in gold):
        raise InputError(f"{name} has no labelled entities. Label some with: rdr serve --label FILE")
    return gold


def shuffled_articles(docs: Sequence[Document], seed: int) -> list[list[Document]]:
    """Where there are too few articles to draw from, each document stands for one."""
    by_article = defaultdict(list)
    for doc in docs:
        by_article[doc.article].append(doc)
    articles = list(by_article.values()) if len(by_article) >= FEWEST_ARTICLES else [[doc] for doc in docs]
    random.Random(seed).shuffle(articles)
    return articles


def draw(docs: Sequence[Document], sizes: Sequence[int], seed: int) -> list[list[Document]]:
    """Exclusive subsets of at least these sizes, then the rest. Subsets fall short only when the corpus runs out."""
    articles = shuffled_articles(docs, seed)
    subsets: list[list[Document]] = [[] for _ in sizes]
    for subset, size in zip(subsets, sizes, strict=True):
        while articles and len(subset) < size:
            subset += articles.pop()
    return [*subsets, [doc for article in articles for doc in article]]
