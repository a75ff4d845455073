import json

import pytest
from graph.examples import doc
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import rdr
from rdr.document import Document, Entity, Relation
from rdr.errors import InputError
from rdr.formats import files, jsonl
from rdr.formats.splitting import split
from rdr.web import drafts
from rdr.web.keeping import ConflictError
from rdr.web.labelling import Labelling

RAW = [Document("澜溪科技董事长岑远舟出席会议。今天天气很好。\n栖云银行副行长闻若溪致辞。今天天气很好。", "a")]


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.jsonl"


def decide(session, position, done=True, suggest=False, **changes):
    view = session.view(position)
    return session.decide(position, view["revision"], jsonl.from_dict(view["document"] | changes), done, suggest)


def texts(session):
    return [session.view(position)["document"]["text"] for position in range(len(session.pending()))]


def test_sentences_come_once_each_and_least_certain_first(pipeline, output, samples):
    assert len(texts(Labelling(pipeline, RAW, output))) == 3
    session = Labelling(pipeline, drafts.read(samples / "articles.csv"), output.with_name("other.jsonl"))
    certainties = list(drafts.certainties(pipeline, map(Document, texts(session))))
    assert certainties == sorted(certainties)
    assert certainties[0] < certainties[-1]


def test_only_confirmed_sentences_are_gold_and_work_resumes(pipeline, output):
    session = Labelling(pipeline, RAW, output)
    order = texts(session)
    decide(session, 1, done=False, entities=[], relations=[])
    decide(session, 2)
    assert [(d.text, d.entities is not None) for d in rdr.read(output)] == [(order[1], False), (order[2], True)]
    assert b'"score"' not in output.read_bytes()
    session.file.close()

    for source in RAW, drafts.read(output):
        again = Labelling(pipeline, source, output)
        assert texts(again) == [order[2], order[1], *order[: source is RAW]]
        assert again.pending()[:2] == [False, True]
        assert again.view(1)["document"]["entities"] == []
        again.file.close()


def test_extraction_results_are_guesses_and_a_corpus_is_gold(pipeline, output):
    guesses = [replace(pipeline(text), id=text) for text in ("澜溪科技董事长岑远舟", "今天天气很好")]
    session = Labelling(pipeline, guesses, output)
    assert session.pending() == [True, True]
    session.file.close()

    session = Labelling(pipeline, [doc("陆听澜", "青禾大学", id="g", score=None), *RAW], output)
    assert session.pending() == [False, True, True, True]
    decide(session, 1)
    assert rdr.read(output)[0].id == "g"


def test_given_entities_win_and_the_model_adds_the_rest(pipeline):
    given = Entity(0, 6, "nt", "北京大学新馆")
    filled = drafts.prelabel(pipeline, Document("北京大学新馆馆长岑远舟", entities=(given,)))
    assert [e for e in filled.entities if e.label == "nt"] == [given]
    assert Entity(8, 11, "nr", "岑远舟") in filled.entities
    assert filled.relations is not None


def test_suggestions_leave_judged_pairs_alone(pipeline, output):
    session = Labelling(pipeline, [Document("澜溪科技董事长岑远舟，栖云银行行长闻若溪", 1)], output)
    spans = [(0, 4, "nt"), (7, 10, "nr"), (11, 15, "nt"), (17, 20, "nr")]
    entities = [{"start": start, "end": end, "label": label} for start, end, label in spans]
    decide(session, 0, done=False, entities=entities[:2], relations=[])
    view = decide(session, 0, done=False, suggest=True, entities=entities)
    assert [(r["subject"], r["object"], r["label"]) for r in view["document"]["relations"]] == [(3, 2, "chief")]


def test_a_stale_tab_a_second_server_and_an_outside_edit_lose_nothing(pipeline, output):
    session = Labelling(pipeline, RAW, output)
    stale = session.view(0)
    decide(session, 0)
    with pytest.raises(ConflictError):
        session.decide(0, stale["revision"], Document(stale["document"]["text"]), True, False)
    with pytest.raises(InputError, match="another `rdr serve`"):
        Labelling(pipeline, RAW, output)
    output.write_bytes(edited := output.read_bytes() + b'{"text": "mine"}\n')
    with pytest.raises(InputError, match="another program"):
        decide(session, 1)
    assert output.read_bytes() == edited


def test_a_decision_that_cannot_be_saved_does_not_count(pipeline, output, monkeypatch):
    session = Labelling(pipeline, RAW, output)
    decide(session, 0)
    saved = output.read_bytes()

    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(files, "move_into_place", full)
    with pytest.raises(OSError, match="No space"):
        decide(session, 1)
    assert (session.pending(), output.read_bytes()) == ([False, True, True], saved)


def test_suspects_are_corrected_within_the_whole_corpus(pipeline, output, tmp_path):
    docs = [
        doc("岑远舟", "澜溪科技", id="a"),
        replace(doc("闻若溪", "栖云银行"), relations=None),
        doc("陆听澜", "青禾"),
    ]
    (corpus := tmp_path / "c.jsonl").write_bytes(b"\n".join(map(jsonl.encode, docs)))
    (audit := tmp_path / "audit.json").write_text(json.dumps({"suspects": [{"id": 2}, {"id": "a"}]}))
    session = Labelling(pipeline, drafts.read(corpus), output, drafts.read_suspects(audit))
    assert texts(session) == [docs[1].text, docs[0].text]
    decide(session, 0, entities=[{"start": 0, "end": 2, "label": "nt"}], relations=[])
    corrected = rdr.read(output)
    assert [d.text for d in corrected] == [d.text for d in docs]
    assert (corrected[1].entities, corrected[1].relations) == ((Entity(0, 2, "nt", "栖云"),), None)
    assert (corrected[0], corrected[2].relations) == (docs[0], docs[2].relations)
    session.file.close()

    assert Labelling(pipeline, drafts.read(corpus), output, {"2": "", "a": ""}).pending() == [False, True]
    with pytest.raises(InputError, match="no document 'z'"):
        Labelling(pipeline, docs, tmp_path / "other.jsonl", {"z": ""})


@given(st.text("岑𠮷。\n ", min_size=2, max_size=30).filter(str.strip), st.data())
def test_cutting_into_sentences_keeps_every_label(text, data):
    spans = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    entities = [Entity(a, b, f"e{n}", text[a:b]) for n, (a, b) in enumerate(data.draw(st.lists(spans, max_size=4)))]
    relations = tuple(Relation(a, b, "r") for a, b in zip(entities[::2], entities[1::2], strict=False))
    pieces = [jsonl.decode(jsonl.encode(p)) for p in split(Document(text, 1, tuple(entities), relations))]
    assert sorted((e.label, e.text) for p in pieces for e in p.entities) == [(e.label, e.text) for e in entities]
    assert sum(len(piece.relations) for piece in pieces) == len(relations)
    assert "".join("".join(piece.text for piece in pieces).split()) == "".join(text.split())
