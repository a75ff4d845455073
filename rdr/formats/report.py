"""A self-contained HTML page of documents, with their entities, relations and hedges highlighted."""

from collections import Counter
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from markupsafe import Markup

from rdr.document import Document
from rdr.formats import html
from rdr.formats.files import create


def write_report(docs: Iterable[Document], path: Path | str) -> None:
    """Write one document at a time, so that memory stays flat; the totals come last and the page lifts them."""
    totals: Counter[str] = Counter(documents=0, entities=0)

    def counted() -> Iterator[Document]:
        for doc in docs:
            totals.update(documents=1, entities=len(doc.entities or ()))
            totals.update(relation.label for relation in doc.relations or ())
            yield doc

    with create(path) as page:
        for piece in html.stream("report.html", docs=counted(), totals=totals, highlight=highlight):
            page.write(piece.encode())


def highlight(doc: Document) -> Markup:
    """The text with its spans as nested elements. A span that crosses the end of another is closed and reopened."""
    spans = sorted(_spans(doc), key=lambda span: (span[0], -span[1]))
    spans.reverse()
    edges = sorted({0, len(doc.text)}.union(*(span[:2] for span in spans)))
    pieces: list[str] = []
    inside: list[tuple[int, int, str, str]] = []
    for here, following in zip(edges, [*edges[1:], len(doc.text)], strict=True):
        ended = next((depth for depth, span in enumerate(inside) if span[1] <= here), len(inside))
        closed, inside = inside[ended:], inside[:ended]
        opened = [span for span in closed if span[1] > here]
        while spans and spans[-1][0] == here:
            opened.append(spans.pop())
        inside += opened
        pieces += [span[3] for span in reversed(closed)]
        pieces += [span[2] for span in opened]
        pieces.append(escape(doc.text[here:following]))
    # A browser's parser would drop a bare CR or NUL, and the page finds names by offset.
    return Markup("".join(pieces).replace("\r", "&#13;").replace("\0", "\ufffd"))


def _spans(doc: Document) -> Iterator[tuple[int, int, str, str]]:
    """Each span's offsets, with its opening and closing tags."""
    for sentence in doc.sentences or ():
        if sentence.hedged and sentence.start < sentence.end:
            yield sentence.start, sentence.end, '<span class="hedged">', "</span>"
        for cue in sentence.cues or ():
            yield cue.start, cue.end, '<span class="cue">', "</span>"
    for entity in doc.entities or ():
        label = escape(entity.label)
        yield entity.start, entity.end, f'<mark data-label="{label}" title="{label}">', "</mark>"
