"""Where a model that never saw a sentence disagrees with its labels, and the evidence on each side."""

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from math import log, log1p
from typing import NamedTuple

from msgspec.structs import replace

from rdr.analysis.usage import UNLABELLED, Usage
from rdr.document import NO_RELATION, Candidate, Document, Entity
from rdr.entities.mentions import Labelled
from rdr.evaluation.claims import NESTED, Row, entity_key, layers
from rdr.evaluation.mistakes import entity_errors, match_entities
from rdr.pipeline import Pipeline
from rdr.text import sheet as col
from rdr.text.lexicon import LAST, MIDDLE, Lexicon

MISSING_RELATION, NEEDLESS_RELATION = "missing relation", "needless relation"

Pair = tuple[str, str]
Layers = tuple[list[Entity], list[Entity]]


class Dispute(NamedTuple):
    kind: str
    start: int
    end: int
    fix: str
    probability: float
    """What the model gives to the label as it stands: to its worst character, or to the pair."""
    evidence: dict[str, float]


class Case:
    """A sentence, with what a model makes of its text. That holds for any labelling of it, right or wrong."""

    def __init__(self, doc: Document, guess: Layers, candidates: list[Candidate], mid_word: set[int], usage: Usage):
        self.doc, self._guess, self._mid_word, self._usage = doc, guess, mid_word, usage
        self._counted_as = {(mention.start, mention.end): mention.label for mention in usage.mentions(doc)}
        self.related = {(r.subject.text, r.object.text): r.label for r in doc.relations or ()}
        # Two names are related if any of their mentions are, so the likeliest pair of mentions speaks for them.
        in_order = sorted(candidates, key=lambda candidate: -candidate.probabilities[NO_RELATION])
        self.candidates = {(candidate.subject.text, candidate.object.text): candidate for candidate in in_order}

    def entity_disputes(self, doc: Document, doubts: Sequence[float]) -> Iterator[Dispute]:
        (outer, nested), (guessed, guessed_nested) = layers(doc), self._guess
        for kind, given, offered in entity_errors(match_entities(outer, guessed)):
            start, end = _extent(given, offered)
            yield self._dispute(kind, given, offered, min(doubts[start:end]), is_nested=False)
        # A nested place can be judged only within a name that both sides see, and only by one that the model offers.
        agreed = set(map(entity_key, outer))
        settled = {at for e in guessed if entity_key(e) in agreed for at in range(e.start, e.end)}
        inner = ([entity for entity in side if entity.start in settled] for side in (nested, guessed_nested))
        for kind, given, offered in entity_errors(match_entities(*inner)):
            if offered:
                yield self._dispute(kind, given, offered, 1 - (offered.score or 0), is_nested=True)

    def _dispute(
        self, kind: str, given: Entity | None, offered: Entity | None, probability: float, is_nested: bool
    ) -> Dispute:
        doubt = -_log_odds(probability)
        evidence = {"doubt": doubt, "early doubt": min(doubt, 5), "nested": float(is_nested)}
        for side, entity in (("given", given), ("offered", offered)):
            if entity:
                evidence |= {f"{side} {name}": value for name, value in self._signs(entity).items()}
        if given and offered:
            evidence["shift"] = log1p(abs(given.start - offered.start) + abs(given.end - offered.end))
        old, new = (entity and f"[{entity.text}/{entity.label}]" for entity in (given, offered))
        fix = {"missed": f"remove {old}", "spurious": f"add {new}"}.get(kind, f"change {old} to {new}")
        return Dispute(kind, *_extent(given, offered), fix, probability, evidence)

    def _signs(self, entity: Entity) -> dict[str, float]:
        uses = self._usage.of(entity.text)
        if label := self._counted_as.get((entity.start, entity.end)):
            uses[label] = max(uses[label] - 1, 0)  # a mention is no witness for itself
        unlabelled = uses.pop(UNLABELLED, 0)
        return {
            f"label {entity.label}": 1,
            "score": 0 if entity.score is None else _log_odds(entity.score),
            "length": log(len(entity.text)),
            "one character": float(len(entity.text) == 1),
            "used": float(uses[entity.label] > 0),
            "uses": log1p(uses[entity.label]),
            "other uses": log1p(uses.total() - uses[entity.label]),
            "unlabelled uses": log1p(unlabelled) if uses.total() else 0,
            "cuts a word": float(entity.start in self._mid_word or entity.end in self._mid_word),
        }

    def pair_disputes(self) -> Iterator[Dispute]:
        for pair in self.candidates:
            yield from self.pair_dispute(pair, self.related.get(pair, NO_RELATION))

    def pair_dispute(self, pair: Pair, given: str) -> Iterator[Dispute]:
        """The dispute over the pair's having the label `given`, if there is one."""
        candidate = self.candidates[pair]
        subject, target, chances = candidate.subject, candidate.object, candidate.probabilities
        offered, probability = max(chances, key=chances.__getitem__), chances.get(given, 0)
        if offered == given:
            return
        if given == NO_RELATION:
            kind, fix = MISSING_RELATION, f"add {subject.text} {offered} {target.text}"
        elif offered == NO_RELATION:
            kind, fix = NEEDLESS_RELATION, f"remove {subject.text} {given} {target.text}"
        else:
            kind, fix = "relation's label", f"change {subject.text} {given} {target.text} to {offered}"
        evidence = {
            "doubt": -_log_odds(probability),
            "score": _log_odds(chances[offered]),
            "nested": float(subject.contains(target)),
            f"from {given} to {offered}": 1,
        }
        yield Dispute(kind, *_extent(subject, target), fix, probability, evidence)


def hear(model: Pipeline, docs: Sequence[Document], usage: Usage, used: Container[Row]) -> list[Case]:
    """Only the labels that the corpus has `used` are offered: a model built on another knows more."""
    cases = []
    guesses = model.pipe(doc.text for doc in docs)
    for doc, guess, mid_word in zip(docs, guesses, _mid_words(docs, model.model.lexicon), strict=True):
        outer, nested = layers(guess)
        outer = [entity for entity in outer if Row("entities", entity.label) in used]
        candidates = [
            replace(candidate, probabilities=chances | {NO_RELATION: 1 - sum(chances.values())})
            for candidate in ([] if doc.relations is None else model.candidates(doc))
            if (chances := {k: p for k, p in candidate.probabilities.items() if Row("relations", k) in used})
        ]
        cases.append(Case(doc, (outer, nested if Row("entities", NESTED) in used else []), candidates, mid_word, usage))
    return cases


def _mid_words(docs: Sequence[Document], lexicon: Lexicon) -> Iterator[set[int]]:
    """The offsets in each document that fall inside a dictionary word."""
    batch, sheet, _, _ = Labelled.of([Document(doc.text) for doc in docs], lexicon)
    parts = sheet.columns[col.PART] % 4
    offsets = sheet.columns[col.START][(parts == MIDDLE) | (parts == LAST)]
    for (first, end), start in zip(pairwise(offsets.searchsorted(batch.starts)), batch.starts, strict=False):
        yield set((offsets[first:end] - start).tolist())


def _extent(*entities: Entity | None) -> tuple[int, int]:
    return min(entity.start for entity in entities if entity), max(entity.end for entity in entities if entity)


def _log_odds(probability: float) -> float:
    """Bounded, since scores are rounded and the model is not to be believed at its extremes."""
    probability = min(max(probability, 0), 1)
    return log((probability + 1e-6) / (1 - probability + 1e-4))
