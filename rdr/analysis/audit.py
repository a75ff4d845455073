"""How well a corpus is labelled: its suspect labels, or whether a second set is labelled the same way."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct

from rdr.analysis.comparison import Comparison, Correction, Gap, Reference
from rdr.analysis.sentences import changes
from rdr.analysis.splits import labelled
from rdr.analysis.suspects import Suspect, suspects
from rdr.analysis.trials import Progress, quiet
from rdr.analysis.usage import Conflict, Usage
from rdr.document import Document
from rdr.errors import InputError


class Audit(Struct, frozen=True, kw_only=True):
    """One corpus alone has `suspects` and `conflicts`; two have a `comparison`; three, a `correction` too."""

    verdict: str
    documents: int
    suspects: list[Suspect] = []
    conflicts: list[Conflict] = []
    built_on_default: bool = False
    """Whether the models that found the suspects were built on the default model, or trained from scratch."""
    comparison: Comparison | None = None
    correction: Correction | None = None

    def to_dict(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)

    def __repr__(self) -> str:
        return f"<Audit: {self.verdict}>"


def audit(
    docs: Iterable[Document],
    against: Iterable[Document] | None = None,
    corrected: Iterable[Document] | None = None,
    *,
    seed: int = 0,
    progress: Progress = quiet,
) -> Audit:
    """Rank the suspect labels of `docs`; or test whether the set `against` is labelled like them.

    Given `corrected`, a corrected copy of `against`, also test whether the correction worked.
    """
    if corrected is not None and against is None:
        raise InputError("a corrected set needs the set that it corrects. Give that with --against")
    corpus = labelled(docs)
    if against is None:
        usage = Usage(corpus)
        (ranked, built_on), names = suspects(corpus, usage, seed, progress), usage.conflicts()
        verdict = _of_labels(len(corpus), ranked, names, built_on)
        return Audit(
            verdict=verdict, documents=len(corpus), suspects=ranked, conflicts=names, built_on_default=built_on
        )
    other = labelled(against, "the other set")
    changed = None if corrected is None else changes(other, labelled(corrected, "the corrected set"))
    reference = Reference(corpus, other, seed, progress)
    comparison, correction = reference.compare(), reference.check(changed) if changed else None
    verdict = _of_comparison(comparison) + (f" {_of_correction(correction)}" if correction else "")
    return Audit(verdict=verdict, documents=len(corpus), comparison=comparison, correction=correction)


def _of_labels(size: int, ranked: list[Suspect], names: list[Conflict], built_on_default: bool) -> str:
    models = "Models built on the default one" if built_on_default else "Models trained from scratch"
    words = f"{models} dispute a label in {len(ranked):,} of the {size:,} documents, which they had not seen."
    if ranked:
        words += " Many of those are the models' own mistakes, so read from the top, and stop when real slips get rare."
    return f"{words} Names labelled in conflicting ways: {len(names):,}."


def _of_comparison(result: Comparison) -> str:
    agreement = result.agreement
    words = (
        "No sign that the two sets are labelled differently."
        if result.consistent
        else "The two sets are labelled differently, or hold very different kinds of text."
    )
    words += (
        f" Learning from the other set in place of the corpus {'costs' if result.gap.size > 0 else 'gains'} "
        f"{_points(result.gap)}. Its labels bear out {agreement.other:.0%} of a model's entities, and the corpus's own "
        f"{agreement.corpus:.0%}: a difference of {_points(agreement.gap)}."
    )
    for name, labels in (("corpus", result.labels_only_in_corpus), ("other set", result.labels_only_in_other)):
        if labels:
            words += f" Only the {name} has the labels {', '.join(labels)}."
    return words


def _of_correction(result: Correction) -> str:
    gain = result.gain
    if result.worked:
        words = "The correction worked"
    else:
        words = "The correction did harm" if -gain.size > gain.noise else "The correction made no clear difference"
    return (
        f"{words}: with its {result.changed_sentences:,} changed sentences a model "
        f"{'gains' if gain.size > 0 else 'loses'} {_points(gain)}. "
        f"The corrected labels bear out {result.agreement.other:.0%} of a model's entities, which is "
        f"{'still less than' if result.agreement.gap.is_real else 'in line with'} the corpus's own."
    )


def _points(gap: Gap) -> str:
    return f"{100 * abs(gap.size):.1f} points (chance explains up to {100 * gap.noise:.1f})"
