"""Choosing settings by cross-validation on F1, with folds cut by article."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from rdr.bundle import Model
from rdr.document import Document
from rdr.errors import InputError
from rdr.evaluation import score
from rdr.evaluation.scores import Score
from rdr.pipeline import Pipeline
from rdr.text.lexicon import Lexicon
from rdr.training.entities import fit_entities
from rdr.training.relations import fit_relations, kinds_of
from rdr.training.settings import Report, Settings, silent

FOLDS = 3
_PENALTIES = [(c1, c2) for c1 in (0.05, 0.01, 0.25) for c2 in (0.1, 0.01)]
_FACTORS = (1, 1 / 3, 3, 10)  # the default comes first, and wins ties

Fold = tuple[list[Document], list[Document]]


def tuned(
    documents: Sequence[Document], lexicon: Lexicon, base: Model | None, settings: Settings, report: Report
) -> Settings:
    def entity_f1(trial: Settings, train: list[Document], test: list[Document]) -> float:
        model = Model(lexicon, fit_entities(train, lexicon, base.entities if base else None, trial, silent), None)
        return _mean_f1(score(test, list(Pipeline(model).pipe(test))).entities)

    if base:
        grid = {
            f"caution {settings.caution / k:.2g}": replace(settings, caution=settings.caution / k) for k in _FACTORS
        }
    else:
        grid = {
            f"c1 {a}, c2 {b}": replace(settings, crfsuite=replace(settings.crfsuite, c1=a, c2=b)) for a, b in _PENALTIES
        }
    settings = _best("entities", grid, list(_folds(documents, settings.seed)), entity_f1, report)
    if not kinds_of(related := [document for document in documents if document.relations is not None]):
        return settings
    # Relations are scored on gold entities, so any entity stage will do.
    entities = (
        base.entities if base else fit_entities(related[:50], lexicon, None, replace(settings, quick=True), silent)
    )

    def relation_f1(trial: Settings, train: list[Document], test: list[Document]) -> float:
        model = Model(
            lexicon,
            entities,
            fit_relations(train, lexicon, base.relations if base else None, trial, silent, details=False),
        )
        return _mean_f1(score(test, list(Pipeline(model).pipe(test, gold_entities=True))).relations)

    grid = {
        f"C {(settings.correction_cost if base else settings.svm_cost) * k:.2g}": replace(
            settings, svm_cost=settings.svm_cost * k, correction_cost=settings.correction_cost * k
        )
        for k in _FACTORS
    }
    return _best("relations", grid, list(_folds(related, settings.seed)), relation_f1, report)


def _folds(documents: Sequence[Document], seed: int) -> Iterator[Fold]:
    articles = sorted({document.article for document in documents})
    if len(articles) < FOLDS:
        raise InputError(f"tuning needs {FOLDS} articles or more, and the corpus has {len(articles)}. Train without it")
    fold_of = dict(zip(articles, np.random.default_rng(seed).permutation(len(articles)) % FOLDS, strict=True))
    for fold in range(FOLDS):
        yield [d for d in documents if fold_of[d.article] != fold], [d for d in documents if fold_of[d.article] == fold]


def _best(
    stage: str, grid: dict[str, Settings], folds: list[Fold], f1: Callable[..., float], report: Report
) -> Settings:
    def on(trial: Settings, fold: Fold) -> float:
        try:
            return f1(trial, *fold)
        except InputError:  # a part of a small corpus may have nothing to tell apart, whatever the settings
            return 0

    results = {}
    for name, trial in grid.items():
        results[name] = float(np.mean([on(trial, fold) for fold in folds]))
        report(f"Tuning {stage}: {name} gives F1 {100 * results[name]:.1f}")
    best = max(results, key=results.__getitem__)
    report(f"Chose {best} for {stage}")
    return grid[best]


def _mean_f1(rows: dict[str, Score]) -> float:
    return sum(row.f1 * row.gold for row in rows.values()) / max(sum(row.gold for row in rows.values()), 1)
