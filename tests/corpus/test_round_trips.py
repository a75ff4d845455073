import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import rdr
from rdr.document import Document, Entity, Relation, Sentence
from rdr.errors import InputError, RdrError
from rdr.formats.corpus import READABLE, read_all
from rdr.formats.corpus.brackets import nestable
from rdr.formats.corpus.losses import UNJUDGED, UNREVIEWED
from rdr.formats.corpus.marks import outermost

AWKWARD = '岑远舟澜溪aO0 \u3000\t\n\r😀[]/\\|#*"=｜】'


@st.composite
def documents(draw, alphabet=AWKWARD):
    text = "澜" + draw(st.text(alphabet, max_size=14)) if draw(st.booleans()) else draw(st.text(alphabet, min_size=1))
    bounds = st.tuples(st.integers(0, len(text)), st.integers(0, len(text))).filter(lambda b: b[0] < b[1])
    labels = st.sampled_from(["nr", "nt", "ns", "nz"])
    spans = draw(st.dictionaries(bounds, labels, max_size=5))
    entities = tuple(nestable(Entity(a, b, label, text[a:b]) for (a, b), label in spans.items()))
    pairs = [(a, b) for a in entities for b in entities if a != b]
    titles = st.none() | st.text(alphabet, min_size=1, max_size=3) | st.just("former")
    relations = tuple(
        Relation(a, b, "chief", draw(titles), draw(st.booleans()), draw(st.booleans()))
        for a, b in (draw(st.lists(st.sampled_from(pairs), unique=True, max_size=3)) if pairs else ())
    )
    id_ = draw(st.none() | st.integers(0, 99) | st.text(alphabet, min_size=1, max_size=4))
    return Document(text, id_, entities, relations, (Sentence(0, len(text), draw(st.booleans())),))


def round_trip(docs, format):
    with tempfile.TemporaryDirectory() as folder:
        lost = rdr.write(docs, Path(folder, "out"), format)
        return read_all(Path(folder, "out"), format=format, encoding="utf-8"), lost


def arrows(doc):
    return [(r.subject, r.label, r.object) for r in doc.relations or ()]


@pytest.mark.parametrize("format", ["jsonl", "inline"])
@given(docs=st.lists(documents(), min_size=1, max_size=3))
def test_our_own_formats_lose_nothing(format, docs):
    assert round_trip(docs, format) == (docs, {})


@pytest.mark.parametrize("format", ["doccano", "label-studio", "brat"])
@given(doc=documents())
def test_the_tools_keep_text_entities_and_relations(format, doc):
    [back], lost = round_trip([doc], format)
    assert (back.text, back.entities, arrows(back), str(back.id)) == (doc.text, doc.entities, arrows(doc), str(doc.id))
    assert not lost.keys() & {"entities", "relations", "ids", "characters of text"}
    if format == "brat" and doc.relations:
        assert back.relations == doc.relations


@pytest.mark.parametrize("format", ["bio", "bioes", "bmes"])
@given(doc=documents(AWKWARD.replace("\n\r", "")).filter(lambda doc: doc.text.strip()))
def test_columns_keep_text_and_outer_entities(format, doc):
    [back], lost = round_trip([doc], format)
    assert (back.text, list(back.entities)) == (doc.text, outermost(doc.entities))
    assert lost.get("entities", 0) == len(doc.entities) - len(back.entities)


@given(doc=documents('岑远舟澜溪aO0😀[]/\\|#"'))
def test_peoples_daily_keeps_text_and_outer_entities(doc):
    [back], lost = round_trip([doc], "peoples-daily")
    assert (back.text, outermost(back.entities)) == (doc.text, outermost(doc.entities))
    assert set(back.entities) <= set(doc.entities)
    assert lost.get("entities", 0) == len(doc.entities) - len(back.entities)


@pytest.mark.parametrize("format", READABLE)
@given(lines=st.lists(st.text(AWKWARD + "nrBIT1-{}:,", max_size=12), max_size=4))
def test_noise_gets_an_error_or_sound_offsets(format, lines):
    with tempfile.TemporaryDirectory() as folder:
        for name in ("a.txt", "a.ann"):
            Path(folder, name).write_text("\n".join(lines), encoding="utf-8")
        try:
            docs = read_all(Path(folder, "a.txt"), format=format, encoding="utf-8")
        except RdrError as error:
            assert "a." in str(error)
        else:
            assert all(doc.text[e.start : e.end] == e.text for doc in docs for e in doc.entities or ())


def test_losses_are_counted(samples):
    docs = rdr.read(samples / "test.txt")
    relations = [r for doc in docs for r in doc.relations]
    nested = sum(len(doc.entities) - len(outermost(doc.entities)) for doc in docs)
    _, lost = round_trip(docs, "bio")
    assert (lost["relations"], lost["entities"]) == (len(relations), nested)
    _, lost = round_trip(docs, "label-studio")
    assert lost == {"titles": sum(bool(r.title) for r in relations), "sentences' hedge labels": len(docs)}
    assert round_trip(docs, "brat")[1] == {"sentences' hedge labels": len(docs)}


@pytest.mark.parametrize("format", ["inline", "doccano", "label-studio", "brat"])
def test_short_forms_and_unlabelled_documents_survive(format):
    full, short = Entity(0, 4, "nt", "澜溪科技"), Entity(5, 7, "nt", "澜溪", same_as=0)
    docs = [
        Document("澜溪科技（澜溪）岑", "a", (full, short, person := Entity(8, 9, "nr", "岑"))),
        Document("未标注", "b"),
    ]
    docs[0] = replace(docs[0], relations=(Relation(person, short, "chief"),))
    assert round_trip(docs, format) == (docs, {})


@pytest.mark.parametrize("format", ["doccano", "label-studio"])
def test_meta_survives_even_under_a_reserved_name(format):
    docs = [
        Document("澜溪", 1, (), meta={"date": "2024-03-13"}),
        Document("澜溪", 2, (), meta={"label": "财经", "id": 5}),
    ]
    assert [doc.meta for doc in round_trip(docs, format)[0]] == [doc.meta for doc in docs]


def test_guesses_and_unjudged_text_never_become_gold_unannounced(samples):
    gold = rdr.read(samples / "test.txt")[0]
    docs = [gold, replace(gold, reviewed=False), replace(gold, relations=None), Document("未标注")]
    back, lost = round_trip(docs, "bio")
    assert (len(back), lost["unlabelled or unreviewed documents"]) == (2, 2)
    assert round_trip(docs, "inline") == (docs, {})
    back, lost = round_trip(docs, "label-studio")
    assert (back[1].reviewed, lost[UNJUDGED]) == (False, 1)
    assert round_trip(docs, "brat")[1][UNREVIEWED] == 1
    with pytest.raises(InputError, match="no document has gold entities"):
        round_trip(docs[3:], "bio")
