"""How the stages are fitted, and how training tells of its progress."""

from collections.abc import Callable
from dataclasses import dataclass, field

from rdr.compiled.kernel import Array
from rdr.learners.crf import Crf
from rdr.learners.crfsuite import CrfSettings, fit_crf
from rdr.learners.descent import Descent, refine
from rdr.learners.templates import Template
from rdr.text.sheet import Sheet

Report = Callable[[str], None]
"""Told, in a sentence, of each step as it starts and of anything that the user should know."""

LEXICAL = ("character", "two characters", "three characters", "word")
"""The templates that a field's own vocabulary moves. The rest generalise, so moving them would cost accuracy on news."""

_SMALL = 100_000  # tokens: in a corpus this small, even a key seen once is worth a weight


@dataclass(frozen=True)
class Settings:
    crfsuite: CrfSettings = field(default_factory=CrfSettings)
    svm_cost: float = 0.03
    """LIBSVM's C."""
    rate: float = 0.15
    """How fast a base model's CRFs move."""
    correction_cost: float = 0.3
    """How far a base model's classifiers move."""
    preset: str = "default"
    quick: bool = False
    seed: int = 0

    def crf(self, sheet: Sheet, spans: Array, labels: tuple[str, ...], start: Crf | tuple[Template, ...]) -> Crf:
        """Learn the spans, from a base model's CRF or from nothing but templates."""
        least = 1 if sheet.columns.shape[1] < _SMALL else 2
        if isinstance(start, Crf):
            only = LEXICAL if set(labels) <= set(start.labels) else None
            return refine(start.with_labels(labels), sheet, spans, Descent(8, self.rate, 0.2, least, only), self.seed)
        if self.quick:
            return refine(Crf.blank(labels, start), sheet, spans, Descent(least=least), self.seed)
        return fit_crf(sheet, spans, labels, start, self.crfsuite, least)


def silent(_: str) -> None:
    """A `Report` that tells no one."""
