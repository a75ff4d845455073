"""How the stages are fitted, and how training tells of its progress."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from rdr.compiled.kernel import Array
from rdr.learners.crf import Crf
from rdr.learners.crfsuite import CrfSettings, fit_crf
from rdr.learners.descent import Descent, refine
from rdr.learners.templates import Template
from rdr.text.sheet import Sheet

Report = Callable[[str], None]
"""Told, in a sentence, of each step as it starts and of anything that the user should know."""

_SMALL = 100_000  # tokens: in a corpus this small, even a key seen once is worth a weight


@dataclass(frozen=True)
class Settings:
    crfsuite: CrfSettings = field(default_factory=CrfSettings)
    polish: Descent | None = field(default_factory=lambda: Descent(rounds=12, rate=0.25, dropout=0.35))
    """Rounds with dropout after CRFsuite's, which gain as much as further iterations of L-BFGS, and far sooner."""
    svm_cost: float = 0.03
    """LIBSVM's C."""
    caution: float = 1.0
    """How firmly a base model's CRFs hold on to what they know."""
    correction_cost: float = 0.3
    """How far a base model's classifiers move."""
    preset: str = "default"
    quick: bool = False
    seed: int = 0

    def crf(self, sheet: Sheet, spans: Array, labels: tuple[str, ...], start: Crf | tuple[Template, ...]) -> Crf:
        """Learn the spans, from a base model's CRF or from nothing but templates."""
        least = 1 if sheet.columns.shape[1] < _SMALL else 2
        if isinstance(start, Crf):
            descent = Descent(least=least, caution=self.caution, new_labels=len(set(labels) - set(start.labels)))
            return refine(start.widened(labels), sheet, spans, descent, self.seed)
        # A lexicon made from scratch leaves some columns empty.
        start = tuple(
            template for template in start if all(sheet.columns[column].any() for column, _ in template.parts)
        )
        if self.quick:
            return refine(Crf.blank(labels, start), sheet, spans, Descent(least=least), self.seed)
        crf = fit_crf(sheet, spans, labels, start, self.crfsuite, least)
        return refine(crf, sheet, spans, replace(self.polish, least=least), self.seed) if self.polish else crf


def silent(_: str) -> None:
    """A `Report` that tells no one."""
