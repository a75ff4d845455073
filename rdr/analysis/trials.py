"""The many small models that an audit trains."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import cache

from rdr.document import Document
from rdr.pipeline import Pipeline, load
from rdr.text.lexicon import POST, Lexicon
from rdr.training import fit
from rdr.training.settings import Settings, silent

Progress = Callable[[str, int, int], None]
"""Told what is being done, how many of its steps are finished, and how many there are."""


def quiet(_task: str, _done: int, _total: int) -> None:
    """A `Progress` that tells no one."""


def trial(docs: Sequence[Document], seed: int, base: Pipeline | None = None) -> Pipeline:
    """From nothing by default, since the shipped model may have been trained on the very labels that it would judge."""
    words, start = (base.model.lexicon, base.model) if base else (lexicon(), None)
    return Pipeline(fit(docs, words, start, Settings(quick=True, seed=seed), silent))


@cache
def lexicon() -> Lexicon:
    """The default model's dictionary and word clusters, without its job titles, which were learned from labels."""
    shipped = load().model.lexicon
    facts = shipped.facts.copy()
    facts[:, POST] = 0
    return dataclasses.replace(shipped, facts=facts)
