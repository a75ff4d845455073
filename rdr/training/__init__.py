"""Training: each stage that the corpus has labels for is learned, and the rest come from the base model."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from rdr.bundle import Model
from rdr.document import Document
from rdr.errors import InputError
from rdr.hedges.learning import learn_cues
from rdr.pipeline import Pipeline, load
from rdr.relations.linker import Linker
from rdr.relations.templates import PRESETS
from rdr.text.lexicon import Lexicon
from rdr.training.entities import fit_entities
from rdr.training.lexicon import own_lexicon
from rdr.training.relations import fit_relations, kinds_of
from rdr.training.settings import Report, Settings, silent
from rdr.training.tuning import tuned


def train(
    documents: Iterable[Document],
    *,
    base: Pipeline | Path | str | None = None,
    from_scratch: bool = False,
    features: str = "default",
    tune: bool = False,
    quick: bool = False,
    seed: int = 0,
    report: Report = silent,
) -> Pipeline:
    """Learn from labelled documents, building on `base` (the default model) unless `from_scratch`.

    `features` names the preset of pair features, and `quick` swaps CRFsuite and LIBSVM for rougher, faster solvers;
    both apply to what is learned from nothing. `tune` chooses the penalties by cross-validation.
    """
    if from_scratch and base is not None:
        raise InputError("a model cannot be both built on a base and trained from scratch. Choose one")
    if features not in PRESETS:
        raise InputError(f"there is no feature preset '{features}'. Choose from: {', '.join(PRESETS)}")
    if features != "default" and not from_scratch:
        raise InputError(f"a base model keeps its own features. Train from scratch to use the '{features}' ones")
    gold = [document for document in documents if document.reviewed is not False]
    has_entities = any(document.entities for document in gold)
    if not has_entities and (from_scratch or not any(s.hedged for d in gold for s in d.sentences or ())):
        raise InputError(
            "the corpus marks no entities, so there is nothing to learn. Tag some names, or check its format"
            if gold
            else "the corpus is empty. Give it some tagged sentences"
        )
    start = None if from_scratch else (base if isinstance(base, Pipeline) else load(base)).model
    lexicon = start.lexicon if start else own_lexicon(gold)
    settings = Settings(preset=features, quick=quick, seed=seed)
    if tune and has_entities:
        settings = tuned([d for d in gold if d.entities is not None], lexicon, start, settings, report)
    return Pipeline(fit(gold, lexicon, start, settings, report))


def fit(
    documents: Sequence[Document], lexicon: Lexicon, base: Model | None, settings: Settings, report: Report
) -> Model:
    tagged = [document for document in documents if document.entities is not None]
    if base and not any(document.entities for document in tagged):
        report("The corpus marks no entities: those come from the base model")
        entities = base.entities
    else:
        entities = fit_entities(tagged, lexicon, base.entities if base else None, settings, report)

    relations = _fitting(base.relations, entities.labels, report) if base and base.relations else None
    judged = [document for document in tagged if document.relations is not None]
    if kinds_of(judged):
        relations = fit_relations(judged, lexicon, relations, settings, report)
    elif relations:
        report("The corpus marks no relations: those come from the base model")
    elif judged:
        raise InputError(
            "every pair in the corpus is no-relation, so there is nothing to tell apart. "
            "Mark some relations, or leave relations out to train entities alone"
        )
    else:
        report("The corpus marks no relations: the model finds only entities")

    inherited = base.cues if base else None
    if cues := learn_cues(documents, lexicon, inherited):
        report(f"Learned hedge cues: the list holds {len(cues.entries)}")
    elif inherited:
        report("The corpus marks no hedged sentences: the cues come from the base model")
    model = replace(
        base or Model(lexicon, entities, None), entities=entities, relations=relations, cues=cues or inherited
    )
    return model.having_seen(document.text for document in tagged)


def _fitting(relations: Linker, labels: tuple[str, ...], report: Report) -> Linker | None:
    """What is left of a base model's relation stage for these entity labels."""
    kept = tuple(classifier for classifier in relations.classifiers if set(classifier.kind) <= set(labels))
    for kind in relations.kinds:
        if not set(kind) <= set(labels):
            report(f"The base model's {'–'.join(kind)} relations are left out. To keep them, rename with --label-map")
    return replace(relations, classifiers=kept) if kept else None
