"""The unit of work: a few hundred documents as bytes, which cross between processes at the cost of a copy."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from rdr.batch.recipe import Recipe
from rdr.document import Document
from rdr.formats import jsonl, rows

if TYPE_CHECKING:
    from rdr.pipeline import Pipeline

CHUNK_BYTES = 1 << 19
"""About a tenth of a second's work."""

_encoder = msgspec.json.Encoder()
_decoder = msgspec.json.Decoder(tuple[str, str | int | None, dict[str, Any] | None])


class Counts(Struct, frozen=True):
    documents: int = 0
    characters: int = 0
    entities: int = 0
    relations: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*map(sum, zip(msgspec.structs.astuple(self), msgspec.structs.astuple(other), strict=True)))


class Piece(Struct, frozen=True):
    """A chunk's results: JSON Lines of documents, or of table rows."""

    lines: bytes
    counts: Counts
    chunk_digest: str
    identity: str


def cut(docs: Iterable[Document]) -> Iterator[bytes]:
    """The cuts depend on the documents alone, so any number of jobs, and a resumed run, see the same chunks."""
    chunk = bytearray()
    for doc in docs:
        _encoder.encode_into((doc.text, doc.id, doc.meta), chunk, -1)
        chunk += b"\n"
        if len(chunk) >= CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    if chunk:
        yield bytes(chunk)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


class Worker:
    """Turns chunks into pieces. It loads the pipeline at first use, in whichever process that happens."""

    def __init__(self, recipe: Recipe, as_rows: bool) -> None:
        self.recipe, self.as_rows = recipe, as_rows

    @cached_property
    def _pipeline(self) -> "Pipeline":
        return self.recipe.load()

    @cached_property
    def identity(self) -> str:
        return f"{self.recipe.identity(self._pipeline)} {'rows' if self.as_rows else 'documents'}"

    def __call__(self, chunk: bytes) -> Piece:
        inputs = [Document(text, id, meta=meta) for text, id, meta in _decoder.decode_lines(chunk)]
        docs = list(self.recipe.apply(self._pipeline, inputs))
        if self.as_rows:
            lines = _encoder.encode_lines(row for doc in docs for row in rows.rows(doc))
        else:
            lines = b"\n".join([*map(jsonl.encode, docs), b""])
        counts = Counts(
            len(docs),
            sum(len(doc.text) for doc in docs),
            sum(len(doc.entities or ()) for doc in docs),
            sum(len(doc.relations or ()) for doc in docs),
        )
        return Piece(lines, counts, digest(chunk), self.identity)
