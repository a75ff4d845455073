"""Chunkers that learn from IOB columns, and their file."""

import io
import re
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np

from rdr.chunks.tagged import Chunk, Tagged, iob_tags
from rdr.compiled.kernel import Array
from rdr.compiled.table import symbol
from rdr.errors import InputError, ModelError
from rdr.formats import files
from rdr.formats.corpus.columns import spans
from rdr.learners.crf import Crf
from rdr.learners.templates import Template
from rdr.text.folding import fold
from rdr.text.sheet import MARGIN, Sheet

FORMAT = 1
MOST_LABELS = 100
"""The CRF's time grows with their square."""
_BATCH = 1000

WORD, POS, POS_CLASS, SHAPE, FIRST_LETTER, LAST_LETTER, LAST_TWO, LAST_THREE = range(COLUMNS := 8)
TEMPLATES = (
    Template("word", ((WORD, 0),), -2, 2),
    Template("two words", ((WORD, 0), (WORD, 1)), -1, 0),
    Template("POS", ((POS, 0),), -3, 3),
    Template("two POS", ((POS, 0), (POS, 1)), -2, 1),
    Template("three POS", ((POS, 0), (POS, 1), (POS, 2)), -2, 0),
    Template("three POS classes", ((POS_CLASS, 0), (POS_CLASS, 1), (POS_CLASS, 2)), -3, 1),
    Template("word and its POS", ((WORD, 0), (POS, 0)), -1, 1),
    Template("word and next POS", ((WORD, 0), (POS, 1)), -1, 0),
    Template("POS and next word", ((POS, 0), (WORD, 1)), -1, 0),
    Template("word between POS", ((POS, -1), (WORD, 0), (POS, 1))),
    Template("shape", ((SHAPE, 0),), -1, 1),
    Template("first letter", ((FIRST_LETTER, 0),)),
    Template("last letter", ((LAST_LETTER, 0),), -1, 1),
    Template("last two letters", ((LAST_TWO, 0),), -1, 1),
    Template("last three letters", ((LAST_THREE, 0),), -1, 1),
)


@dataclass(frozen=True)
class UnigramChunker:
    """The baseline: each POS tag gets the IOB tag that it most often had."""

    tags: dict[str, str]

    @classmethod
    def train(cls, sentences: Iterable[Tagged]) -> "UnigramChunker":
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for sentence in sentences:
            for pos, tag in zip(sentence.tags, iob_tags(sentence.gold or (), len(sentence.tags)), strict=True):
                counts[pos][tag] += 1
        return cls({pos: tags.most_common(1)[0][0] for pos, tags in counts.items()})

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({tag[2:] for tag in self.tags.values() if tag != "O"}))

    def chunk(self, sentences: Iterable[Tagged]) -> Iterator[tuple[Tagged, list[Chunk]]]:
        for sentence in sentences:
            yield sentence, list(map(Chunk._make, spans([self.tags.get(pos, "O") for pos in sentence.tags])))


@dataclass(frozen=True)
class CrfChunker:
    """The CRF that finds entities, over words and POS tags in place of characters."""

    crf: Crf

    @classmethod
    def train(cls, sentences: Sequence[Tagged], seed: int = 0) -> "CrfChunker":
        from rdr.learners.descent import Descent, refine

        labels = tuple(sorted({chunk.label for sentence in sentences for chunk in sentence.gold or ()}))
        if not 0 < len(labels) <= MOST_LABELS:
            raise InputError(f"the CRF learns 1 to {MOST_LABELS} chunk labels, and this corpus has {len(labels):,}")
        sentences = [sentence for sentence in sentences if sentence.words]
        sheet = _sheet(sentences)
        gold = [
            (start + first, start + end, labels.index(label))
            for sentence, start in zip(sentences, sheet.bounds[:, 0].tolist(), strict=True)
            for first, end, label in sentence.gold or ()
        ]
        return cls(
            refine(
                Crf.blank(labels, TEMPLATES),
                sheet,
                np.array(gold, np.int32),
                Descent(rounds=12, rate=0.15, dropout=0.5),
                seed,
            )
        )

    @property
    def labels(self) -> tuple[str, ...]:
        return self.crf.labels

    def chunk(self, sentences: Iterable[Tagged]) -> Iterator[tuple[Tagged, list[Chunk]]]:
        stream = iter(sentences)
        while batch := list(islice(stream, _BATCH)):
            sheet = _sheet(batch)
            rows, starts = self.crf.spans(sheet).rows, sheet.bounds[:, 0].tolist()
            found: list[list[Chunk]] = [[] for _ in batch]
            for (first, end, label), at in zip(rows.tolist(), sheet.sentence_of(rows[:, 0]).tolist(), strict=True):
                found[at].append(Chunk(first - starts[at], end - starts[at], self.labels[label]))
            yield from zip(batch, found, strict=True)


def _sheet(sentences: Sequence[Tagged]) -> Sheet:
    gap = [(0,) * COLUMNS] * MARGIN
    tokens, bounds = gap.copy(), []
    for sentence in sentences:
        bounds.append((len(tokens), len(tokens) + len(sentence.words)))
        tokens += [*map(_facts, sentence.words, sentence.tags), *gap]
    return Sheet(np.ascontiguousarray(np.array(tokens, np.int32).T), np.array(bounds, np.int32))


@lru_cache(1 << 16)
def _facts(word: str, pos: str) -> tuple[int, ...]:
    word = re.sub(r"\d", "0", fold(word)).encode(errors="replace").decode()
    shape = "".join("A" if c.isupper() else "a" if c.isalpha() else c for c in word)
    word = word.lower()
    facts = word, pos, pos[:1], re.sub(r"(.)\1+", r"\1", shape), word[:1], word[-1:], word[-2:], word[-3:]
    return tuple(map(symbol, facts))


class _Stored(msgspec.Struct):
    format: int
    unigram: UnigramChunker | None = None
    crf: CrfChunker | None = None


def save(chunker: UnigramChunker | CrfChunker, path: Path | str) -> None:
    """One NumPy archive: the arrays, and the rest as JSON. Nothing in it is code."""
    arrays: dict[str, Array] = {}

    def name(array: Array) -> str:
        arrays[key := f"array{len(arrays)}"] = array
        return key

    stored = _Stored(FORMAT, crf=chunker) if isinstance(chunker, CrfChunker) else _Stored(FORMAT, chunker)
    arrays["chunker"] = np.frombuffer(msgspec.json.encode(stored, enc_hook=name), np.uint8)
    np.savez_compressed(archive := io.BytesIO(), allow_pickle=False, **arrays)
    with files.atomic(path) as temporary:
        temporary.write_bytes(archive.getvalue())


def is_saved(path: Path | str) -> bool:
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return file.read(4) == b"PK\x03\x04"


def load(path: Path | str) -> UnigramChunker | CrfChunker:
    try:
        with Path(path).open("rb") as file, np.load(file) as arrays:
            structure = arrays["chunker"].tobytes()
            if (version := msgspec.json.decode(structure)["format"]) > FORMAT:
                raise ModelError(f"{path} is in chunker format {version}, newer than this rdr's {FORMAT}. Upgrade rdr")
            stored = msgspec.json.decode(structure, type=_Stored, dec_hook=lambda _, name: arrays[name])
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error, msgspec.DecodeError):
        stored = _Stored(FORMAT)
    if chunker := stored.crf or stored.unigram:
        return chunker
    raise ModelError(f"{path} is damaged, or is not a chunker. Name a file that `rdr chunk train -o` wrote")
