from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rdr
from rdr.document import Document, Entity
from rdr.formats import jsonl
from rdr.pipeline import batching
from rdr.text import fold

PIECES = [
    "陆知衡",
    "青梧科技",
    "董事长",
    "宁波大学",
    "位于杭州的",
    "（下称“青梧”）",
    "Orvane Labs",
    "、",
    "。",
    "，",
    " ",
    "\r\n",
    "🎉",
    "𠮷",
    "(",
    ")",
    "可能",
    "12",
]
TEXTS = st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=30).map("".join))


def facts(doc):
    return {(r.subject.text, r.label, r.object.text, r.title) for r in doc.relations}


def names(doc):
    return [(entity.text, entity.label) for entity in doc.entities]


@given(TEXTS)
def test_any_text_gives_a_sound_document(pipeline, text):
    doc = pipeline(text, explain=True)
    for entity in doc.entities:
        assert text[entity.start : entity.end] == entity.text
        assert fold(entity.text).strip(" \n") == fold(entity.text) != ""
        assert 0 < entity.score <= 1
    for relation in doc.relations:
        assert relation.label in pipeline.pair_labels[relation.subject.label, relation.object.label]
        assert 0 < relation.score <= 1
        assert relation.title is None or relation.title in text
    assert jsonl.decode(jsonl.encode(doc)) == doc


@given(st.lists(TEXTS, max_size=6))
def test_a_text_gives_the_same_result_in_any_batch(pipeline, texts):
    assert list(pipeline.pipe(texts)) == [pipeline(text) for text in texts]


@pytest.mark.parametrize(
    "text",
    [
        "陆知衡出任青梧科技董事长。",
        "\u3000\u3000陆知衡\t出任  青梧科技董事长",
        "🚀👨‍👩‍👧陆知衡出任青梧科技董事长。",
        "晴转多云。\r\n陆知衡出任青梧科技董事长。  ",
        "3.陆知衡出任青梧科技董事长，持股0.5%。",
        "微风拂面，" * 119 + "陆知衡出任青梧科技董事长。",
        "青梧科技（Qingwu Tech）董事长陆知衡表示赞同。",
    ],
)
def test_what_surrounds_a_fact_does_not_change_it(pipeline, text):
    assert facts(pipeline(text)) == {("陆知衡", "chief", "青梧科技", "董事长")}


@pytest.mark.parametrize("dot", "·•・‧")
def test_foreign_names_with_any_dot(pipeline, dot):
    assert facts(pipeline(f"欧瑞达集团总裁玛蒂尔达{dot}林德奎斯特发表演讲。")) == {
        (f"玛蒂尔达{dot}林德奎斯特", "chief", "欧瑞达集团", "总裁")
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("雲岫電子公司總經理葉書瑤出席典禮。", {("葉書瑤", "chief", "雲岫電子公司", "總經理")}),
        ("陆知衡上午经过鹭汀银行门口，下午返回杭州。", set()),
        (
            "青梧科技总裁陆知衡会见鹭汀银行副行长叶书瑶。",
            {("陆知衡", "chief", "青梧科技", "总裁"), ("叶书瑶", "employee", "鹭汀银行", "副行长")},
        ),
        (
            "总部位于杭州的青梧科技研究员陆知衡、叶书瑶参会。",
            {
                ("青梧科技", "located-in", "杭州", None),
                ("陆知衡", "employee", "青梧科技", "研究员"),
                ("叶书瑶", "employee", "青梧科技", "研究员"),
            },
        ),
        (
            "衡岳（无锡）机械有限公司总经理陆知衡到场。",
            {
                ("衡岳（无锡）机械有限公司", "located-in", "无锡", None),
                ("陆知衡", "chief", "衡岳（无锡）机械有限公司", "总经理"),
            },
        ),
        ("陆知衡创办青梧科技", {("陆知衡", "chief", "青梧科技", None)}),
        ("", set()),
    ],
)
def test_kinds_of_sentence(pipeline, text, expected):
    assert facts(pipeline(text)) == expected


@pytest.mark.parametrize(
    ("text", "former", "hedged"),
    [
        ("鹭汀银行前行长叶书瑶出席论坛。", True, False),
        ("叶书瑶曾任鹭汀银行行长。", True, False),
        ("消息称，叶书瑶或将出任鹭汀银行行长。", False, True),
        ("鹭汀银行行长叶书瑶预计房价可能回落。", False, False),
    ],
)
def test_flags(pipeline, text, former, hedged):
    [relation] = pipeline(text).relations
    assert (relation.former, relation.hedged) == (former, hedged)


def test_the_hard_cases(pipeline, data):
    for gold in rdr.read(data / "hard-cases.jsonl"):
        found = pipeline(gold.text)
        assert {(e.start, e.end, e.label) for e in found.entities} == {(e.start, e.end, e.label) for e in gold.entities}
        assert facts(found) == facts(gold)
        assert {(r.former, r.hedged) for r in found.relations} == {(r.former, r.hedged) for r in gold.relations}


def test_the_classic_features(pipeline):
    doc = Document(
        "国家环保局局长解振华庄重宣布", entities=(Entity(0, 5, "nt", "国家环保局"), Entity(7, 10, "nr", "解振华"))
    )
    [features] = pipeline.pair_features(doc)
    sides = ("2 before", "1 before", "1 after", "2 after")
    assert [features[f"character {side} the object"] for side in sides] == ["-", "-", "局", "长"]
    assert [features[f"character {side} the subject"] for side in sides] == ["局", "长", "庄", "重"]
    assert (features["POS 1 after the object"], features["distance"]) == ("n", 2)
    assert features["types and order"] == "nr–nt, object first"
    [candidate] = pipeline.candidates(doc)
    assert sum(candidate.probabilities.values()) == pytest.approx(1)
    assert max(candidate.probabilities, key=candidate.probabilities.get) == "chief"


def test_reasons_quote_the_sentence(pipeline):
    [relation] = pipeline("青梧科技董事长陆知衡表示赞同。", explain=True).relations
    assert any("董事长" in reason.feature and reason.weight > 0 for reason in relation.reasons)


def test_min_score(pipeline, samples):
    text = (samples / "articles" / "lanxi-acquisition.txt").read_text("utf-8")
    every = pipeline(text).relations
    middle = sorted(relation.score for relation in every)[len(every) // 2]
    assert pipeline(text, min_score=middle).relations == tuple(r for r in every if r.score >= middle) != every


def test_a_long_document_keeps_its_offsets_and_links(pipeline, monkeypatch):
    text = "青梧科技股份有限公司（下称“青梧科技”）董事长陆知衡表示赞同。今天有雨。\n" * 40
    whole = pipeline(text)
    monkeypatch.setattr(batching, "LONGEST_PASSAGE", 190)
    parts = pipeline(text)
    assert parts.sentences == whole.sentences
    assert [(e.start, e.text) for e in parts.entities] == [(e.start, e.text) for e in whole.entities]
    assert len(parts.relations) == 40
    assert {parts.entities[e.same_as].text for e in parts.entities if e.same_as is not None} == {"青梧科技股份有限公司"}


def test_threads_share_a_pipeline(pipeline, samples):
    texts = [path.read_text("utf-8") for path in (samples / "articles").iterdir()] * 8
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pipeline, texts)) == list(pipeline.pipe(texts))


@pytest.mark.parametrize("bad", [None, b"bytes", 3.5])
def test_what_is_not_text_is_refused(pipeline, bad):
    with pytest.raises(rdr.RdrError, match="must be a str"):
        pipeline(bad)


def test_pipe_refuses_one_string(pipeline):
    with pytest.raises(rdr.RdrError, match="many texts"):
        pipeline.pipe("一句话")
