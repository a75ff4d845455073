"""Dictionaries, short forms, and names that help each other."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rdr
from rdr.entities.dictionary import Dictionary
from rdr.entities.echoes import with_echoes
from rdr.formats.dictionary import checked, read_dictionary
from rdr.learners.lattice import Spans
from rdr.text.batch import Batch


@pytest.fixture
def with_names(pipeline):
    return lambda entries: rdr.Pipeline(pipeline.model, Dictionary(entries))


def names(doc):
    return [(entity.text, entity.label) for entity in doc.entities]


def links(doc):
    return [(e.text, doc.entities[e.same_as].text) for e in doc.entities if e.same_as is not None]


def test_a_listed_name_wins_and_takes_part_in_relations(with_names):
    doc = with_names({"今天好吃": "nt"})("今天好吃董事长陆知衡表示赞同。")
    assert (doc.entities[0].text, doc.entities[0].score) == ("今天好吃", 1)
    assert [(r.subject.text, r.label, r.object.text) for r in doc.relations] == [("陆知衡", "chief", "今天好吃")]


@pytest.mark.parametrize("name", ["Orvane & Co. Ltd.", "青梧(香港)控股", "好吃！食品", "A.B.C"])
def test_names_with_blanks_and_marks(with_names, name):
    assert (name, "brand") in names(with_names({name: "brand"})(f"据悉{name}已经上市。"))


def test_a_name_never_cuts_into_a_word_or_a_number(with_names):
    found = names(with_names({"ARK": "x", "360": "x"})("SPARKLE售价3600元，ARK与360合作。"))
    assert [name for name in found if name[1] == "x"] == [("ARK", "x"), ("360", "x")]


def test_any_spelling_matches(with_names):
    assert ("雲岫ＡＩ", "x") in names(with_names({"云岫AI": "x"})("這是雲岫ＡＩ的產品。"))


def test_a_listed_place_does_not_break_an_organisation(with_names):
    assert names(with_names({"宁波": "ns"})("宁波大学今天开学。")) == [("宁波大学", "nt"), ("宁波", "ns")]


@given(st.lists(st.text("甲乙丙", min_size=1, max_size=4), min_size=1, unique=True), st.text("甲乙丙", max_size=20))
def test_the_longest_match_wins_in_any_order(listed, text):
    codes = Batch.of([text]).codes
    found, backwards = (Dictionary(dict.fromkeys(order, "x")).find(codes, ("x",)) for order in (listed, listed[::-1]))
    assert found.tolist() == backwards.tolist()
    free = set(range(len(text))).difference(*(range(start, end) for start, end, _ in found))
    assert all(text[start:end] in listed for start, end, _ in found)
    assert max(found[:, 1] - found[:, 0], default=0) == max((len(name) for name in listed if name in text), default=0)
    assert not any(text.startswith(n, at) and free.issuperset(range(at, at + len(n))) for n in listed for at in free)


@pytest.mark.parametrize(
    "content",
    [
        "青梧科技\tnt\n陆知衡\tnr\n".encode(),
        '"青梧科技"\t"nt"\n"陆知衡"\t"nr"\n'.encode("utf-16"),
        "本季度需要重点关注的客户名单\r\n名称,类型\r\n青梧科技,ORG\r\n,\r\n陆知衡,NR\r\n".encode("gbk"),
        '\ufeff"青梧科技";nt\n\n陆知衡 ; nr;\n'.encode(),
    ],
)
def test_dictionary_files_as_people_save_them(tmp_path, content):
    (tmp_path / "names.txt").write_bytes(content)
    assert read_dictionary(tmp_path / "names.txt") == {"青梧科技": "nt", "陆知衡": "nr"}


def test_every_bad_line_is_named(tmp_path):
    (tmp_path / "names.txt").write_text("青梧科技\tnt\n陆知衡\n青梧科技\tnz\n", "utf-8")
    with pytest.raises(rdr.RdrError, match=r"(?s)names.txt, line 2: .*tab.*line 3: .*Keep one"):
        read_dictionary(tmp_path / "names.txt")


@pytest.mark.parametrize(
    "brackets", ["（下称“青梧”）", "(以下简称青梧)", "（股票代码：600000，简称「青梧」）", "（以下简称“青梧”或“公司”）"]
)
def test_a_declared_short_form_is_linked_and_carries_no_relation(pipeline, brackets):
    doc = pipeline(f"青梧精密科技股份有限公司{brackets}董事长陆知衡表示赞同。")
    assert links(doc) == [("青梧", "青梧精密科技股份有限公司")]
    assert [relation.object.text for relation in doc.relations] == ["青梧精密科技股份有限公司"]


def test_a_latin_spelling_is_linked(pipeline):
    doc = pipeline("欧瑞达集团（Orida Group）总裁林德奎斯特（Matilda Lindqvist）发表演讲。")
    assert links(doc) == [("Orida Group", "欧瑞达集团"), ("Matilda Lindqvist", "林德奎斯特")]


@pytest.mark.parametrize("brackets", ["（下称“公司”）", "（下称“甲方”）", "（鹭汀银行持股三成）", "（鹭汀银行）"])
def test_other_brackets_link_nothing(pipeline, brackets):
    assert links(pipeline(f"青梧精密科技股份有限公司{brackets}今日停牌。")) == []


def test_only_a_confident_longer_name_in_the_same_document_helps(pipeline):
    batch = Batch.of(["青梧，青梧，青梧，陆，陆", "青梧"])
    sheet = batch.sheet(pipeline.model.lexicon, np.zeros((0, 2), int))
    offsets = np.array([[0, 2], [3, 5], [6, 8], [9, 10], [11, 12], [13, 15]])
    rows = np.c_[sheet.tokens(offsets), np.array([0, 0, 1, 0, 0, 0], np.int32)]
    before = np.array([0.95, 0.1, 0.1, 0.95, 0.1, 0.1], np.float32)
    assert (with_echoes(Spans(rows, before), batch, sheet).scores > before).tolist() == [False, True] + [False] * 4


def test_a_short_form_holds_for_the_document_but_cuts_no_word(pipeline):
    doc = pipeline("京东方舟股份有限公司（下称“京东”）发布财报。北京东部下雨。京东副总裁陆知衡到场。")
    assert [(e.start, e.label) for e in doc.entities if e.text == "京东"] == [(14, "nt"), (30, "nt")]
    assert "北京" in [entity.text for entity in doc.entities]


def test_links_never_run_in_a_circle(pipeline):
    doc = pipeline("国际航运协会（ISA）发布报告。ISA（国际航运协会）主席出席。")
    assert set(links(doc)) == {("ISA", "国际航运协会")}


def test_a_mapping_is_read_like_a_file():
    assert checked({"青梧科技": "ORG"}) == {"青梧科技": "nt"}
    with pytest.raises(rdr.RdrError, match="not a name and a label"):
        checked({"青梧科技": float("nan")})


@pytest.mark.parametrize("entries", [{"雲岫": "nt", "云岫": "ns"}, {" ": "nt"}, {"长" * 201: "nt"}])
def test_names_that_cannot_be_matched_are_refused(entries):
    with pytest.raises(rdr.RdrError, match="Take it out"):
        Dictionary(entries)
