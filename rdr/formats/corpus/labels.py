"""Renaming labels as a corpus is read."""

import re
from collections.abc import Mapping
from functools import cache

from msgspec.structs import replace

from rdr.document import NO_RELATION, Document, Entity
from rdr.errors import InputError
from rdr.formats.tables.cells import plain_name

_USUAL_NAMES = {
    "nr": ("nr", "per", "person"),
    "nt": ("nt", "org", "organisation", "organization"),
    "ns": ("ns", "loc", "location", "gpe"),
    "nz": ("nz",),
}
# Weibo's `.NAM` marks a name. Its `.NOM` marks a common noun (妈妈), which is not one of our entities.
_STANDARD = {name + kind: label for label, names in _USUAL_NAMES.items() for name in names for kind in ("", ".nam")}
USUAL_RELATIONS = ("chief", "employee", "located-in")
_STANDARD_RELATIONS = {name.replace("-", gap): name for name in (*USUAL_RELATIONS, NO_RELATION) for gap in "-_ "}


@cache
def standard(label: str) -> str:
    return _STANDARD.get(plain_name(label), label.strip())


@cache
def standard_relation(label: str) -> str:
    return _STANDARD_RELATIONS.get(plain_name(label), label.strip())


def parse_map(label_map: str | Mapping[str, str | None] | None) -> dict[str, str]:
    """Read `OLD=NEW,...` into lower-case old labels and their new ones; an empty new one drops the label."""
    if not isinstance(label_map, str):
        return {old.lower(): new or "" for old, new in (label_map or {}).items()}
    parsed = {}
    for item in filter(str.strip, re.split("[,，]", label_map)):
        old, equals, new = map(str.strip, item.partition("="))
        if not (old and equals) or "=" in new:
            raise InputError(f"cannot read '{item}': write OLD=NEW, or OLD= to drop a label", "the label map")
        parsed[old.lower()] = new
    return parsed


def _entity_label(label: str, renames: Mapping[str, str]) -> str:
    usual = standard(label)
    new = renames.get(label.lower(), renames.get(usual.lower()))
    if new is None:
        return usual
    # NAME=PER means nr, as PER does everywhere; but nr=PER and GPE=GPE ask for that very spelling.
    return new if standard(new) == usual else standard(new)


def relabel(doc: Document, renames: Mapping[str, str]) -> Document:
    """Apply the usual names and `renames`. A dropped entity takes its relations with it.

    A `no-relation` is dropped too: every pair that is not listed has none.
    """
    usual = all(standard(e.label) == e.label for e in doc.entities or ()) and all(
        standard_relation(r.label) == r.label != NO_RELATION for r in doc.relations or ()
    )
    if not doc.entities or (usual and not renames):
        return doc
    kept: dict[tuple[int, int, str], int] = {}  # two labels may become one
    moved: dict[int, int] = {}
    entities: list[Entity] = []
    for index, entity in enumerate(doc.entities):
        if label := _entity_label(entity.label, renames):
            moved[index] = kept.setdefault((entity.start, entity.end, label), len(kept))
            if len(kept) > len(entities):
                entities.append(replace(entity, label=label))
    entities = [e if e.same_as is None else replace(e, same_as=moved.get(e.same_as)) for e in entities]
    new = {doc.entities[old]: entities[index] for old, index in moved.items()}
    relations = doc.relations and tuple(
        replace(r, subject=new[r.subject], object=new[r.object], label=label)
        for r in doc.relations
        if (label := standard_relation(renames.get(r.label.lower(), r.label))) not in ("", NO_RELATION)
        and r.subject in new
        and r.object in new
    )
    return replace(doc, entities=tuple(entities), relations=relations)
