"""The sentences that two sets are compared by, and those that a correction changed."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rdr.document import Document
from rdr.errors import InputError
from rdr.evaluation.claims import outer_entities
from rdr.formats.splitting import split

RUNS = 100


class Changes(NamedTuple):
    unchanged: list[Document]
    wrong: list[Document]
    right: list[Document]
    """The same sentences as `wrong`, corrected."""


def sentences(docs: Sequence[Document]) -> list[Document]:
    """Each sentence with its outer entities alone, and an id that says which others it must be drawn with.

    Where no ids tell of articles, neighbours are likely to come from the same one, so runs of them stay together.
    """
    if len({doc.article for doc in docs}) == len(docs):
        docs = [replace(doc, id=f"{number * RUNS // len(docs)}#{number}") for number, doc in enumerate(docs)]
    return [sentence for doc in docs for sentence in split(_bare(doc))]


def changes(original: Sequence[Document], corrected: Sequence[Document]) -> Changes:
    """`corrected` may hold every document or only some, in any order; if a text was edited too, all, in order."""
    by_text = {doc.text: number for number, doc in enumerate(original)}
    versions = list(original)
    for number, doc in enumerate(corrected):
        in_place = len(corrected) == len(original) and (doc.text == original[number].text or doc.text not in by_text)
        if not in_place and doc.text not in by_text:
            raise InputError(
                "this text is not in the set that it should correct. Give the set as it was before the correction",
                f"the corrected set, document {doc.id}",
            )
        versions[number if in_place else by_text[doc.text]] = doc
    if 2 * sum(doc.text not in by_text for doc in corrected) > len(corrected):
        raise InputError("most texts of the corrected set are not in the set that it should correct. Check the files")
    found = Changes([], [], [])
    for documents in zip(original, versions, strict=True):
        before, after = (list(split(_bare(doc))) for doc in documents)
        for old, new in zip(before, after, strict=True) if len(before) == len(after) else [map(_bare, documents)]:
            if _names(old) == _names(new):
                found.unchanged.append(old)
            else:
                found.wrong.append(old)
                found.right.append(new)
    if not found.wrong:
        raise InputError("the corrected set has the same entities as the original, so there is no correction to judge")
    return found


def _bare(doc: Document) -> Document:
    return Document(doc.text, doc.id, tuple(sorted(outer_entities(doc), key=lambda entity: entity.start)))


def _names(doc: Document) -> list[tuple[str, str]]:
    """Without offsets, which an edit to the text would shift."""
    return [(entity.text, entity.label) for entity in doc.entities or ()]
