"""How much of a corpus can be got right by memory and a few patterns (after Palmer and Day, 1997)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from rdr.analysis.expressions import KINDS, NUMBER, TIME, expressions
from rdr.analysis.memoriser import Memoriser, labels_by_name
from rdr.analysis.splits import draw, labelled, shuffled_articles
from rdr.document import Document, Entity
from rdr.errors import InputError
from rdr.evaluation import Score, score
from rdr.evaluation.claims import layers, outer_entities
from rdr.text import fold, sentences

ALL = "all names"
TEST_SHARE = 0.2
PATTERN_RECALL = 0.95
"""The share of time and number expressions that the paper takes simple patterns to find."""
CURVE_POINTS = 40
SHORTEST_SHARED = 6
"""In tokens. Shorter sentences, such as a byline's, recur by chance."""

_TOKEN = re.compile(r"[0-9A-Za-zÀ-ɏ]+|\S")

Curve = list[tuple[float, float]]


class Names(Struct, frozen=True):
    """The outer entities of one label, or of all."""

    mentions: int
    names: int
    share: float
    """Of all phrases: names, and time and number expressions."""
    coverage: Curve
    """(Share of the names, most frequent first; share of the mentions that they cover)."""
    test_mentions: int
    transfer: float | None
    """The share of test mentions whose name is labelled in training."""
    transfer_curve: Curve
    """(Training documents; transfer)."""
    memoriser: Score | None


class Ambiguous(Struct, frozen=True):
    name: str
    labels: dict[str, int]


class Profile(Struct, frozen=True, kw_only=True):
    """Counts are of the training and test sets together. Shares run from 0 to 1."""

    verdict: str = ""
    documents: int
    sentences: int
    tokens: int
    types: int
    train_documents: int
    test_documents: int
    entities: dict[str, Names]
    overall: Names
    nested_places: int
    relations: dict[str, int]
    expressions: dict[str, int]
    expression_share: float
    lower_bound: float
    ambiguous: list[Ambiguous]
    test_sentences: int
    shared_sentences: list[str]
    """The test sentences that the training set holds too."""

    def to_dict(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)

    def __repr__(self) -> str:
        return f"<Profile: {self.verdict}>"


def lower_bound(expression_share: float, transfer: float) -> float:
    """The recall within reach of patterns for times and numbers, and of memory for names."""
    return PATTERN_RECALL * expression_share + (1 - expression_share) * transfer


def profile(docs: Iterable[Document], test: Iterable[Document] | None = None, *, seed: int = 0) -> Profile:
    """Profile the training set `docs` with its `test` set, or else with a fifth of its articles drawn as one."""
    train = labelled(docs)
    if test is None:
        test, train = draw(train, [max(1, round(TEST_SHARE * len(train)))], seed)
    else:
        test = labelled(test, "the test set")
    corpus = [*train, *test]
    found = Counter({TIME: 0, NUMBER: 0})
    for doc in corpus:
        found.update(expressions(doc))
        found.update(KINDS[e.label.lower()] for e in outer_entities(doc) if e.label.lower() in KINDS)
    train, test = ([_names_only(doc) for doc in part] for part in (train, test))
    if not all(any(doc.entities for doc in part) for part in (train, test)):
        raise InputError("there are too few names to have some in both training and test. Label more, or give --test")

    names = labels_by_name(chain(train, test))
    phrases = found.total() + sum(labels.total() for labels in names.values())
    overall, entities = _name_figures(names, train, test, phrases, seed)
    tokens = Counter(chain.from_iterable(_TOKEN.findall(fold(doc.text)) for doc in corpus))
    train_sentences, test_sentences = list(_sentences(train)), list(_sentences(test))
    result = Profile(
        documents=len(corpus),
        sentences=len(train_sentences) + len(test_sentences),
        tokens=tokens.total(),
        types=len(tokens),
        train_documents=len(train),
        test_documents=len(test),
        entities=entities,
        overall=overall,
        nested_places=sum(len(layers(doc)[1]) for doc in corpus),
        relations=dict(Counter(relation.label for doc in corpus for relation in doc.relations or ()).most_common()),
        expressions=dict(found),
        expression_share=found.total() / phrases,
        lower_bound=lower_bound(found.total() / phrases, overall.transfer or 0),
        ambiguous=_ambiguous(names),
        test_sentences=len(test_sentences),
        shared_sentences=_shared(train_sentences, test_sentences),
    )
    return replace(result, verdict=_verdict(result))


def _names_only(doc: Document) -> Document:
    return Document(doc.text, doc.id, tuple(e for e in outer_entities(doc) if e.label.lower() not in KINDS))


def _name_figures(
    names: dict[str, Counter[str]], train: list[Document], test: list[Document], phrases: int, seed: int
) -> tuple[Names, dict[str, Names]]:
    """Over all labels, and for each."""
    first_seen: dict[str, int] = {}
    for position, doc in enumerate(chain.from_iterable(shuffled_articles(train, seed)), 1):
        for entity in doc.entities or ():
            first_seen.setdefault(entity.text, position)

    def figures(counts: list[int], tested: list[Entity], remembered: Score | None) -> Names:
        covered = [0, *accumulate(sorted(counts, reverse=True))]
        arrivals = np.sort([first_seen.get(entity.text, len(train) + 1) for entity in tested])
        transfer = [(n, int(arrivals.searchsorted(n, "right")) / len(tested)) for n in _steps(len(train)) if tested]
        return Names(
            mentions=covered[-1],
            names=len(counts),
            share=covered[-1] / phrases,
            coverage=[(n / len(counts), covered[n] / covered[-1]) for n in _steps(len(counts))],
            test_mentions=len(tested),
            transfer=transfer[-1][1] if tested else None,
            transfer_curve=list(transfer),
            memoriser=remembered,
        )

    memoriser = Memoriser(labels_by_name(train))
    scores = score(test, (Document(doc.text, entities=tuple(memoriser.find(doc.text))) for doc in test), seed=seed)
    tested = [entity for doc in test for entity in doc.entities or ()]
    by_label = defaultdict(list)
    for labels in names.values():
        for label, count in labels.items():
            by_label[label].append(count)
    return figures([labels.total() for labels in names.values()], tested, scores.pooled), {
        label: figures(counts, [entity for entity in tested if entity.label == label], scores.entities.get(label))
        for label, counts in sorted(by_label.items(), key=lambda item: -sum(item[1]))
    }


def _steps(size: int) -> list[int]:
    """From 0 to `size`, closest together at the start, where these curves bend."""
    return sorted({round(size * (step / CURVE_POINTS) ** 2) for step in range(CURVE_POINTS + 1)})


def _ambiguous(names: dict[str, Counter[str]]) -> list[Ambiguous]:
    """The names with several labels, those that a memoriser would get wrong most often first."""
    several = [(name, labels) for name, labels in names.items() if len(labels) > 1]
    several.sort(key=lambda item: (max(item[1].values()) - item[1].total(), item[0]))
    return [Ambiguous(name, dict(labels.most_common())) for name, labels in several]


def _sentences(docs: Iterable[Document]) -> Iterator[str]:
    return (doc.text[span.start : span.end] for doc in docs for span in sentences(doc.text))


def _shared(train: Sequence[str], test: Sequence[str]) -> list[str]:
    def plain(sentence: str) -> str:
        return "".join(fold(sentence).split())

    known = set(map(plain, train))
    return [s for s in test if plain(s) in known and len(_TOKEN.findall(fold(s))) >= SHORTEST_SHARED]


def _verdict(result: Profile) -> str:
    overall = result.overall
    assert overall.memoriser
    words = (
        f"{overall.transfer:.1%} of the test mentions are names seen in training. With patterns for times and numbers, "
        f"that puts a recall of {result.lower_bound:.1%} within reach of memory alone. A memoriser of names scores "
        f"precision {overall.memoriser.precision:.1%}, recall {overall.memoriser.recall:.1%} and "
        f"F1 {overall.memoriser.f1:.1%}: judge a model by what it adds to that."
    )
    transfers = {label: row.transfer for label, row in result.entities.items() if row.transfer is not None}
    if len(transfers) > 1:
        hardest = min(transfers, key=transfers.__getitem__)
        words += f" Memory helps least with {hardest} ({transfers[hardest]:.1%} seen)."
    if shared := len(result.shared_sentences):
        words += f" Training also holds {shared:,} of the {result.test_sentences:,} test sentences"
        words += ", which inflates any score." if shared >= result.test_sentences / 100 else "."
    return words
