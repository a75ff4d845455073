"""Pointing at an entity by its name, so that nobody counts offsets: `岑远舟`, `澜溪*`, `岑远舟#2`, `"Ada Lin"`."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from rdr.document import Entity
from rdr.errors import InputError

_WORD = re.compile(r'("(?:[^"\\]|\\.)*")(\*?(?:#\d+)?)|[^\s|]+|\|')
_NAME = re.compile(r"(.+?)(\*?)(?:#(\d{1,9}))?\Z", re.DOTALL)
_NEEDS_QUOTES = re.compile(r'[\s"|]|^(former|hedged|unjudged|=|)$')
_INTEGER = re.compile(r"-?\d{1,20}")


class Word(NamedTuple):
    text: str
    quoted: bool = False
    suffix: str = ""
    """The `*` or `#2` after a closing quote."""

    def means(self, keyword: str) -> bool:
        return not self.quoted and self.text.lower() == keyword

    @property
    def value(self) -> str | int:
        """As an id: a bare 7 is a number, while 007 and "7" are text."""
        is_number = not self.quoted and _INTEGER.fullmatch(self.text) and str(int(self.text)) == self.text
        return int(self.text) if is_number else self.text


def words(text: str) -> Iterator[Word]:
    for match in _WORD.finditer(text):
        try:
            yield Word(json.loads(match[1], strict=False), True, match[2]) if match[1] else Word(match[0])
        except ValueError:
            raise InputError(f"cannot read {match[1][:40]}: inside quotes, write a \\ as \\\\") from None


def quote(value: str | int, *, is_id: bool = False) -> str:
    """The word that reads back as `value`."""
    text = str(value)
    misread = Word(text).value != value if is_id else "*" in text or "#" in text
    return json.dumps(text, ensure_ascii=False) if misread or _NEEDS_QUOTES.search(text.lower()) else text


class Mentions:
    """The entities of one document, in reading order, by name."""

    def __init__(self, entities: Sequence[Entity]) -> None:
        self._named: dict[str, list[Entity]] = defaultdict(list)
        self._numbers = {}
        for entity in entities:
            self._named[entity.text].append(entity)
            self._numbers[entity] = len(self._named[entity.text])

    def find(self, word: Word) -> list[Entity]:
        """Every mention that `word` may mean."""
        name, star, number = _NAME.findall("?" + word.suffix if word.quoted else word.text or "?")[0]
        name = word.text if word.quoted else name
        if star:
            fitting = [known for known in self._named if known.startswith(name) and known != name]
            if len(fitting) > 1:
                raise InputError(f"{name}* may be {' or '.join(fitting[:4])}: write more of the name")
            name = fitting[0] if fitting else name
        if name not in self._named:
            tagged = ", ".join(list(self._named)[:12]) or "none"
            raise InputError(f"'{name[:40]}' is not a tagged name: tag it, or use one of this line's ({tagged})")
        found = self._named[name]
        if number and not 1 <= int(number) <= len(found):
            raise InputError(f"there is no {name}#{number}: its mentions are #1 to #{len(found)}")
        return [found[int(number) - 1]] if number else found

    def pair(self, first: Word, second: Word) -> tuple[Entity, Entity]:
        """The nearest two mentions of these names."""
        pairs = [(a, b) for a, b in product(self.find(first), self.find(second)) if a is not b]
        if not pairs:
            raise InputError(f"'{first.text}' and '{second.text}' are one mention: name two")
        return min(pairs, key=lambda pair: max(pair[0].start - pair[1].end, pair[1].start - pair[0].end))

    def name(self, entity: Entity) -> str:
        repeated = len(self._named[entity.text]) > 1
        return quote(entity.text) + (f"#{self._numbers[entity]}" if repeated else "")

    def name_pair(self, first: Entity, second: Entity) -> tuple[str, str] | None:
        """None unless they are two of these entities."""
        held = first != second and first in self._numbers and second in self._numbers
        return (self.name(first), self.name(second)) if held else None
