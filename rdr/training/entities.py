"""Fitting the entity stage."""

from collections.abc import Sequence

import numpy as np

from rdr.compiled.kernel import Array
from rdr.document import Document
from rdr.entities import templates
from rdr.entities.mentions import END, FIRST, LABEL, PARENT, Labelled, Mentions
from rdr.entities.recogniser import Nesting, Recogniser
from rdr.learners.crf import Crf
from rdr.learners.lattice import Spans, best_apart
from rdr.text.lexicon import Lexicon
from rdr.text.sheet import Sheet
from rdr.training.settings import Report, Settings

_EVIDENCE = 10


def fit_entities(
    documents: Sequence[Document], lexicon: Lexicon, base: Recogniser | None, settings: Settings, report: Report
) -> Recogniser:
    _, sheet, mentions, _ = Labelled.of(documents, lexicon, base.crf.labels if base else ())
    size = sheet.columns.shape[1]
    outer = _apart(mentions.rows[mentions.rows[:, PARENT] < 0], size, report)
    outer, kept = _filled_in(outer, sheet, base.crf, report) if base else (outer, [])
    outer, labels = _renumbered(outer, mentions.labels, kept)
    report(f"Learning entities ({', '.join(labels)}) from {len(sheet.bounds):,} sentences")
    crf = settings.crf(sheet, outer, labels, base.crf if base else templates.OUTER)
    return Recogniser(crf, _fit_nesting(sheet, mentions, base.nesting if base else None, settings, report))


def _fit_nesting(
    sheet: Sheet, mentions: Mentions, base: Nesting | None, settings: Settings, report: Report
) -> Nesting | None:
    rows = mentions.rows
    inner = _apart(rows[rows[:, PARENT] >= 0], sheet.columns.shape[1], report)
    if not len(inner):
        if base:
            report(
                f"The corpus marks no names inside others: {', '.join(base.crf.labels)} there come from the base model"
            )
        return base
    holding = np.unique(rows[rows[:, PARENT].clip(0), LABEL][rows[:, PARENT] >= 0])
    containers = tuple(dict.fromkeys([*(base.containers if base else ()), *(mentions.labels[k] for k in holding)]))
    outer = rows[(rows[:, PARENT] < 0) & np.isin(rows[:, LABEL], holding)]
    names = sheet.excerpt(outer)
    owner = outer[:, FIRST].searchsorted(inner[:, FIRST], "right") - 1
    inner[:, :LABEL] += names.bounds[owner, :1] - outer[owner, :1]
    inner, labels = _renumbered(inner, mentions.labels, base.crf.labels if base else ())
    report(f"Learning {', '.join(labels)} inside {', '.join(containers)} from {len(outer):,} names")
    return Nesting(containers, settings.crf(names, inner, labels, base.crf if base else templates.NESTED))


def _apart(rows: Array, size: int, report: Report) -> Array:
    """The (first token, end, label) of mentions that do not overlap, which is all that one CRF can tag."""
    keep = best_apart(Spans(rows[:, :PARENT].copy(), (rows[:, END] - rows[:, FIRST]).astype(np.float32)), size, 0)
    if not keep.all():
        report(f"{(~keep).sum():,} entities cross another, or nest more than one deep: the longer one is learned")
    return rows[keep, :PARENT]


def _filled_in(gold: Array, sheet: Sheet, base: Crf, report: Report) -> tuple[Array, list[str]]:
    """Add the base model's entities of the labels that the corpus never marks, so as not to teach their absence.

    Also returns the base labels that stay: one goes if the corpus marks most of its entities under another name.
    """
    guessed = base.spans(sheet).rows
    guessed = guessed[~np.isin(guessed[:, LABEL], gold[:, LABEL])]
    new = {(first, end) for first, end, label in gold.tolist() if label >= len(base.labels)}
    renamed = np.array([(first, end) in new for first, end, _ in guessed.tolist()], np.bool_)
    kept = []
    for number, label in enumerate(base.labels):
        own = guessed[:, LABEL] == number
        if own.sum() >= _EVIDENCE and renamed[own].mean() > 0.5:
            report(
                f"The corpus gives another label to what the base model calls {label}, so the new model has no {label}"
            )
            guessed, renamed = guessed[~own], renamed[~own]
            continue
        kept.append(label)
        if number not in gold[:, LABEL]:
            report(f"The corpus marks no {label}: those come from the base model")
    both = np.concatenate([gold, guessed])
    return both[best_apart(Spans(both, np.ones(len(both), np.float32)), sheet.columns.shape[1], 0)], kept


def _renumbered(rows: Array, names: tuple[str, ...], kept: Sequence[str]) -> tuple[Array, tuple[str, ...]]:
    """The rows with their labels numbered among those that are used or `kept`, and those labels."""
    labels = tuple(dict.fromkeys([*kept, *(names[label] for label in np.unique(rows[:, LABEL]))]))
    numbers = np.array([labels.index(name) if name in labels else -1 for name in names], np.int32)
    return np.c_[rows[:, :LABEL], numbers[rows[:, LABEL]]], labels
