"""Peking University's tagged text, a paragraph a line: `[澜溪/nz 研究院/n]nt 院长/n 岑/nr 远舟/nr`."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rdr.document import Document, Entity
from rdr.errors import InputError
from rdr.formats.corpus.marks import Reading, outermost, text_lines
from rdr.formats.files import place, read_lines

WORD = re.compile(r"(\[)?(.+)/([A-Za-z][A-Za-z0-9]*)(?:\]/?([A-Za-z]+))?")
LABELS = ("nr", "nt", "ns", "nz")

# Later releases refine the tags: nrf and nrg are a surname and a given name, nsf a foreign place, ntc a company.
_ENTITY_TAG = re.compile(r"(n[rtsz])[a-z0-9]{0,2}")
_PARAGRAPH_ID = re.compile(r"(\d{8}-\d\d-\d{3})[-#](\d+)(?:/m)?")
_DOUBLE_SURNAMES = re.compile(
    "欧阳|司马|司徒|司空|上官|诸葛|东方|皇甫|尉迟|公孙|令狐|慕容|南宫|夏侯|长孙|宇文|端木|轩辕|西门|闻人|呼延|澹台|独孤|钟离|申屠|淳于|濮阳|万俟|赫连"
)


def read(path: Path, encoding: str | None) -> Reading:
    for number, line in enumerate(read_lines(path, encoding), 1):
        if words := line.split():
            try:
                yield _paragraph(words)
            except InputError as fault:
                yield InputError(fault.problem, place(path, f"line {number}"))


def _paragraph(words: Sequence[str]) -> Document:
    head = _PARAGRAPH_ID.fullmatch(words[0])
    text, opened = "", None
    entities: list[Entity] = []
    inside: list[Entity] = []
    names: list[Entity] = []  # the current run of nr words
    for word in words[bool(head) :]:
        if not (match := WORD.fullmatch(word)):
            raise InputError(f"cannot read '{word[:40]}': write word/tag, or [word/tag word/tag]tag")
        opens, letters, tag, closes = match.groups()
        label = _label(tag)
        if names and (label != "nr" or opens):
            entities += _people(names)
            names = []
        if opens:
            if opened is not None:
                raise InputError(f"'{word}' opens a bracket inside another: close the first with ]tag")
            opened, inside = len(text), []
        if label:
            entity = Entity(len(text), len(text) + len(letters), label, letters)
            (inside if opened is not None else names if label == "nr" else entities).append(entity)
        text += letters
        if closes:
            if opened is None:
                raise InputError(f"'{word}' closes a bracket that was not opened: add the [")
            if label := _label(closes):
                entities.append(Entity(opened, len(text), label, text[opened:]))
                inside = [entity for entity in inside if label == "nt" and entity.label == "ns"]
            entities += inside
            opened = None
    if opened is not None:
        raise InputError(f"the bracket before '{text[opened:][:20]}' is never closed: add ]tag")
    return Document(text, head and f"{head[1]}#{int(head[2])}", (*entities, *_people(names)))


def _label(tag: str) -> str | None:
    match = _ENTITY_TAG.fullmatch(tag.lower()) if tag[0] in "nN" else None
    return match and match[1]


def _people(words: Sequence[Entity]) -> Iterator[Entity]:
    """Join each surname to its given name, and keep the people of an unpunctuated list apart."""
    sizes = [len(word.text) for word in words]
    index = 0
    while index < len(words):
        word, count = words[index], 1
        if sizes == [1, 1, 2]:  # a husband's surname before a full name, as in Hong Kong
            count = 3
        elif index + 1 < len(words) and (sizes[index] == 1 or _DOUBLE_SURNAMES.fullmatch(word.text)):
            given = words[index + 1].text
            count += len(given) <= 2 or not given.replace("·", "").isalpha()  # a rare character spelt out: （王旁）
        parts = words[index : index + count]
        yield Entity(word.start, parts[-1].end, "nr", "".join(part.text for part in parts))
        index += count


def render(docs: Iterable[Document]) -> Iterator[str]:
    """Text outside entities is neither cut into words nor given a part of speech: it is tagged x."""
    for doc in docs:
        head = _PARAGRAPH_ID.fullmatch(str(doc.id))
        for start, end, entities in text_lines(doc):
            words = [f"{head[1]}-{int(head[2]):03}/m"] if head else []
            yield "  ".join([*words, *_words(doc.text, start, end, entities)])


def _words(text: str, start: int, end: int, entities: Sequence[Entity]) -> list[str]:
    words: list[str] = []
    starts = [entity.start for entity in entities]
    for entity in outermost(entity for entity in entities if entity.label in LABELS):
        words += _tagged(text[start : entity.start], "x")
        near = entities[bisect_left(starts, entity.start) : bisect_left(starts, entity.end)]
        places = [e for e in near if entity.label == "nt" and e.label == "ns" and entity.contains(e)]
        parts, start = [], entity.start
        for inner in outermost(places):
            if len(inner_words := _tagged(inner.text, "ns")) == 1:
                parts += _tagged(text[start : inner.start], "x") + inner_words
                start = inner.end
        parts += _tagged(text[start : entity.end], "x")
        # Brackets also keep a bare surname from joining the name after it.
        if len(parts) == 1 and not places and not (words and words[-1].endswith("/nr")):
            words += _tagged(entity.text, entity.label)
        elif parts:
            words.append(f"[{'  '.join(parts)}]{entity.label}")
        start = entity.end
    return words + _tagged(text[start:end], "x")


def _tagged(text: str, tag: str) -> list[str]:
    """A `[` is a word of its own, where it cannot be taken for an opening bracket."""
    return [f"{word}/{tag}" for word in re.findall(r"\[|[^\s\[]+", text)]
