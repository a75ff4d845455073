"""Fitting the relation stage: a classifier for each kind of pair, the titles and the flags."""

import zlib
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from msgspec import UNSET

from rdr.compiled.kernel import Array
from rdr.compiled.table import symbol
from rdr.document import NO_RELATION, Document, Relation
from rdr.entities.mentions import Labelled
from rdr.errors import InputError
from rdr.learners.descent import correct
from rdr.learners.libsvm import fit_svm
from rdr.learners.linear import Linear
from rdr.relations import candidates as pair
from rdr.relations import titles
from rdr.relations.classifier import Classifier
from rdr.relations.features import CONTAINS, PairFeatures, edges_of
from rdr.relations.layers import Scene
from rdr.relations.linker import FLAG_NAMES, Flags, Linker
from rdr.relations.scaling import Scaling
from rdr.relations.templates import FLAGS, OBJECT, PRESETS, SUBJECT, TITLE
from rdr.relations.titles import Titles
from rdr.text.lexicon import Lexicon
from rdr.training.settings import Report, Settings

Kind = tuple[str, str]


@dataclass(frozen=True)
class Examples:
    """Candidate pairs with their gold relations."""

    text: str
    scene: Scene
    edges: Array
    kinds: list[Kind]
    gold: list[Relation | None]
    articles: Array

    @classmethod
    def of(
        cls, documents: Sequence[Document], lexicon: Lexicon, kinds: list[Kind], known: Container[str]
    ) -> "Examples":
        batch, sheet, mentions, sources = Labelled.of(documents, lexicon)
        scene = Scene.of(sheet, mentions, lexicon, known)
        pairs = pair.candidates(scene, kinds)
        entities = [(documents[number].entities or ())[index] for number, index in sources]
        related = {(number, r.subject, r.object): r for number, d in enumerate(documents) for r in d.relations or ()}
        gold = [related.get((sources[s][0], entities[s], entities[o])) for s, o in pairs[:, :2].tolist()]
        articles = np.array([zlib.crc32(d.article.encode(errors="replace")) for d in documents])
        owners = [sources[subject][0] for subject in pairs[:, pair.SUBJECT].tolist()]
        named = [kinds[kind] for kind in pairs[:, pair.KIND].tolist()]
        return cls(batch.text, scene, edges_of(scene, pairs), named, gold, articles[owners])

    def where(self, keep: Sequence[bool] | Array) -> "Examples":
        at = np.flatnonzero(keep)
        kinds, gold = [self.kinds[i] for i in at], [self.gold[i] for i in at]
        return replace(self, edges=self.edges[at], kinds=kinds, gold=gold, articles=self.articles[at])

    def related(self) -> "Examples":
        """Those that have a relation, with its title among their edges."""
        related = self.where([relation is not None for relation in self.gold])
        _place_titles(related)
        return related

    @cached_property
    def relations(self) -> list[Relation]:
        return [relation for relation in self.gold if relation]

    @cached_property
    def labels(self) -> list[str]:
        return [relation.label if relation else NO_RELATION for relation in self.gold]


def kinds_of(documents: Sequence[Document]) -> list[Kind]:
    return sorted({(r.subject.label, r.object.label) for document in documents for r in document.relations or ()})


def fit_relations(
    documents: Sequence[Document],
    lexicon: Lexicon,
    base: Linker | None,
    settings: Settings,
    report: Report,
    details: bool = True,
) -> Linker:
    """`details` are the titles and flags."""
    kinds = kinds_of(documents)
    marked = {entity.label for document in documents for entity in document.entities or ()}
    known = tuple(sorted(set(base.entity_labels).union(*kinds) if base else marked))
    examples = Examples.of(documents, lexicon, kinds, known)
    if lost := sum(len(document.relations or ()) for document in documents) - len(examples.relations):
        report(
            f"{lost:,} relations teach nothing: their pair has another relation too, or is no candidate "
            "(too far apart, across sentences, or in a name's brackets)"
        )
    classifiers = {classifier.kind: classifier for classifier in base.classifiers} if base else {}
    for kind in sorted(classifiers.keys() - kinds):
        report(f"The corpus relates no {'–'.join(kind)} pair: those come from the base model")
    for kind in kinds:
        own = examples.where([other == kind for other in examples.kinds])
        if own.relations:
            classifiers[kind] = fit_classifier(own, kind, classifiers.get(kind), settings, report)
    if not details:
        return Linker(tuple(classifiers.values()), None, None, known)
    related = examples.related()
    return Linker(
        tuple(classifiers.values()),
        _fit_titles(related, base.titles if base else None, settings, report),
        fit_flags(related, base.flags if base else None, settings, report),
        known,
    )


def fit_classifier(
    examples: Examples, kind: Kind, base: Classifier | None, settings: Settings, report: Report
) -> Classifier:
    layers, marked = examples.scene.layers, sorted({relation.label for relation in examples.relations})
    report(f"Learning {', '.join(marked)} from {len(examples.gold):,} {'–'.join(kind)} pairs")
    # A corpus that shares no label with the base model divides these pairs in its own way.
    if base and set(marked) & set(base.labels):
        labels = tuple(dict.fromkeys([*base.labels, *marked]))
        unmarked = np.array([label not in (NO_RELATION, *marked) for label in base.labels])
        guessed = unmarked[base.probabilities(layers, examples.edges).argmax(1)]
        examples = examples.where(~guessed | np.array([relation is not None for relation in examples.gold]))
        classes = np.array([labels.index(label) for label in examples.labels])
        odds = correct(
            base.odds.widened(len(labels)), base.read(layers, examples.edges)[0], classes, settings.correction_cost
        )
        return replace(base, labels=labels, odds=odds)
    if NO_RELATION not in examples.labels:
        raise InputError(
            f"every {'–'.join(kind)} pair in the corpus is related, so there is nothing to tell apart. "
            "Add sentences in which such a pair has no relation"
        )
    labels, features = (NO_RELATION, *marked), PairFeatures(PRESETS[settings.preset])
    vectors, origins = features.read(layers, examples.edges)
    scaling = Scaling.fit(features.templates, vectors, origins)
    classes = np.array([labels.index(label) for label in examples.labels])
    odds = fit_svm(
        scaling.apply(vectors, origins), classes, examples.articles, settings.svm_cost, exact=not settings.quick
    )
    return Classifier(kind, labels, features, scaling, odds)


def _place_titles(related: Examples) -> None:
    """Put into the edges the tokens of each gold title: of its occurrences, the one nearest to either entity."""
    sheet = related.scene.sheet
    starts, ends = sheet.offsets(titles.windows_of(related.edges))
    object_ends = sheet.offsets(related.edges[:, 2 * OBJECT :])[1].tolist()
    subject_starts = sheet.offsets(related.edges[:, 2 * SUBJECT :])[0].tolist()
    for i, relation in enumerate(related.relations):
        if isinstance(relation.title, str) and relation.title.strip():
            window, size = related.text[starts[i] : ends[i]], len(relation.title)
            found = [starts[i] + at for at in range(len(window)) if window.startswith(relation.title, at)]
            if found:
                best = min(found, key=lambda at: min(abs(at - object_ends[i]), 1 + abs(at + size - subject_starts[i])))
                related.edges[i, 2 * TITLE : 2 * TITLE + 2] = sheet.tokens(np.array([[best, best + size]]))[0]


def _fit_titles(related: Examples, base: Titles | None, settings: Settings, report: Report) -> Titles | None:
    placed = related.edges[:, 2 * TITLE] < related.edges[:, 2 * TITLE + 1]
    kinds = {kind for kind, titled in zip(related.kinds, placed, strict=True) if titled}
    if not kinds:
        if base:
            report("The corpus gives no titles: those come from the base model")
        return base
    untitled = [
        r.title is not UNSET and not r.title and k in kinds
        for r, k in zip(related.relations, related.kinds, strict=True)
    ]
    related = related.where(placed | untitled)
    report(f"Learning titles from {len(related.gold):,} relations")
    windows = titles.windows_of(related.edges)
    sheet = titles.surroundings(
        related.scene, related.edges, np.array(list(map(symbol, related.labels)), np.int32), windows
    )
    spans = related.edges[:, 2 * TITLE : 2 * TITLE + 2] + (sheet.bounds[:, :1] - windows[:, :1])
    spans = np.c_[spans, np.zeros(len(spans), np.int32)][spans[:, 0] < spans[:, 1]]
    crf = settings.crf(sheet, spans, ("title",), base.crf if base else titles.TEMPLATES)
    return Titles(tuple(sorted(kinds.union(base.kinds if base else ()))), crf)


def fit_flags(
    related: Examples, base: Flags | None, settings: Settings, report: Report, names: Sequence[str] = FLAG_NAMES
) -> Flags | None:
    related = related.where(related.edges[:, -1] != CONTAINS)
    features = base.features if base else PairFeatures(FLAGS, directed=False)
    odds: dict[str, Linear] = dict(base.odds) if base else {}
    for name in names:
        judged = related.where([getattr(relation, name) is not None for relation in related.relations])
        classes = np.array([getattr(relation, name) for relation in judged.relations], int)
        if not classes.any() or (classes.all() and name not in odds):
            if name in odds:
                report(f"The corpus marks no relation as {name}: that comes from the base model")
            continue
        report(f"Learning '{name}' from {len(classes):,} relations")
        vectors, _ = features.read(related.scene.layers, judged.edges)
        odds[name] = (
            correct(odds[name], vectors, classes, settings.correction_cost)
            if name in odds
            else fit_svm(vectors, classes, judged.articles, settings.svm_cost, exact=not settings.quick)
        )
    return Flags(features, odds) if odds else None
