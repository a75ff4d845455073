"""The Label tab's state. It all lives in one corpus file, which is whole and fit to train on after every decision."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import permutations
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from rdr.document import NO_RELATION, Document, Entity
from rdr.errors import InputError
from rdr.formats import corpus, files, jsonl
from rdr.formats.splitting import bare, split
from rdr.pipeline import Pipeline
from rdr.web import drafts
from rdr.web.keeping import ConflictError, KeptFile

MAX_SENTENCES = 200_000
AUDITED = "audited"
"""The key in `meta` that marks a suspect as looked at. `reviewed` cannot: the suspect may have had it before."""

_Pair = tuple[tuple[int, int, str], tuple[int, int, str]]


class Labelling:
    """`docs` are labelled into `output`, whose earlier content is kept and wins.

    With `suspects` (ids, best first, each with a hint), `docs` is a corpus to correct, and only those are shown.
    """

    def __init__(
        self, pipeline: Pipeline, docs: Sequence[Document], output: Path, suspects: Mapping[str, str] | None = None
    ) -> None:
        if files.suffix(output) != ".jsonl":
            raise InputError("labels are saved as JSON Lines: end the name in .jsonl", files.place(output))
        self.file = KeptFile(output)
        self._pipeline, self._lock = pipeline, threading.Lock()
        self._hints, self._correcting = suspects or {}, suspects is not None
        self._docs = corpus.read_all(output, format="jsonl") if output.exists() and output.stat().st_size else []
        self._queue = self._plan_labels(docs) if suspects is None else self._plan_corrections(docs, suspects)
        self._pair_labels = _pair_labels(pipeline, self._docs)
        self._entity_labels = list(
            dict.fromkeys([*pipeline.entity_labels, *(e.label for doc in self._docs for e in doc.entities or ())])
        )
        self._pending = [not self._is_done(self._docs[index]) for index in self._queue]

    def _plan_labels(self, docs: Sequence[Document]) -> list[int]:
        """What is reviewed, then what was begun, then the rest, least certain first."""
        saved = {doc.text for doc in self._docs}
        if not all(
            gold or doc.reviewed is False for doc, gold in zip(self._docs, drafts.is_gold(self._docs), strict=True)
        ):
            problem = "this holds text that the workbench did not write, and would be rewritten. Name another with -o"
            raise InputError(problem, files.place(self.file.path))
        new = [(doc, gold) for doc, gold in zip(docs, drafts.is_gold(docs), strict=True) if doc.text not in saved]
        self._docs += [doc for doc, gold in new if gold]
        self._lines = dict(enumerate(map(jsonl.encode, self._docs)))
        begun = sorted(self._lines, key=lambda index: self._docs[index].reviewed is False)
        saved.update(doc.text for doc in self._docs)
        fresh: dict[str, Document] = {}
        for sentence in (sentence for doc, gold in new if not gold for sentence in split(doc)):
            if sentence.text not in saved:
                fresh.setdefault(sentence.text, replace(sentence, reviewed=False))
            if len(fresh) > MAX_SENTENCES:
                raise InputError(f"this has over {MAX_SENTENCES:,} sentences to label. Take a part of it")
        if not fresh and not begun:
            raise InputError("there is no text to label")
        certainties = list(drafts.certainties(self._pipeline, fresh.values()))
        self._docs += fresh.values()
        return begun + [len(begun) + index for index in sorted(range(len(fresh)), key=certainties.__getitem__)]

    def _plan_corrections(self, docs: Sequence[Document], suspects: Mapping[str, str]) -> list[int]:
        if self._docs and [doc.text for doc in self._docs] != [doc.text for doc in docs]:
            raise InputError("this holds another corpus. Name another file with -o", files.place(self.file.path))
        self._docs = drafts.numbered(self._docs or docs)
        self._lines = dict(enumerate(map(jsonl.encode, self._docs)))
        by_id = defaultdict(list)
        for index, doc in enumerate(self._docs):
            by_id[str(doc.id)].append(index)
        if unknown := [id for id in suspects if id not in by_id]:
            raise InputError(f"the corpus has no document {unknown[0]!r}. Run `rdr audit --json` on this very corpus")
        return [index for id in suspects for index in by_id[id]]

    def _is_done(self, doc: Document) -> bool:
        return bool((doc.meta or {}).get(AUDITED)) if self._correcting else doc.reviewed is not False

    def _current(self, position: int) -> Document:
        index = self._queue[position]
        return self._docs[index] if index in self._lines else drafts.prelabel(self._pipeline, self._docs[index])

    def pending(self) -> list[bool]:
        return self._pending

    def view(self, position: int) -> dict[str, Any]:
        doc = self._current(position)
        index = jsonl.entity_index(doc)
        labels = dict.fromkeys(label for labels in self._pair_labels.values() for label in labels)
        return {
            "position": position,
            "total": len(self._queue),
            "finished": self._pending.count(False),
            "file": files.printable(self.file.path),
            "revision": self._revision(doc),
            "done": self._is_done(doc),
            "hint": self._hints.get(str(doc.id)),
            "document": jsonl.to_dict(doc),
            "pairs": [
                {
                    "subject": index[subject],
                    "object": index[object],
                    "labels": [*self._pair_labels.get((subject[2], object[2]), ()), NO_RELATION],
                    "probabilities": probabilities,
                }
                for (subject, object), probabilities in sorted(self._pairs(doc).items())
            ],
            "entity_labels": self._entity_labels,
            "relation_labels": list(labels),
        }

    def _revision(self, doc: Document) -> str:
        """Names the content, so that it holds across restarts, and an undo leads back to it."""
        relations = sorted(map(repr, doc.relations or ()))
        state = sorted(map(repr, doc.entities or ())), relations, doc.text, doc.sentences, self._is_done(doc)
        return hashlib.sha256(repr(state).encode()).hexdigest()[:16]

    def _pairs(self, doc: Document) -> dict[_Pair, dict[str, float]]:
        """The model's candidates, and the pairs that only the corpus knows of."""
        if doc.relations is None:
            return {}
        new_kinds = self._pair_labels.keys() - self._pipeline.pair_labels.keys()
        others = [(r.subject, r.object) for r in doc.relations]
        if new_kinds:
            others += [(a, b) for a, b in permutations(doc.entities or (), 2) if (a.label, b.label) in new_kinds]
        candidates = {_pair(c.subject, c.object): c.probabilities for c in self._pipeline.candidates(doc)}
        return {_pair(*ends): {} for ends in others} | candidates

    def decide(self, position: int, revision: str, edited: Document, done: bool, suggest: bool) -> dict[str, Any]:
        """Save the labels of `edited`. With `suggest`, the model labels the pairs that its entities newly make."""
        with self._lock:
            old = self._current(position)
            if revision != self._revision(old) or edited.text != old.text:
                raise ConflictError("this sentence was changed in another tab")
            relations = None if old.relations is None else edited.relations or ()
            doc = replace(old, entities=edited.entities or (), relations=relations, sentences=edited.sentences)
            if suggest and relations is not None:
                judged = self._pairs(old).keys() | {_pair(r.subject, r.object) for r in relations}
                guesses = self._pipeline(doc, gold_entities=True).relations or ()
                added = [bare(r) for r in guesses if _pair(r.subject, r.object) not in judged]
                doc = replace(doc, relations=(*relations, *added))
            if self._correcting:
                meta = {key: value for key, value in (doc.meta or {}).items() if key != AUDITED}
                doc = replace(doc, meta=meta | {AUDITED: True} if done else meta)
            else:
                doc = replace(doc, reviewed=done)
            self._save(position, jsonl.encode(doc))
            return self.view(position)

    def _save(self, position: int, line: bytes) -> None:
        index = self._queue[position]
        lines = self._lines | {index: line}
        with self.file.rewriting() as path, files.create(path) as stream:
            stream.write(b"\n".join([*lines.values(), b""]))
        self._docs[index], self._lines = jsonl.decode(line), lines
        self._pending[position] = not self._is_done(self._docs[index])


def _pair(subject: Entity, object: Entity) -> _Pair:
    return (subject.start, subject.end, subject.label), (object.start, object.end, object.label)


def _pair_labels(pipeline: Pipeline, docs: Sequence[Document]) -> dict[tuple[str, str], list[str]]:
    labels = defaultdict(list, {kind: list(names) for kind, names in pipeline.pair_labels.items()})
    for relation in (relation for doc in docs for relation in doc.relations or ()):
        known = labels[relation.subject.label, relation.object.label]
        if relation.label not in (*known, NO_RELATION):
            known.append(relation.label)
    return dict(labels)
