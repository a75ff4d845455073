"""The pair table: a row for each candidate, with a label column to fill in a spreadsheet.

The `tagged` column repeats the sentence with all its entities, so rows can be sorted, and need no offsets.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rdr.document import NO_RELATION, Document, Entity, Relation
from rdr.errors import InputError
from rdr.formats import tables
from rdr.formats.corpus import brackets
from rdr.formats.corpus.labels import standard_relation
from rdr.formats.corpus.marks import FLAGS, Reading, keep_judged, marked
from rdr.formats.corpus.mentions import Mentions, words
from rdr.formats.files import place, suffix
from rdr.formats.tables.cells import Row, as_text, plain_name

COLUMNS = ("id", "sentence", "subject", "object", "label", "title", *FLAGS)
_NEEDED = ("tagged", "subject", "object", "label")
_YES = ("yes", "y", "true", "1", "是", "√", "✓")
_NO = ("no", "n", "false", "0", "否", "无", "none", "-", "×")


class Pair(NamedTuple):
    """A candidate in its sentence, with its classic features."""

    sentence: Document
    subject: Entity
    object: Entity
    features: Mapping[str, str | int]
    relation: Relation | None
    """The gold relation; one labelled `no-relation` for a judged negative, and `None` where not judged."""


def write(pairs: Sequence[Pair], path: Path, format: str | None = None) -> list[Row]:
    """Returns the rows written."""
    features = dict.fromkeys(name for pair in pairs for name in pair.features)
    names = {name: f"{name} (feature)" if name in (*COLUMNS, "tagged") else name for name in features}
    rows = list(_rows(pairs, names))
    tables.write_rows(path, [*COLUMNS, *names.values(), "tagged"], rows, format=format)
    return rows


def _rows(pairs: Iterable[Pair], names: Mapping[str, str]) -> Iterator[Row]:
    last, number = None, 0
    for doc, subject, object_, features, relation in pairs:
        if doc is not last:
            number += 1
            id_ = f"sentence {number}" if doc.id is None else doc.id  # keeps equal sentences apart
            held = brackets.nestable(doc.entities or ())
            last, mentions, tagged = doc, Mentions(held), brackets.render(doc.text, held)
        if not (ends := mentions.name_pair(subject, object_)):
            continue
        row: dict[str, object] = {"id": id_, "sentence": doc.text, "subject": ends[0], "object": ends[1]}
        row["tagged"] = tagged
        if relation:
            row |= {"label": relation.label, "title": relation.title or None}
            row |= {flag: {True: "yes", False: "no"}.get(getattr(relation, flag)) for flag in FLAGS}
        yield row | {names[name]: value for name, value in features.items()}


def read(path: Path, encoding: str | None) -> Reading:
    faults: list[InputError] = []
    format = None if suffix(path) in tables.SUFFIXES else "csv"
    rows = list(tables.read_rows(path, (*COLUMNS, "tagged"), encoding, format=format, on_error=faults.append))
    if rows and (missing := [name for name in _NEEDED if name not in rows[0][1]]):
        problem = f"this pair table lacks the column {' and '.join(missing)}: put back what `rdr convert` wrote"
        raise InputError(problem, place(path))
    yield from faults
    yield from _read_rows(rows)


def documents(rows: Iterable[Row]) -> list[Document]:
    """What the rows from `write` read back as."""
    return [doc for doc in _read_rows(("", row) for row in rows) if isinstance(doc, Document)]


def _read_rows(placed_rows: Iterable[tuple[str, Row]]) -> Reading:
    sentences = defaultdict(list)
    for where, row in placed_rows:
        cells = {name: as_text(row.get(name)).strip() for name in COLUMNS} | {"tagged": as_text(row.get("tagged"))}
        sentences[cells["id"], cells["sentence"] or cells["tagged"]].append((where, cells))
    docs = []
    for (id_, _), rows in sentences.items():
        for item in _sentence(id_ or None, rows):
            if isinstance(item, Document):
                docs.append(item)
            else:
                yield item
    # A flag's column counts as judged once any cell of it is filled, even with a no.
    judged = {flag for flag in FLAGS if any(cells[flag] for rows in sentences.values() for _, cells in rows)}
    judged |= {"entities", "relations"} | marked(docs)
    yield from (keep_judged(doc, judged) for doc in docs)


def _sentence(id_: str | None, rows: Sequence[tuple[str, dict[str, str]]]) -> Reading:
    tagged = rows[0][1]["tagged"]
    try:
        text, entities = brackets.parse(tagged)
    except InputError as fault:
        yield InputError(fault.problem, rows[0][0])
        return
    mentions = Mentions(entities)
    filled = [where for where, cells in rows if cells["label"]]
    relations: dict[tuple[Entity, Entity], Relation] = {}
    for where, cells in rows:
        try:
            if cells["tagged"] != tagged:
                raise InputError(
                    f"tagged differs from {rows[0][0].rpartition(', ')[2]} of the same sentence: make them alike"
                )
            if filled and not cells["label"]:
                raise InputError(
                    f"the label is empty, though {filled[0].rpartition(', ')[2]} of the same sentence has one: "
                    f"give a label, or - for {NO_RELATION}"
                )
            relation = _relation(cells, mentions)
            if relations.setdefault((relation.subject, relation.object), relation) != relation:
                raise InputError("an earlier row labels the same pair differently: keep one")
        except InputError as fault:
            yield InputError(fault.problem, where)
    positive = tuple(relation for relation in relations.values() if relation.label != NO_RELATION)
    yield Document(text, id_, entities, positive if filled else None)


def _relation(cells: Mapping[str, str], mentions: Mentions) -> Relation:
    ends = [list(words(cells[name])) for name in ("subject", "object")]
    if any(len(end) != 1 for end in ends):
        raise InputError(
            'subject and object must each be one name from the tagged column, in "quotes" if it has blanks'
        )
    for flag in FLAGS:
        if plain_name(cells[flag]) not in ("", *_YES, *_NO):
            raise InputError(f"{flag} is '{cells[flag][:20]}': write yes or no")
    label = NO_RELATION if plain_name(cells["label"]) in _NO else standard_relation(cells["label"])
    former, hedged = (plain_name(cells[flag]) in _YES for flag in FLAGS)
    return Relation(*mentions.pair(ends[0][0], ends[1][0]), label, cells["title"] or None, former, hedged)
