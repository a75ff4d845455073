from html.parser import HTMLParser

import pytest
from graph.examples import doc
from hypothesis import given
from hypothesis import strategies as st

from rdr.document import Document, Entity, Sentence
from rdr.formats.report import highlight, write_report


class Coverage(HTMLParser):
    """Each character of a fragment, with the labels and classes of the elements around it."""

    def __init__(self, fragment):
        super().__init__()
        self.open, self.characters = [], []
        self.feed(fragment)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.open.append((tag, attributes[0][1]))

    def handle_endtag(self, tag):
        assert self.open.pop()[0] == tag

    def handle_data(self, data):
        self.characters += [(character, sorted(name for _, name in self.open)) for character in data]


@given(st.text("岑𠮷😀<>&\"' \r\n", min_size=1), st.data())
def test_highlighting_keeps_the_text_and_covers_each_span_exactly(text, data):
    spans = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    entities = [Entity(a, b, f'"><i{n}', text[a:b]) for n, (a, b) in enumerate(data.draw(st.lists(spans, max_size=5)))]
    start, end = data.draw(spans)
    sentences = Sentence(start, end, True), Sentence(len(text), len(text), True)
    parsed = Coverage(highlight(Document(text, entities=tuple(entities), sentences=sentences)))
    assert not parsed.open
    assert parsed.characters == [
        (character, sorted([e.label for e in entities if e.start <= at < e.end] + ["hedged"] * (start <= at < end)))
        for at, character in enumerate(text)
    ]


def test_a_report_is_written_as_documents_come_and_never_left_half_done(tmp_path):
    def docs():
        yield from [doc("岑远舟", "澜溪科技")] * 500
        (partial,) = tmp_path.iterdir()
        assert partial.stat().st_size > 100_000
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_report(docs(), tmp_path / "report.html")
    assert not list(tmp_path.iterdir())
