"""Rank documents by how likely one of their labels is wrong.

Each label is judged by a model that was trained on the other folds. A low probability alone ranks badly, because
most of the labels that a model finds unlikely are rare names, rightly labelled. So slips are also made on purpose in
a copy of each fold, and a logistic regression learns which disputes look like those and which like the model's own.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random

from msgspec import Struct

from rdr.analysis.disputes import MISSING_RELATION, NEEDLESS_RELATION, Case, Dispute, hear
from rdr.analysis.folds import Excerpt, out_of_fold
from rdr.analysis.slips import slip
from rdr.analysis.trials import Progress
from rdr.analysis.usage import Usage
from rdr.document import NO_RELATION, Document, Relation
from rdr.errors import require
from rdr.evaluation.claims import claims, outer_entities
from rdr.evaluation.mistakes import CONTEXT
from rdr.formats.splitting import split
from rdr.pipeline import Pipeline

SLIPS = 4000
"""The most slips that are tried in a fold."""
PAIR_SLIPS = 0.4
"""How many are tried in a relation for each one made in an entity."""
PRIORS = {MISSING_RELATION: 0.3, NEEDLESS_RELATION: 0.3}
"""Each kind of slip is presumed as common as the next, but for these, where models are often confidently wrong."""


class Suspect(Struct, frozen=True):
    id: str | int
    """The document's id, or its position from 1 if it has none."""
    fix: str
    """What the model would change: the likeliest slip."""
    probability: float
    """What the model gives to the label as it stands: to its worst character, or to the pair."""
    suspicion: float
    """From 0 to 1: how much this looks like a slip, and not like the model's own mistake. The list is in its order."""
    start: int
    end: int
    context: str
    other_fixes: list[str]


def suspects(docs: Sequence[Document], usage: Usage, seed: int, progress: Progress) -> tuple[list[Suspect], bool]:
    """The documents with a disputed label, the likeliest slip first; and whether the default model was built on."""
    random = Random(seed)
    sentences = [sentence for number, doc in enumerate(docs) for sentence in _sentences(number, doc)]
    labels = [entity.label for doc in docs for entity in outer_entities(doc)]
    used = {row for doc in docs for row in claims(doc)}
    found: list[tuple[Excerpt, Dispute]] = []
    made: list[Dispute] = []
    built_on_default = False
    for fold, model, is_built_on in out_of_fold(sentences, seed, progress):
        cases = hear(model, [sentence.doc for sentence in fold], usage, used)
        for sentence, case, doubts in zip(fold, cases, model.doubts(case.doc for case in cases), strict=True):
            found += [(sentence, d) for d in chain(case.entity_disputes(case.doc, doubts), case.pair_disputes())]
        made += _made_disputes(model, random.choices(cases, k=min(SLIPS, 8 * len(cases))), labels, random)
        built_on_default |= is_built_on

    by_document = defaultdict(list)
    for suspicion, (sentence, dispute) in sorted(
        zip(_suspicions([dispute for _, dispute in found], made), found, strict=True), key=lambda item: -item[0]
    ):
        by_document[sentence.document].append((suspicion, sentence.offset, dispute))
    return [_suspect(docs[number], disputes) for number, disputes in by_document.items()], built_on_default


def _sentences(number: int, doc: Document) -> Iterator[Excerpt]:
    """With only the labels that are audited, so that no time goes on learning titles and hedges."""
    relations = doc.relations and tuple(Relation(r.subject, r.object, r.label) for r in doc.relations)
    end = 0
    for sentence in split(Document(doc.text, doc.id, doc.entities, relations)):
        start = doc.text.index(sentence.text, end)
        end = start + len(sentence.text)
        yield Excerpt(number, start, sentence)


def _made_disputes(model: Pipeline, cases: list[Case], labels: list[str], random: Random) -> Iterator[Dispute]:
    """The disputes that a slip in each case gives rise to."""
    slips = [(case, *made) for case in cases if (made := slip(case.doc, labels, random))]
    for (case, doc, entity), doubts in zip(slips, model.doubts(doc for _, doc, _ in slips), strict=True):
        yield from (d for d in case.entity_disputes(doc, doubts) if d.start < entity.end and entity.start < d.end)
    for case in cases[: int(PAIR_SLIPS * len(slips))]:
        related = [pair for pair in case.candidates if pair in case.related]
        if pairs := random.choice([related, related, list(case.candidates)]):
            pair = random.choice(pairs)
            right = case.related.get(pair, NO_RELATION)
            wrong = random.choice([label for label in case.candidates[pair].probabilities if label != right])
            yield from case.pair_dispute(pair, wrong)


def _suspicions(found: list[Dispute], made: list[Dispute]) -> list[float]:
    if not (found and made):
        return [1 - dispute.probability for dispute in found]
    # Each kind of dispute weighs the evidence in its own way.
    rows = [{f"{d.kind}: {name}": value for name, value in (d.evidence | {"": 1}).items()} for d in chain(found, made)]
    matrix = require("sklearn.feature_extraction", "train").DictVectorizer().fit_transform(rows)
    regression = require("sklearn.linear_model", "train").LogisticRegression(C=0.1, solver="newton-cholesky")
    kinds = Counter(dispute.kind for dispute in made)
    weights = [PRIORS.get(dispute.kind, 1) * len(made) / len(kinds) / kinds[dispute.kind] for dispute in made]
    regression.fit(matrix, [False] * len(found) + [True] * len(made), [1.0] * len(found) + weights)
    return regression.predict_proba(matrix[: len(found)])[:, 1].tolist()


def _suspect(doc: Document, disputes: list[tuple[float, int, Dispute]]) -> Suspect:
    assert doc.id is not None
    (suspicion, offset, worst), *others = disputes
    start, end = offset + worst.start, offset + worst.end
    context = doc.text[max(start - CONTEXT, 0) : end + CONTEXT]
    return Suspect(doc.id, worst.fix, worst.probability, suspicion, start, end, context, [d.fix for _, _, d in others])
