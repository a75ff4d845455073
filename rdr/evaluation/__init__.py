"""Score predictions against gold documents: `evaluate` runs a pipeline, `score` takes predictions made elsewhere."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rdr.document import Document
from rdr.errors import InputError
from rdr.evaluation.claims import DETAILS, MAIN_ENTITIES, NESTED, Row
from rdr.evaluation.diagnostics import Bin, Novelty, calibration, candidate_recall, names, novelty
from rdr.evaluation.mistakes import Confusion, Mistake, compare
from rdr.evaluation.scores import Score, Share, count, mean_score

if TYPE_CHECKING:
    from rdr.pipeline import Pipeline

__all__ = ["Evaluation", "Mistake", "Score", "evaluate", "score"]


class Evaluation(Struct, frozen=True, kw_only=True):
    """Only what the gold documents label is scored, so any of the maps may be empty."""

    documents: int
    trained_on: int | None = None
    """How many of the documents hold a sentence that the model was trained on."""
    gold_entities: bool = False
    entities: dict[str, Score]
    relations: dict[str, Score]
    overall: dict[str, Score]
    """`entities` pools the outer nr, nt and ns; `all entities` pools every outer label, where there are others;
    `relations` and `relations on gold entities` are means over the labels."""
    details: dict[str, Score]
    """Places outside the name, titles, former and hedged relations, hedged sentences."""
    relations_on_gold_entities: dict[str, Score] = {}
    candidate_filter: Share | None = None
    names: Novelty | None = None
    names_by_label: dict[str, Novelty] = {}
    calibration: list[Bin]
    confusion: dict[str, Confusion]
    mistakes: list[Mistake]

    @property
    def pooled(self) -> Score:
        """One score for all the outer entities, whatever their labels."""
        return self.overall.get("all entities") or self.overall["entities"]

    def to_dict(self) -> dict[str, Any]:
        """What `rdr evaluate --json` prints: everything but the mistakes."""
        return {name: msgspec.to_builtins(getattr(self, name)) for name in self.__struct_fields__ if name != "mistakes"}

    def __repr__(self) -> str:
        figures = "".join(f", {name} F1 {row.f1:.3f}" for name, row in self.overall.items())
        return f"<Evaluation of {self.documents} documents{figures}>"


def evaluate(
    pipeline: Pipeline,
    docs: Iterable[Document],
    *,
    gold_entities: bool = False,
    train: Iterable[Document] | None = None,
    seed: int = 0,
) -> Evaluation:
    """Run `pipeline` on the texts of the gold `docs` and score it, end to end and on gold entities.

    With `gold_entities`, only the latter is done. Given the `train` corpus, recall is split by seen and unseen names.
    """
    gold = [replace(doc, id=i) if doc.id is None else doc for i, doc in enumerate(docs, 1) if _is_judged(doc)]
    if not gold:
        raise InputError("the corpus has no labels to score against. Label some with: rdr serve --label FILE")
    related = [doc for doc in gold if doc.relations is not None]
    has_relations = any(doc.relations for doc in related)
    if gold_entities and not has_relations:
        raise InputError("the corpus has no relations, and only they are scored on gold entities")

    def on_gold_entities(docs: list[Document]) -> Evaluation:
        given = (Document(doc.text, entities=doc.entities or ()) for doc in docs)
        return score(docs, pipeline.pipe(given, gold_entities=True), seed=seed)

    if gold_entities:
        result = on_gold_entities(related)
        overall = {"relations": result.overall["relations"]}
        confusion = {"entities": {}, "relations": result.confusion["relations"]}
        result = replace(result, gold_entities=True, entities={}, overall=overall, confusion=confusion)
    else:
        result = score(gold, pipeline.pipe(doc.text for doc in gold), train=train, seed=seed)
    scored = related if gold_entities else gold
    result = replace(result, trained_on=sum(pipeline.model.has_seen(doc.text) for doc in scored))
    if not has_relations:
        return result
    given = result if gold_entities else on_gold_entities(related)
    return replace(
        result,
        relations_on_gold_entities=given.relations,
        overall=result.overall | {"relations on gold entities": given.overall["relations"]},
        candidate_filter=candidate_recall(pipeline, related),
    )


def score(
    gold: Iterable[Document], predicted: Iterable[Document], *, train: Iterable[Document] | None = None, seed: int = 0
) -> Evaluation:
    """Score the `predicted` documents against the `gold` ones, which hold the same texts in the same order."""
    truths, guesses = _aligned(list(gold), list(predicted))
    counts = count(truths, guesses, seed)
    entities = {row.name: table for row, table in counts.items() if row.section == "entities"}
    relations = {row.name: table for row, table in counts.items() if row.section == "relations"}
    overall = {}
    if MAIN_ENTITIES in counts:
        overall["entities"] = mean_score(counts[MAIN_ENTITIES])
    if entities.keys() - {"nr", "nt", "ns", NESTED}:
        outer = [table for label, table in entities.items() if label != NESTED]
        overall["all entities"] = mean_score(sum(outer[1:], outer[0]))
    if relations:
        overall["relations"] = mean_score(*relations.values())
    mistakes, confusion = compare(truths, guesses, counts)
    all_names, by_label = (None, {}) if train is None else novelty(truths, guesses, names(train))
    return Evaluation(
        documents=len(truths),
        entities={label: mean_score(counts[Row("entities", label)]) for label in sorted(entities, key=NESTED.__eq__)},
        relations={label: mean_score(table) for label, table in relations.items()},
        overall=overall,
        details={row.name: mean_score(counts[row]) for row in DETAILS if row in counts},
        names=all_names,
        names_by_label=by_label,
        calibration=calibration(truths, guesses, relations),
        confusion=confusion,
        mistakes=mistakes,
    )


def _is_judged(doc: Document) -> bool:
    has_hedges = any(sentence.hedged is not None for sentence in doc.sentences or ())
    return doc.reviewed is not False and (doc.entities is not None or has_hedges)


def _aligned(gold: Sequence[Document], predicted: Sequence[Document]) -> tuple[list[Document], list[Document]]:
    """The judged documents, and of their predictions only the layers that are judged."""
    if len(gold) != len(predicted):
        raise InputError(f"there are {len(gold)} gold documents but {len(predicted)} predicted; give one for each")
    truths, guesses = [], []
    for number, (truth, guess) in enumerate(zip(gold, predicted, strict=True), 1):
        if truth.text != guess.text:
            raise InputError("the gold and predicted texts differ; give both in the same order", f"document {number}")
        if _is_judged(truth):
            unjudged = {layer: None for layer in ("entities", "relations") if getattr(truth, layer) is None}
            truths.append(truth)
            guesses.append(replace(guess, **unjudged))
    return truths, guesses
