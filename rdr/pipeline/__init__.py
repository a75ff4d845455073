"""The stages in a row: text → sentences → entities → candidates → relations → titles, flags and hedges."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from rdr import bundle
from rdr.bundle import Model
from rdr.document import Candidate, Document, Entity, Relation, Sentence
from rdr.entities.dictionary import Dictionary
from rdr.entities.mentions import Labelled
from rdr.errors import InputError
from rdr.learners.lattice import Spans
from rdr.pipeline import assembly, batching, inspection
from rdr.text.batch import Batch

if TYPE_CHECKING:
    from rdr.chunks.grammar import Grammar

_NO_NAMES = np.zeros((0, 3), np.int32)


def load(
    model: Path | str | None = None,
    *,
    dictionary: Path | str | Mapping[str, str] | None = None,
    grammar: Path | str | None = None,
) -> "Pipeline":
    """Open a model folder, or the default model.

    The `dictionary` (a file of `name<TAB>label` lines, or a mapping) always wins over the model. The `grammar`'s
    chunks become entities too.
    """
    stages, checksums = bundle.load(bundle.default_folder() if model is None else Path(model))
    names = patterns = None
    if dictionary is not None:
        from rdr.formats.dictionary import checked, read_dictionary

        if isinstance(dictionary, Path | str):
            names = Dictionary(read_dictionary(dictionary), dictionary)
        else:
            names = Dictionary(checked(dictionary))
    if grammar is not None:
        from rdr.chunks.grammar import Grammar

        patterns = Grammar.read(grammar)
    return Pipeline(stages, names, patterns, checksums)


class Pipeline:
    """Call it on a text, or `pipe` many. Threads may share one."""

    def __init__(
        self,
        model: Model,
        dictionary: Dictionary | None = None,
        grammar: "Grammar | None" = None,
        checksums: str | None = None,
    ) -> None:
        self.model, self._dictionary, self._grammar, self._checksums = model, dictionary, grammar, checksums
        self._labels = tuple(dict.fromkeys(model.entities.labels + (dictionary.labels if dictionary else ())))

    @property
    def entity_labels(self) -> tuple[str, ...]:
        return self._labels

    @property
    def pair_labels(self) -> dict[tuple[str, str], tuple[str, ...]]:
        """The relations that each (subject type, object type) may have."""
        return {c.kind: c.labels[1:] for c in self.model.relations.classifiers} if self.model.relations else {}

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that changes the results."""
        parts = self._checksums or bundle.digest(self.model), self.model.cues, self._grammar
        return hashlib.sha256(repr([*parts, self._dictionary and self._dictionary.fingerprint]).encode()).hexdigest()

    def save(self, folder: Path | str) -> None:
        bundle.save(self.model, Path(folder))

    def __call__(
        self, text: str | Document, *, min_score: float = 0, explain: bool = False, gold_entities: bool = False
    ) -> Document:
        """Extract from one text.

        `min_score` drops the relations scored below it, `explain` gives each its reasons, and `gold_entities` keeps
        a document's own entities in place of finding them.
        """
        return self._process([batching.as_document(text)], min_score, explain, gold_entities)[0]

    def pipe(
        self,
        texts: Iterable[str | Document],
        *,
        min_score: float = 0,
        explain: bool = False,
        gold_entities: bool = False,
    ) -> Iterator[Document]:
        """Extract from many texts, in order, holding only a batch of them at a time."""
        if isinstance(texts, str):
            raise InputError("pipe takes many texts. For one, call pipeline(text)")
        return (
            document
            for batch in batching.batches(texts)
            for document in self._process(batch, min_score, explain, gold_entities)
        )

    def candidates(self, document: Document) -> list[Candidate]:
        """The pairs of the document's entities that pass the filter, with each label's probability."""
        return inspection.candidates(self.model, document)

    def pair_features(self, document: Document, preset: str = "classic") -> list[dict[str, str | int]]:
        """The features of each of those candidates, in words."""
        return inspection.pair_features(self.model, document, preset)

    def doubts(self, documents: Iterable[Document]) -> Iterator[list[float]]:
        """For each character of each document, the probability that the model gives to the document's own tag."""
        for batch in batching.batches(documents):
            yield from inspection.doubts(self.model, batch)

    def _process(self, documents: list[Document], least: float, explain: bool, gold: bool) -> list[Document]:
        if gold:
            found = self._relate(documents, least, explain)
        elif len(documents[0].text) > batching.LONGEST_PASSAGE:
            found = [self._extract_long(documents[0].text, least, explain)]
        else:
            found = self._extract([document.text for document in documents], least, explain)
        results = [
            Document(document.text, document.id, *parts, document.meta)
            for document, parts in zip(documents, found, strict=True)
        ]
        if self._grammar and not gold:
            return [self._grammar.extend(document, self.model.lexicon) for document in results]
        return results

    def _extract(
        self, texts: Sequence[str], least: float, explain: bool, shift: int = 0, first_index: int = 0
    ) -> list[assembly.Parts]:
        """`shift` and `first_index` place a passage, and its first entity, in a longer document."""
        batch = Batch.of(texts)
        names = self._dictionary.find(batch.codes, self._labels) if self._dictionary else _NO_NAMES
        sheet = batch.sheet(self.model.lexicon, names)
        given = Spans(np.c_[sheet.tokens(names), names[:, 2]], np.ones(len(names), np.float32)) if len(names) else None
        mentions = self.model.entities.find(batch, sheet, given, self._labels)
        entities = assembly.entities(batch, sheet, mentions, shift, first_index)
        every = list(chain.from_iterable(entities))
        relations = assembly.relations(self.model, batch, sheet, mentions, every, least, explain)
        sentences = assembly.sentences(self.model, batch, sheet, shift)
        return list(zip(entities, relations, sentences, strict=True))

    def _extract_long(self, text: str, least: float, explain: bool) -> assembly.Parts:
        entities: list[Entity] = []
        relations: list[Relation] = []
        sentences: list[Sentence] = []
        for start, end in batching.passages(text):
            [parts] = self._extract([text[start:end]], least, explain, start, len(entities))
            entities += parts[0]
            relations += parts[1] or ()
            sentences += parts[2]
        return tuple(entities), tuple(relations) if self.model.relations else None, tuple(sentences)

    def _relate(self, documents: list[Document], least: float, explain: bool) -> list[assembly.Parts]:
        batch, sheet, mentions, sources = Labelled.of(documents, self.model.lexicon)
        given = [document.entities or () for document in documents]
        every = [given[number][index] for number, index in sources]
        relations = assembly.relations(self.model, batch, sheet, mentions, every, least, explain)
        return list(zip(given, relations, assembly.sentences(self.model, batch, sheet, 0), strict=True))
