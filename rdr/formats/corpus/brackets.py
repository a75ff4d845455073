"""Entities in brackets, `[[北京/ns]澜溪学院/nt]`, as in inline tags and the pair table."""

import re
from collections.abc import Iterable, Sequence

from rdr.document import Entity
from rdr.errors import InputError
from rdr.formats.corpus.marks import reading_order

_LABEL = r"[^\s\[\]/|\\]+"
CLOSING = re.compile(rf"/({_LABEL})\]")

_MARK = re.compile(rf"\\(.?)|{CLOSING.pattern}|[\[\]]")
# What a Chinese input method makes of /nr], which would otherwise pass as text.
_WIDE_CLOSING = re.compile(r"[/／、](?i:n[rtsz]|per|org|loc|gpe)([】］])")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_ESCAPED = str.maketrans({c: "\\" + c for c in "\\[]|"} | {c: "\\" + letter for letter, c in _ESCAPES.items()})


def parse(tagged: str) -> tuple[str, tuple[Entity, ...]]:
    """The plain text, less any blanks round it that are not escaped, and its entities in reading order."""
    tagged = tagged.lstrip()
    if wide := _WIDE_CLOSING.search(tagged):
        raise InputError(f"'{wide[0]}' is typed in full width: write an entity as [name/label], in ASCII brackets")
    text, done = "", 0
    opened: list[int] = []
    entities = []
    for mark in _MARK.finditer(tagged):
        text += tagged[done : mark.start()]
        done = mark.end()
        if mark[1] is not None:
            if not mark[1] or (mark[1].isalnum() and mark[1] not in _ESCAPES):
                raise InputError(f"'{mark[0]}' is not an escape: write a \\ in the text as \\\\")
            text += _ESCAPES.get(mark[1], mark[1])
        elif mark[0] == "[":
            opened.append(len(text))
        elif mark[2] and opened and text[opened[-1] :].strip():
            start = opened.pop()
            entities.append(Entity(start, len(text), mark[2], text[start:]))
        else:
            raise InputError(
                f"cannot read '{tagged[max(0, done - 16) : done]}': write an entity as [name/label], "
                "and brackets in the text as \\[ and \\]"
            )
    text += tagged[done:].rstrip()
    if opened:
        raise InputError(f"the [ before '{text[opened[-1] :][:16]}' is never closed: add /label], or write it as \\[")
    return text, tuple(sorted(dict.fromkeys(reversed(entities)), key=reading_order))


def nestable(entities: Iterable[Entity]) -> list[Entity]:
    """In reading order, the entities that brackets can hold: all but those that cross another's edge."""
    kept, ends = [], []  # type: list[Entity], list[int]
    for entity in sorted(entities, key=reading_order):
        while ends and ends[-1] <= entity.start:
            ends.pop()
        if (not ends or entity.end <= ends[-1]) and entity.text.strip():
            kept.append(entity)
            ends.append(entity.end)
    return kept


def render(text: str, entities: Sequence[Entity]) -> str:
    """`entities` come from `nestable`."""
    characters = [character.translate(_ESCAPED) for character in text]
    for wide in _WIDE_CLOSING.finditer(text):
        characters[wide.start(1)] = "\\" + wide[1]
    for edge in {0, len(text) - 1}:
        if text and characters[edge] == text[edge] and (text[edge].isspace() or text[edge] in "#\ufeff"):
            characters[edge] = "\\" + text[edge]
    for entity in reversed(entities):
        label = "_".join(re.findall(_LABEL, entity.label))
        characters[entity.start] = "[" + characters[entity.start]
        characters[entity.end - 1] += f"/{label}]"
    return "".join(characters)
