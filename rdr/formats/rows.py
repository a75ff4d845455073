"""Relations as a table: a row each, with the evidence and the document's own columns."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING

from rdr.document import Document, Entity, Relation, Span
from rdr.formats.tables.cells import Row

if TYPE_CHECKING:
    import pandas

COLUMNS: dict[str, type] = {
    "subject": str,
    "relation": str,
    "object": str,
    "title": str,
    "former": bool,
    "hedged": bool,
    "score": float,
    "evidence": str,
    "document": str,
    "subject_label": str,
    "subject_start": int,
    "subject_end": int,
    "subject_full_name": str,
    "object_label": str,
    "object_start": int,
    "object_end": int,
    "object_full_name": str,
    "evidence_start": int,
}
LONG_SENTENCE, MARGIN = 500, 100
"""A longer sentence is cut to the pair and a margin, or a text without stops would be copied whole into every row."""


def is_current(relation: Relation) -> bool:
    """Neither ended nor in doubt, as far as the model can tell."""
    return not relation.former and not relation.hedged


def evidence_span(doc: Document, relation: Relation) -> Span:
    first = min(relation.subject.start, relation.object.start)
    last = max(relation.subject.end, relation.object.end)
    start, end = 0, len(doc.text)
    if doc.sentences and (after := bisect_right(doc.sentences, first, key=attrgetter("start"))):
        start, end = doc.sentences[after - 1].start, max(last, doc.sentences[after - 1].end)
    if end - start > LONG_SENTENCE:
        start, end = max(start, first - MARGIN), min(end, last + MARGIN)
    return Span(start, end)


def evidence(doc: Document, relation: Relation) -> str:
    """The sentence that states the relation."""
    span = evidence_span(doc, relation)
    return doc.text[span.start : span.end]


def rows(doc: Document) -> Iterator[Row]:
    """`COLUMNS`, then `reasons` where they were asked for, then the document's `meta`."""
    if not doc.relations:
        return
    # An article's own `title` must not overwrite the job title.
    meta = {f"meta.{key}" if _is_taken(key) else key: value for key, value in (doc.meta or {}).items()}
    for relation in doc.relations:
        subject, object, span = relation.subject, relation.object, evidence_span(doc, relation)
        row: Row = {
            "subject": subject.text,
            "relation": relation.label,
            "object": object.text,
            "title": relation.title or None,
            "former": relation.former,
            "hedged": relation.hedged,
            "score": relation.score,
            "evidence": doc.text[span.start : span.end],
            "document": doc.id,
            "subject_label": subject.label,
            "subject_start": subject.start,
            "subject_end": subject.end,
            "subject_full_name": _full_name(doc, subject),
            "object_label": object.label,
            "object_start": object.start,
            "object_end": object.end,
            "object_full_name": _full_name(doc, object),
            "evidence_start": span.start,
        }
        if relation.reasons is not None:
            row["reasons"] = "; ".join(f"{reason.feature} ({reason.weight:+.2f})" for reason in relation.reasons)
        yield row | meta


def _is_taken(key: str) -> bool:
    name = str(key).lower()
    return name in COLUMNS or name == "reasons" or name.startswith("meta.")


def _full_name(doc: Document, entity: Entity) -> str:
    return entity.text if entity.same_as is None or not doc.entities else doc.entities[entity.same_as].text


def to_frame(docs: Document | Iterable[Document]) -> "pandas.DataFrame":
    """A row a relation, with the columns that `rdr extract` writes to a table."""
    import pandas

    found = [row for doc in ([docs] if isinstance(docs, Document) else docs) for row in rows(doc)]
    frame = pandas.DataFrame(found, columns=None if found else list(COLUMNS))
    types = {bool: "boolean", int: "int64", float: "float64"}  # "boolean" can hold "not judged"
    return frame.astype({name: types[kind] for name, kind in COLUMNS.items() if kind in types})
