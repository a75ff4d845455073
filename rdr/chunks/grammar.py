"""Tag-pattern grammars: cascades of stages, run by NLTK's chunk parser."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from rdr.chunks import patterns
from rdr.chunks.tagged import Chunk, Tagged
from rdr.chunks.tagging import tag
from rdr.document import Document, Entity
from rdr.errors import InputError
from rdr.formats import files
from rdr.text.lexicon import Lexicon

SHIPPED = {path.stem: path for path in sorted(Path(__file__).with_name("grammars").glob("*.txt"))}
LONGEST_GRAMMAR = 1_000_000

_HEADING = re.compile(r"([^<>{}(:：]*)[:：](.*)")


class _Stage(NamedTuple):
    label: str
    rules: list[tuple[Any, str]]
    """NLTK's rules, each with its place."""

    def apply(self, string: Any) -> None:
        for rule, place in self.rules:
            try:
                rule.apply(string)
            except TimeoutError:
                raise InputError("this rule takes too long. Avoid a repeat of repeats, as in (<n>+)+", place) from None


@dataclass(frozen=True)
class Grammar:
    source: str
    stages: list[_Stage] = field(repr=False, compare=False)

    @classmethod
    def read(cls, name_or_path: Path | str, encoding: str | None = None) -> "Grammar":
        """A file, a shipped grammar's name, or the text of a grammar."""
        name = str(name_or_path)
        if "<" in name or "＜" in name:
            return cls.of(name)
        path = Path(name) if Path(name).is_file() else SHIPPED.get(name.lower(), Path(name))
        if not path.exists() or path.is_dir():
            raise InputError(
                f"there is no such grammar. Name a file, or one of: {', '.join(SHIPPED)}", files.place(name)
            )
        return cls.of(files.read_text(path, encoding, limit=LONGEST_GRAMMAR), files.place(path))

    @classmethod
    def of(cls, source: str, name: str = "the grammar") -> "Grammar":
        stages: list[_Stage] = []
        for number, line in enumerate(re.split(r"\r\n|\r|\n", source), 1):
            rule, place = patterns.without_comment(line), f"{name}, line {number}"
            if heading := _HEADING.fullmatch(rule):
                label, rule = heading[1].strip(), heading[2].strip()
                if not re.fullmatch(r"[\w-]+", label):
                    raise InputError(f"'{label}' cannot name a stage. Use letters, digits, _ and - alone", place)
                stages.append(_Stage(label, []))
            if rule and not stages:
                raise InputError("this rule belongs to no stage. Put a name before it, as in NP: {<a>*<n.*>+}", place)
            if rule:
                stages[-1].rules.append((_compiled(rule, place), place))
        if not any(stage.rules for stage in stages):
            raise InputError("this holds no rule. Write one such as NP: {<a>*<n.*>+}", name)
        return cls(source, stages)

    @classmethod
    def matching(cls, pattern: str) -> "Grammar":
        """The grammar whose chunks match a tag pattern, or a rule with a context; or else what `read` takes."""
        if _HEADING.match(pattern) or not re.search("[<＜]", pattern):
            return cls.read(pattern)
        rule = pattern if re.search(r"[{｛]\s*[(（<＜]", pattern) else f"{{{pattern}}}"
        return cls(pattern, [_Stage("MATCH", [(_compiled(rule, "the pattern"), "the pattern")])])

    @property
    def labels(self) -> tuple[str, ...]:
        """A stage whose name starts with `_` only prepares for later ones, and its chunks are not given out."""
        return tuple(dict.fromkeys(stage.label for stage in self.stages if not stage.label.startswith("_")))

    def chunk(self, sentences: Iterable[Tagged]) -> Iterator[tuple[Tagged, list[Chunk]]]:
        return ((sentence, self.parse(sentence)) for sentence in sentences)

    def parse(self, sentence: Tagged) -> list[Chunk]:
        """Each stage sees the chunks of earlier ones as single tokens, tagged with their labels."""
        from nltk.chunk.regexp import ChunkString
        from nltk.tree import Tree

        shown = map(patterns.shown, sentence.words, sentence.tags)
        tokens: list[Any] = [((at, at + 1), token) for at, token in enumerate(shown)]
        chunks: list[Chunk] = []
        string = None
        for stage in self.stages if tokens else ():
            string = string or ChunkString(Tree("S", tokens), debug_level=0)
            stage.apply(string)
            if "{" not in repr(string):  # most stages find nothing, and then the string serves the next one
                continue
            tokens, string = list(string.to_chunkstruct()), None
            for at, piece in enumerate(tokens):
                if type(piece) is Tree:
                    first, end = piece[0][0][0], piece[-1][0][1]
                    tokens[at] = (first, end), patterns.shown("".join(sentence.words[first:end]), stage.label)
                    chunks.append(Chunk(first, end, stage.label))
        given = [chunk for chunk in reversed(chunks) if not chunk.label.startswith("_")]
        return sorted(dict.fromkeys(given), key=lambda chunk: (chunk.first, -chunk.end))

    def search(self, sentences: Iterable[Tagged]) -> Counter[tuple[str, str]]:
        """How often each (label, text) is a chunk."""
        return Counter(
            (chunk.label, sentence.text(chunk)) for sentence, chunks in self.chunk(sentences) for chunk in chunks
        )

    def extend(self, document: Document, lexicon: Lexicon) -> Document:
        """The document with every chunk as an entity too."""
        old = document.entities or ()
        known = {(entity.start, entity.end, entity.label) for entity in old}
        new = []
        for sentence, chunks in self.chunk(tag(document, lexicon)):
            assert sentence.offsets
            for first, last, label in chunks:
                start, end = sentence.offsets[first][0], sentence.offsets[last - 1][1]
                if (start, end, label) not in known:
                    new.append(Entity(start, end, label, document.text[start:end]))
        return _with_entities(document, new)


def _compiled(rule: str, place: str) -> Any:
    try:
        return patterns.compile_rule(rule)
    except (ValueError, re.error) as error:
        raise InputError(str(error)[:300], place) from None


def _with_entities(document: Document, new: list[Entity]) -> Document:
    """The entities stay in text order, so `same_as` is renumbered, in the relations' entities too."""
    entities = [*(document.entities or ()), *new]
    order = sorted(range(len(entities)), key=lambda at: (entities[at].start, -entities[at].end))
    numbers = {old: number for number, old in enumerate(order)}

    def moved(entity: Entity) -> Entity:
        return entity if entity.same_as is None else replace(entity, same_as=numbers[entity.same_as])

    relations = document.relations and tuple(
        replace(relation, subject=moved(relation.subject), object=moved(relation.object))
        for relation in document.relations
    )
    return replace(document, entities=tuple(moved(entities[at]) for at in order), relations=relations)
