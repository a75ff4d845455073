"""A collection's documents with their relations, from extraction results and raw text alike."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from rdr.document import Document, Entity, Relation, Sentence
from rdr.errors import InputError
from rdr.formats.files import OnError, fail
from rdr.formats.sources import read_documents
from rdr.formats.tables.cells import as_text, is_empty, plain_name

if TYPE_CHECKING:
    from rdr.pipeline import Pipeline


class _Row(Struct):
    """The cells of a table that `rdr extract` wrote."""

    subject: str
    relation: str
    object: str
    subject_label: str
    subject_start: int
    object_label: str
    object_start: int
    evidence_start: int
    subject_full_name: str | None = None
    object_full_name: str | None = None
    title: str | None = None
    former: bool | None = None
    hedged: bool | None = None
    score: Annotated[float, Meta(ge=0, le=1)] | None = None


def collect(
    paths: Iterable[Path | str],
    *,
    model: Path | None = None,
    dictionary: Path | None = None,
    text_column: str | None = None,
    lines: bool = False,
    encoding: str | None = None,
    on_error: OnError = fail,
) -> Iterator[Document]:
    """Stream results as they are, and extract from the rest. The model is loaded only if there is raw text."""
    docs = read_documents(
        paths, text_column=text_column, lines=lines, encoding=encoding, keep_results=True, on_error=on_error
    )

    @cache
    def pipeline() -> "Pipeline":
        from rdr.pipeline import load  # Numba is slow to import

        return load(model, dictionary=dictionary)

    for raw, run in groupby(_rejoined(docs, on_error), key=lambda doc: doc.relations is None):
        yield from (pipeline().pipe if raw else iter)(run)


def _rejoined(docs: Iterable[Document], on_error: OnError) -> Iterator[Document]:
    """The rows of a result table arrive as a document each. Rejoin them by source, since the table may be sorted."""
    sources: defaultdict[tuple[str, str], list[tuple[Document, _Row]]] = defaultdict(list)
    for doc in docs:
        cells = (
            {plain_name(name): cell for name, cell in doc.meta.items()} if doc.meta and doc.relations is None else {}
        )
        if not cells.keys() >= {"subject", "relation", "object"}:
            yield doc
            continue
        try:
            row = _row(doc.text, cells)
        except msgspec.ValidationError as error:
            problem = f"this row is not as `rdr extract` wrote it ({error}). Mend it, or use the JSON Lines results"
            on_error(InputError(problem, str(doc.id)))
            continue
        source = as_text(cells.get("document")) or str(doc.id)
        file = str(doc.id).partition(":")[0]  # two tables may each have a document 1
        meta = {name.removeprefix("meta."): cell for name, cell in cells.items() if name not in _Row.__struct_fields__}
        sources[file, source].append((replace(doc, meta=meta), row))
    for (_, source), rows in sources.items():
        yield _document(source, rows)


def _row(evidence: str, cells: dict[str, Any]) -> _Row:
    texts = {name: as_text(cell) for name in _Row.__struct_fields__ if not is_empty(cell := cells.get(name))}
    row = msgspec.convert(texts, _Row, strict=False)
    for name, start in (row.subject, row.subject_start), (row.object, row.object_start):
        if start < row.evidence_start or not evidence.startswith(name, start - row.evidence_start):
            raise msgspec.ValidationError(f"the evidence does not hold {name!r} at its offset")
    return replace(row, relation=relation_label(row.relation))


def relation_label(cell: Any) -> str:
    """A label as someone may have retyped it: `Chief `, `located in`. One of the user's own keeps its spelling."""
    usual = re.sub("[ _]", "-", plain_name(cell).rstrip(".。"))
    return usual if usual in ("chief", "employee", "located-in") else as_text(cell).strip()


def _document(source: str, rows: list[tuple[Document, _Row]]) -> Document:
    """The evidence sentences, one after another, stand in for the text."""
    sentences: dict[tuple[int, str], Sentence] = {}
    entities: list[Entity] = []
    relations = []
    length = 0

    def mention(name: str, label: str, start: int, full_name: str | None) -> Entity:
        entity = Entity(start, start + len(name), label, name)
        if full_name not in (None, name):
            entities.append(replace(entity, text=full_name))
            entity = replace(entity, same_as=len(entities) - 1)
        entities.append(entity)
        return entity

    for doc, row in rows:
        sentence = sentences.setdefault((row.evidence_start, doc.text), Sentence(length, length + len(doc.text)))
        length = max(length, sentence.end)
        shift = sentence.start - row.evidence_start
        subject = mention(row.subject, row.subject_label, row.subject_start + shift, row.subject_full_name)
        object = mention(row.object, row.object_label, row.object_start + shift, row.object_full_name)
        relations.append(Relation(subject, object, row.relation, row.title, row.former, row.hedged, row.score))
    text = "".join(evidence for _, evidence in sentences)
    return Document(text, source, tuple(entities), tuple(relations), tuple(sentences.values()), rows[0][0].meta)
