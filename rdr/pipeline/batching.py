"""Cutting the work to a size that the processor's cache holds: short texts in batches, long ones in passages."""

from collections.abc import Iterable, Iterator

from rdr.document import Document
from rdr.errors import InputError
from rdr.text import MAX_CHARACTERS
from rdr.text.cutting import sentences

LONGEST_PASSAGE = 100_000
"""Names help to find each other, and short forms are linked, within this many characters."""
_BATCH = 30_000


def as_document(text: str | Document) -> Document:
    document = text if isinstance(text, Document) else Document(text)
    if not isinstance(document.text, str):
        raise InputError(f"a text must be a str, not {type(document.text).__name__}. Decode it, or leave it out")
    if len(document.text) > MAX_CHARACTERS:
        raise InputError(f"this text is over {MAX_CHARACTERS:,} characters long. Split it into documents")
    return document


def batches(texts: Iterable[str | Document]) -> Iterator[list[Document]]:
    """A document longer than a passage comes alone."""
    batch: list[Document] = []
    size = 0
    for document in map(as_document, texts):
        if batch and size + len(document.text) > _BATCH:
            yield batch
            batch, size = [], 0
        batch.append(document)
        size += len(document.text) + 4
    if batch:
        yield batch


def passages(text: str) -> Iterator[tuple[int, int]]:
    """The (start, end) of stretches of whole sentences."""
    start = 0
    while len(text) - start > LONGEST_PASSAGE:
        found = sentences(text[start : start + LONGEST_PASSAGE])
        end = start + (found[-1].start if found and found[-1].start else LONGEST_PASSAGE)
        yield start, end
        start = end
    yield start, len(text)
