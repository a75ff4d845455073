"""The many small models that an audit trains."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import cache

from rdr.document import Document
from rdr.evaluation.claims import entity_key, outer_entities
from rdr.pipeline import Pipeline, load
from rdr.text.lexicon import POST, Lexicon
from rdr.training import fit
from rdr.training.settings import Settings, silent

Progress = Callable[[str, int, int], None]
"""Told what is being done, how many of its steps are finished, and how many there are."""


def quiet(_task: str, _done: int, _total: int) -> None:
    """A `Progress` that tells no one."""


def trial(docs: Sequence[Document], seed: int, base: Pipeline | None = None) -> Pipeline:
    words, start = (base.model.lexicon, base.model) if base else (lexicon(), None)
    return Pipeline(fit(docs, words, start, Settings(quick=True, seed=seed), silent))


def entity_f1(model: Pipeline, docs: Sequence[Document]) -> float:
    """Over the outer entities of the labels that `docs` use: `Evaluation.pooled`, without the cost of intervals."""
    gold = [outer_entities(doc) for doc in docs]
    labels = {entity.label for entities in gold for entity in entities}
    correct = total = 0
    for entities, guess in zip(gold, model.pipe(doc.text for doc in docs), strict=True):
        got = {entity_key(entity) for entity in outer_entities(guess) if entity.label in labels}
        correct += len(got.intersection(map(entity_key, entities)))
        total += len(entities) + len(got)
    return 2 * correct / max(total, 1)


@cache
def lexicon() -> Lexicon:
    """The default model's dictionary and word clusters, without its job titles, which were learned from labels."""
    shipped = load().model.lexicon
    facts = shipped.facts.copy()
    facts[:, POST] = 0
    return dataclasses.replace(shipped, facts=facts)
