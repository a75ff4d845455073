"""How well a list of cues tells hedged sentences from firm ones."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from rdr.document import Document, Sentence
from rdr.errors import InputError
from rdr.evaluation.claims import HEDGED_LINES
from rdr.evaluation.scores import Score, count, mean_score
from rdr.hedges.cues import Cue, Cues
from rdr.hedges.learning import measured
from rdr.hedges.sentences import Judged
from rdr.text.lexicon import Lexicon


class CueEvaluation(Struct, frozen=True):
    sentences: int
    score: Score
    cues: list[Cue]
    """Each with its precision and coverage on these sentences."""


def evaluate_cues(cues: Cues, documents: Iterable[Document], lexicon: Lexicon, seed: int = 0) -> CueEvaluation:
    """Score the cues on the sentences that are labelled `hedged`, true or false."""
    judged = Judged.of(documents, lexicon)
    gold = list(zip(judged.documents, judged.hedged.tolist(), strict=True))
    return CueEvaluation(len(gold), score_sentences(gold, judged.holding(cues).tolist(), seed), measured(cues, judged))


def score_sentences(gold: Sequence[tuple[Document, bool]], predicted: Sequence[bool], seed: int = 0) -> Score:
    """`gold` gives each sentence's document, so that the interval can resample whole articles."""
    if not any(hedged for _, hedged in gold):
        raise InputError('no sentence of this corpus is labelled "hedged": true, so there is nothing to find')
    articles: dict[str, int] = {}
    ids = [articles.setdefault(document.article, len(articles)) for document, _ in gold]
    truth, guesses = (
        [Document("", id, sentences=(Sentence(0, 0, hedged),)) for id, hedged in zip(ids, labels, strict=True)]
        for labels in ([hedged for _, hedged in gold], predicted)
    )
    return mean_score(count(truth, guesses, seed)[HEDGED_LINES])
