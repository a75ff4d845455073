"""From a batch's arrays to each text's entities, relations and sentences. `map` keeps the loops out of Python."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, repeat
from typing import Any, TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from rdr.bundle import Model
from rdr.compiled.kernel import Array
from rdr.document import Entity, Relation, Sentence, Span
from rdr.entities import short_forms
from rdr.entities.mentions import LABEL, Mentions
from rdr.relations.candidates import KIND, OBJECT, SUBJECT
from rdr.relations.explanation import Describer
from rdr.relations.layers import Scene
from rdr.relations.linker import FLAG_NAMES
from rdr.relations.templates import TITLE
from rdr.text.batch import Batch
from rdr.text.sheet import START, Sheet

Parts = tuple[tuple[Entity, ...], tuple[Relation, ...] | None, tuple[Sentence, ...]]
Item = TypeVar("Item")


def entities(batch: Batch, sheet: Sheet, mentions: Mentions, shift: int, first_index: int) -> list[tuple[Entity, ...]]:
    if not len(mentions.rows):
        return [()] * (len(batch.starts) - 1)
    starts, ends = sheet.offsets(mentions.rows)
    labels = map(mentions.labels.__getitem__, mentions.rows[:, LABEL].tolist())
    scores = mentions.scores.astype(float).round(4).tolist()
    found = map(Entity, *_local(batch, starts, ends, shift), labels, _quotes(batch, starts, ends), scores)
    return [
        short_forms.linked(some, batch.folded[start:end], shift, first_index)
        for some, (start, end) in zip(_by_text(batch, found, starts), pairwise(batch.starts.tolist()), strict=True)
    ]


def relations(
    model: Model,
    batch: Batch,
    sheet: Sheet,
    mentions: Mentions,
    entities: Sequence[Entity],
    least: float,
    explain: bool,
) -> Sequence[tuple[Relation, ...] | None]:
    """`entities` are the mentions."""
    if not (linker := model.relations):
        return [None] * (len(batch.starts) - 1)
    if not any(map({entity.label for entity in entities}.issuperset, linker.kinds)):
        return [()] * (len(batch.starts) - 1)
    scene = Scene.of(sheet, mentions, model.lexicon, linker.entity_labels)
    links = linker.link(scene, least)
    subjects, objects = (map(entities.__getitem__, links.pairs[:, end].tolist()) for end in (SUBJECT, OBJECT))
    labels = map(linker.labels.__getitem__, links.labels.tolist())
    titles: Iterable[Any] = repeat(UNSET)
    if linker.titles:
        titles = [title or None for title in _quotes(batch, *sheet.offsets(links.edges[:, 2 * TITLE :]))]
    flags = (links.flags[name].tolist() if name in links.flags else repeat(None) for name in FLAG_NAMES)
    found: Iterable[Relation] = map(Relation, subjects, objects, labels, titles, *flags, links.scores.tolist())
    if explain:
        describer = Describer(batch.text, scene, model.lexicon)
        found = [
            replace(relation, reasons=describer.reasons(linker.classifiers[kind], edges[None], relation.label))
            for relation, kind, edges in zip(found, links.pairs[:, KIND], links.edges, strict=True)
        ]
    return _by_text(batch, found, sheet.columns[START][links.edges[:, 0]])


def sentences(model: Model, batch: Batch, sheet: Sheet, shift: int) -> list[tuple[Sentence, ...]]:
    starts, ends = sheet.offsets(sheet.bounds)
    found = list(map(Sentence, *_local(batch, starts, ends, shift), repeat(False if model.cues else None)))
    if model.cues and len(hits := model.cues.find(batch, sheet)):
        cues = map(Span, *_local(batch, hits[:, 0], hits[:, 1], shift))
        for owner, cue in zip(ends.searchsorted(hits[:, 0], "right").tolist(), cues, strict=True):
            found[owner] = replace(found[owner], hedged=True, cues=(*(found[owner].cues or ()), cue))
    return _by_text(batch, found, starts)


def _local(batch: Batch, starts: Array, ends: Array, shift: int) -> tuple[list[int], list[int]]:
    """Offsets into the batch as offsets into their documents."""
    if len(batch.starts) == 2 and not shift:
        return starts.tolist(), ends.tolist()
    origins = batch.starts[batch.text_of(starts)] - shift
    return (starts - origins).tolist(), (ends - origins).tolist()


def _quotes(batch: Batch, starts: Array, ends: Array) -> list[str]:
    text = batch.text
    return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def _by_text(batch: Batch, items: Iterable[Item], starts: Array) -> list[tuple[Item, ...]]:
    every = tuple(items)
    return [every[first:end] for first, end in pairwise(starts.searchsorted(batch.starts).tolist())]
