"""What a format could not hold, found by reading the written file back and counting what is missing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rdr.document import Document
from rdr.formats.corpus.marks import FLAGS

UNJUDGED = "'not judged' marks (the absence of a label now reads as 'there is none')"
UNREVIEWED = "'unreviewed' marks (these guesses now read as gold)"


def losses(docs: Sequence[Document], read_back: Sequence[Document]) -> dict[str, int]:
    """How many of each kind of thing are in `docs`, but not in `read_back`."""
    lost: Counter[str] = Counter()
    before, after = _census(docs), _census(read_back)
    for (kind, _), count in (before - after).items():
        lost[kind] += count
    for flag in FLAGS:
        if invented := (after - before)[f"{flag} flags", False]:
            lost[UNJUDGED] += invented
    return dict(lost)


def _census(docs: Iterable[Document]) -> Counter[tuple[str, Any]]:
    census: Counter[tuple[str, Any]] = Counter()
    for doc in docs:
        letters = len("".join(doc.text.split()))
        census["documents", None] += 1
        census["characters of text", None] += letters
        census["blanks and line breaks", None] += len(doc.text) - letters
        census.update(_contents(doc))
    return census


def _contents(doc: Document) -> Iterator[tuple[str, Any]]:
    """Offsets are left out: they move when a format splits lines or drops blanks."""
    for entity in doc.entities or ():
        yield "entities", (entity.label, "".join(entity.text.split()))
        if entity.same_as is not None:
            yield "links from short forms to full names", entity.text
        if entity.score is not None:
            yield "scores", None
    for relation in doc.relations or ():
        yield "relations", (relation.label, relation.subject.text, relation.object.text)
        if relation.title:
            yield "titles", relation.title
        yield from ((f"{flag} flags", value) for flag in FLAGS if (value := getattr(relation, flag)) is not None)
        if relation.score is not None:
            yield "scores", None
        if relation.reasons:
            yield "explanations", None
    for sentence in doc.sentences or ():
        yield "sentence boundaries" if sentence.hedged is None else "sentences' hedge labels", sentence.hedged
        yield from (("hedge cues", None) for _ in sentence.cues or ())
    if doc.id is not None:
        yield "ids", str(doc.id)
    yield from (("meta fields", key) for key in doc.meta or ())
    if doc.relations == ():
        yield "'judged to have no relation' marks", None
    if doc.relations is None:
        yield UNJUDGED, None
    if doc.reviewed is not None:
        yield "'reviewed' marks" if doc.reviewed else UNREVIEWED, None
