"""For each sentence of a corpus, a model that has learned the corpus's ways but has never seen that sentence."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from rdr.analysis.trials import Progress, entity_f1, trial
from rdr.document import Document
from rdr.errors import InputError
from rdr.pipeline import Pipeline, load

FOLDS = 5
FEWEST_SENTENCES = 20


class Excerpt(NamedTuple):
    """A sentence, and where it stands in the corpus."""

    document: int
    offset: int
    doc: Document


class Fold(NamedTuple):
    sentences: list[Excerpt]
    model: Pipeline
    is_built_on_default: bool


def out_of_fold(sentences: Sequence[Excerpt], seed: int, progress: Progress) -> Iterator[Fold]:
    """Models build on the default one, unless it was trained on the sentences or does worse than starting afresh."""

    def model(fold: list[Excerpt], base: Pipeline | None) -> Pipeline:
        held_out = {sentence.doc.text for sentence in fold}
        docs = [sentence.doc for sentence in sentences if sentence.doc.text not in held_out]
        try:
            return trial(docs, seed, base)
        except InputError:  # every pair is related, or none is: there is no relation to dispute
            return trial([replace(doc, relations=None) for doc in docs], seed, base)

    named = {sentence.doc.text for sentence in sentences if sentence.doc.entities}
    if len(named) < FEWEST_SENTENCES:
        raise InputError(
            f"an audit needs {FEWEST_SENTENCES} different sentences with entities, but has {len(named)}. Label more"
        )
    progress("Folds", 0, FOLDS)
    default = load()
    seen = {text for text in {sentence.doc.text for sentence in sentences} if default.model.has_seen(text)}
    familiar = [sentence for sentence in sentences if sentence.doc.text in seen]
    # A few sentences that it has seen make a fold of their own. More would leave that fold's model too little.
    may_build = FOLDS * len(familiar) <= len(sentences) and FOLDS * len(named & seen) <= len(named)
    folds = _deal([s for s in sentences if not (may_build and s.doc.text in seen)], named, Random(seed))
    first = [sentence.doc for sentence in folds[0]]
    choices = [(base, model(folds[0], base)) for base in ([default, None] if may_build else [None])]
    base, best = max(choices, key=lambda choice: entity_f1(choice[1], first))
    for done, fold in enumerate(folds):
        progress("Folds", done, FOLDS)
        yield Fold(fold, model(fold, base) if done else best, base is not None)
    if may_build and familiar:
        yield Fold(familiar, model(familiar, None), False)


def _deal(sentences: list[Excerpt], named: set[str], random: Random) -> list[list[Excerpt]]:
    """Copies of a sentence share a fold, and every fold gets its share of those with entities."""
    texts = list(dict.fromkeys(sentence.doc.text for sentence in sentences))
    random.shuffle(texts)
    fold_of = {text: number % FOLDS for number, text in enumerate(sorted(texts, key=named.__contains__))}
    return [[sentence for sentence in sentences if fold_of[sentence.doc.text] == fold] for fold in range(FOLDS)]
