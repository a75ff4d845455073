"""Fitting the entity stage."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rdr.compiled.kernel import Array
from rdr.document import Document
from rdr.entities import templates
from rdr.entities.mentions import END, FIRST, LABEL, PARENT, Labelled, Mentions
from rdr.entities.recogniser import Nesting, Recogniser
from rdr.learners.crf import Crf
from rdr.learners.lattice import Spans, best_apart
from rdr.learners.templates import Template
from rdr.text.lexicon import Lexicon
from rdr.text.sheet import WORD_CLUSTER, Sheet
from rdr.training.settings import Report, Settings

_EVIDENCE = 10  # entities, before a label counts as renamed


def fit_entities(
    documents: Sequence[Document], lexicon: Lexicon, base: Recogniser | None, settings: Settings, report: Report
) -> Recogniser:
    _, sheet, mentions, _ = Labelled.of(documents, lexicon)
    outer = _apart(mentions.rows[mentions.rows[:, PARENT] < 0], sheet, report)
    if base:
        base = _renamed(base, sheet, outer, mentions.labels, report)
    report(f"Learning entities from {len(sheet.bounds):,} sentences")
    features = templates.OUTER + (() if sheet.columns[WORD_CLUSTER].any() else templates.WITHOUT_WORD_CLUSTERS)
    crf = _fit(sheet, outer, mentions.labels, base.crf if base else features, settings, report)
    return Recogniser(crf, _fit_nesting(sheet, mentions, base.nesting if base else None, settings, report))


def _fit_nesting(
    sheet: Sheet, mentions: Mentions, base: Nesting | None, settings: Settings, report: Report
) -> Nesting | None:
    holding = np.unique(mentions.rows[mentions.rows[_is_part(mentions), PARENT], LABEL])
    if not len(holding):
        if base:
            report("The corpus marks no names inside others: those come from the base model")
        return base
    marked = [mentions.labels[label] for label in holding]
    names, parts = names_and_parts(sheet, mentions, marked, report)
    report(f"Learning the names inside {len(names.bounds):,} of {', '.join(marked)}")
    crf = _fit(names, parts, mentions.labels, base.crf if base else templates.NESTED, settings, report, " inside names")
    return Nesting(tuple(dict.fromkeys([*(base.containers if base else ()), *marked])), crf)


def names_and_parts(sheet: Sheet, mentions: Mentions, containers: Sequence[str], report: Report) -> tuple[Sheet, Array]:
    """A sheet of the entities that have the `containers` labels, and the spans on it of those inside them."""
    rows, holds = mentions.rows, np.isin(mentions.labels, containers)[mentions.rows[:, LABEL]]
    outer = rows[(rows[:, PARENT] < 0) & holds]
    names, parts = sheet.excerpt(outer), _apart(rows[_is_part(mentions) & holds[rows[:, PARENT]]], sheet, report)
    owner = outer[:, FIRST].searchsorted(parts[:, FIRST], "right") - 1
    parts[:, :LABEL] += names.bounds[owner, :1] - outer[owner, :1]
    return names, parts


def _is_part(mentions: Mentions) -> Array:
    rows = mentions.rows
    return (rows[:, PARENT] >= 0) & (rows[:, :LABEL] != rows[rows[:, PARENT], :LABEL]).any(1)


def _fit(
    sheet: Sheet,
    gold: Array,
    names: tuple[str, ...],
    start: Crf | tuple[Template, ...],
    settings: Settings,
    report: Report,
    where: str = "",
) -> Crf:
    """Learn spans whose labels index `names`. A base's other labels are filled in, so as not to be unlearned."""
    marked, known = (
        [names[label] for label in np.unique(gold[:, LABEL])],
        start.labels if isinstance(start, Crf) else (),
    )
    labels = tuple(dict.fromkeys([*known, *marked]))
    numbers = np.array([labels.index(name) if name in labels else -1 for name in names], np.int32)
    spans = np.c_[gold[:, :LABEL], numbers[gold[:, LABEL]]]
    if isinstance(start, Crf) and (unmarked := [label for label in known if label not in marked]):
        report(f"The corpus marks no {', '.join(unmarked)}{where}: those come from the base model")
        guessed = start.spans(sheet).rows
        spans = np.concatenate([spans, guessed[~np.isin(guessed[:, LABEL], spans[:, LABEL])]])
        spans = spans[best_apart(Spans(spans, np.ones(len(spans), np.float32)), sheet.columns.shape[1], 0)]
    return settings.crf(sheet, spans, labels, start)


def _apart(rows: Array, sheet: Sheet, report: Report) -> Array:
    """The (first token, end, label) of mentions that do not overlap, which is all that one CRF can tag."""
    lengths = (rows[:, END] - rows[:, FIRST]).astype(np.float32)
    keep = best_apart(Spans(rows[:, :PARENT].copy(), lengths), sheet.columns.shape[1], 0)
    if not keep.all():
        report(f"{(~keep).sum():,} entities cross another, or nest more than one deep: the longer one is learned")
    return rows[keep, :PARENT]


def _renamed(base: Recogniser, sheet: Sheet, gold: Array, names: tuple[str, ...], report: Report) -> Recogniser:
    """Where the corpus marks most entities of a base label under a new name, that name takes over its weights."""
    marked = {(first, end): names[label] for first, end, label in gold.tolist()}
    if not (new := set(marked.values()) - set(base.labels)):
        return base
    guessed, renames = base.crf.spans(sheet).rows, dict[str, str]()
    for number, old in enumerate(base.crf.labels):
        own = guessed[guessed[:, LABEL] == number, :LABEL].tolist()
        votes = Counter(label for first, end in own if (label := marked.get((first, end))) in new)
        for label, count in votes.most_common(1):
            if label and old not in names and count >= max(_EVIDENCE, len(own) / 2):
                report(f"The corpus says {label} for the base model's {old}, and so will the new model")
                renames[old] = label
                new.remove(label)

    def rename(labels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(renames.get(label, label) for label in labels)

    inner = base.nesting
    nesting = inner and Nesting(rename(inner.containers), replace(inner.crf, labels=rename(inner.crf.labels)))
    return Recogniser(replace(base.crf, labels=rename(base.crf.labels)), nesting)
