"""What there is to label: reading it, the model's first guess, and the order."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rdr.document import Document, Sentence
from rdr.errors import InputError
from rdr.formats import corpus, files, jsonl, sources
from rdr.formats.corpus import detection, records
from rdr.formats.corpus.marks import reading_order
from rdr.formats.splitting import bare, bare_entity
from rdr.pipeline import Pipeline


def read(path: Path, encoding: str | None = None, text_column: str | None = None) -> list[Document]:
    """A corpus in any format, or raw text in any format."""
    if text_column or all(_is_raw(file, encoding) for file in detection.files_in(path)):
        docs = list(sources.read_documents([path], text_column=text_column, encoding=encoding))
    else:
        docs = corpus.read_all(path, encoding=encoding)
    return numbered(docs)


def numbered(docs: Iterable[Document]) -> list[Document]:
    """A document without an id takes its position, as in an audit."""
    return [replace(doc, id=position) if doc.id is None else doc for position, doc in enumerate(docs, 1)]


def _is_raw(path: Path, encoding: str | None) -> bool:
    match detection.detect(path, encoding):
        case "text":
            return True
        case "jsonl":
            _, first = next(records.values(path, encoding, lambda _: None), (None, None))
            return isinstance(first, str) or (isinstance(first, dict) and "text" not in first)
    return False


class _Suspect(Struct):
    id: str | int
    fix: str = ""
    other_fixes: tuple[str, ...] = ()


class _Audit(Struct):
    suspects: list[_Suspect]


def read_suspects(path: Path) -> dict[str, str]:
    """The ids that `rdr audit --json` lists, best first, each with the fixes that it suggests."""
    try:
        audit = msgspec.convert(jsonl.parse(files.read_text(path), lambda n: files.place(path, f"line {n}")), _Audit)
    except msgspec.ValidationError as error:
        raise InputError(f"this is not what `rdr audit CORPUS --json` prints: {error}", files.place(path)) from None
    if not audit.suspects:
        raise InputError("this lists no suspects, so there is nothing to correct", files.place(path))
    hints: dict[str, str] = {}
    for suspect in audit.suspects:
        hints.setdefault(str(suspect.id), " · ".join((suspect.fix, *suspect.other_fixes)))
    return hints


def is_gold(docs: Sequence[Document]) -> list[bool]:
    """Whether each is fully labelled by a person. Scores betray a file of `rdr extract`'s unreviewed results."""
    guessed = any(e.score is not None for doc in docs if doc.reviewed is None for e in doc.entities or ())
    return [doc.relations is not None and (not guessed if doc.reviewed is None else doc.reviewed) for doc in docs]


def prelabel(pipeline: Pipeline, doc: Document) -> Document:
    """Fill in what the sentence lacks. Labels that it came with win over the model's."""
    guess = pipeline(doc.text)
    hedges = [sentence.hedged for sentence in guess.sentences or () if sentence.hedged is not None]
    doc = replace(doc, sentences=doc.sentences or (Sentence(0, len(doc.text), any(hedges)),))
    if doc.relations is not None:
        return doc
    given = doc.entities or ()
    kept = {(e.start, e.end, e.label) for e in given}
    added = []
    for entity in sorted(guess.entities or (), key=reading_order):
        if entity.label == "ns" and (outer := [e for e in guess.entities or () if e != entity and e.contains(entity)]):
            fits = (outer[0].start, outer[0].end, outer[0].label) in kept
            rivals = [e for e in given if e.label == "ns"]
        else:
            fits, rivals = True, list(given)
        if fits and not any(e.start < entity.end and entity.start < e.end for e in rivals):
            added.append(bare_entity(entity))
            kept.add((entity.start, entity.end, entity.label))
    doc = replace(doc, entities=tuple(sorted((*given, *added), key=reading_order)))
    return replace(doc, relations=tuple(map(bare, pipeline(doc, gold_entities=True).relations or ())))


def certainties(pipeline: Pipeline, docs: Iterable[Document]) -> Iterator[float]:
    """For each sentence, the probability of the model's least certain decision in it, on a character or a pair."""
    guesses = pipeline.pipe(doc.text for doc in docs)
    while batch := list(islice(guesses, 1000)):
        for guess, tags in zip(batch, pipeline.doubts(batch), strict=True):
            candidates = pipeline.candidates(guess) if len(guess.entities or ()) > 1 else ()
            yield min([min(tags, default=1.0), *(max(pair.probabilities.values()) for pair in candidates)])
