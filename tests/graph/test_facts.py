import pytest
from graph.examples import doc
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from rdr.document import Document, Entity, Relation
from rdr.errors import InputError
from rdr.graph import merge
from rdr.graph.dates import date_of


def triples(graph):
    return [(fact.subject.name, fact.label, fact.object.name, fact.count) for fact in graph.facts]


def test_mentions_merge_across_scripts_with_dates_titles_and_best_evidence():
    graph = merge(
        [
            doc("岑遠舟", "瀾溪科技", title="董事長", date="2024-03-05", score=0.7),
            doc("岑远舟", "澜溪科技", title="总裁", date="2023/1/2", score=0.95, id="best"),
            doc("岑远舟", "澜溪科技", title="董事长", date="2024年12月1日", score=0.8),
        ]
    )
    (fact,) = graph.facts
    assert triples(graph) == [("岑远舟", "chief", "澜溪科技", 3)]
    assert (fact.first_date, fact.last_date, fact.documents) == ("2023-01-02", "2024-12-01", 3)
    assert fact.titles == ("董事長", "总裁")
    assert fact.subject.aliases == ("岑遠舟",)
    best = fact.evidence[0]
    assert (best.document, best.sentence, best.score) == ("best", "澜溪科技总裁岑远舟", 0.95)
    assert best.sentence[slice(*best.subject_span)] == "岑远舟"


def test_only_linked_short_forms_join_their_full_name():
    full, short = Entity(0, 6, "nt", "澜溪科技公司"), Entity(7, 9, "nt", "澜溪", same_as=0)
    person = Entity(11, 14, "nr", "岑远舟")
    linked = Document("澜溪科技公司。澜溪总裁岑远舟", "a", (full, short, person), (Relation(person, short, "chief"),))
    graph = merge([linked, doc("岑远舟", "澜溪科技公司"), doc("岑远舟", "澜溪")])
    assert triples(graph) == [("岑远舟", "chief", "澜溪科技公司", 2), ("岑远舟", "chief", "澜溪", 1)]
    assert graph.facts[0].object.aliases == ("澜溪",)


def test_links_in_a_circle_end():
    a, b = Entity(0, 2, "nt", "澜溪", same_as=1), Entity(2, 4, "nt", "栖云", same_as=0)
    person = Entity(4, 7, "nr", "岑远舟")
    assert len(merge([Document("澜溪栖云岑远舟", None, (a, b, person), (Relation(person, a, "chief"),))]).facts) == 1


@pytest.mark.parametrize("person", ["王某", "李某某", "陈某杰", "张XX", "王*明", "王", "老王", "小岑", "阿舟", "歐陽"])
def test_vague_people_stay_apart_even_under_one_id(person):
    graph = merge([doc(person, "澜溪科技", id=1), doc(person, "澜溪科技", id=1)])
    assert len(graph.facts) == 2
    assert len(graph.nodes) == 3
    assert graph.facts[0].subject.scope == "in 1"


@pytest.mark.parametrize(
    "body",
    [
        *("教育局", "市教育局", "縣公安局", "文旅局", "农业农村局", "住房和城市建设局", "自治区教育厅", "高新区管委会"),
        *("人民医院", "第一中学", "二中", "总工会", "某公司", "A公司"),
    ],
)
def test_generic_organisations_stay_apart(body):
    assert len(merge([doc("岑远舟", body), doc("岑远舟", body)]).facts) == 2


@pytest.mark.parametrize(
    "body", ["澜溪县教育局", "国家环保局", "栖云医院", "青禾大学", "工商银行", "栖云俱乐部", "立法院", "万科", "本田"]
)
def test_named_organisations_merge(body):
    graph = merge([doc("岑远舟", body), doc("闻若溪", body)])
    assert len(graph.nodes) == 3


def test_a_marked_place_names_a_public_body():
    docs = [doc("岑远舟", "江湾教育局")] * 2
    placed = [replace(d, entities=(*d.entities, Entity(0, 2, "ns", "江湾"))) for d in docs]
    assert (len(merge(docs).facts), len(merge(placed).facts)) == (2, 1)


def test_vague_names_merge_within_a_document():
    once = doc("王某", "教育局")
    (fact,) = merge([replace(once, relations=once.relations * 2)]).facts
    assert (fact.count, fact.documents) == (2, 1)


def test_a_bare_ministry_is_the_same_only_for_the_same_person():
    graph = merge([doc("岑远舟", "外交部"), doc("岑远舟", "外交部"), doc("闻若溪", "外交部")])
    assert [(fact.count, fact.object.scope) for fact in graph.facts] == [(2, "of 岑远舟"), (1, "of 闻若溪")]


@pytest.mark.parametrize(
    ("reports", "former", "hedged"),
    [
        ([("2020", ""), ("2021", ""), ("2023", "former")], True, False),
        ([("2020", "former"), ("2023", "")], False, False),
        ([(None, ""), (None, "former")], True, False),
        ([(None, ""), (None, ""), (None, "former")], False, False),
        ([("2020", "hedged"), ("2021", "")], False, False),
        ([("2020", ""), ("2021", "former hedged")], False, False),
        ([("2020", "former"), ("2021", "hedged")], True, False),
        ([("2020", "hedged")], False, True),
    ],
)
def test_the_latest_firm_reports_decide_the_state(reports, former, hedged):
    docs = [doc("岑远舟", "澜溪科技", date=d, former="former" in s, hedged="hedged" in s) for d, s in reports]
    for order in docs, docs[::-1]:
        (fact,) = merge(order).facts
        assert (fact.former, fact.hedged, fact.count) == (former, hedged, len(docs))
        assert bool(merge(order, current=True).facts) == bool(merge(order, current=True).nodes) != (former or hedged)


def test_rumoured_and_past_titles_are_no_part_of_a_current_post():
    docs = [
        doc("岑远舟", "澜溪科技", title="总经理", date="2020", former=True, score=1),
        doc("岑远舟", "澜溪科技", title="总裁", date="2021", score=0.6),
        doc("岑远舟", "澜溪科技", title="董事长", date="2022", hedged=True, score=1),
    ]
    (fact,) = merge(docs).facts
    assert fact.titles == ("总裁",)
    assert [evidence.date for evidence in fact.evidence] == ["2021", "2020", "2022"]
    assert merge(docs, min_score=0.7).facts[0].former


@given(
    st.lists(st.tuples(st.sampled_from(["岑远舟", "岑遠舟", "王某"]), st.sampled_from(["澜溪", "教育局", "外交部"])))
)
def test_every_mention_is_counted_once_in_any_order(pairs):
    docs = [doc(*pair) for pair in pairs]
    assert sum(fact.count for fact in merge(docs).facts) == len(docs)
    assert sorted(triples(merge(docs))) == sorted(triples(merge(docs[::-1])))


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-05", "2024/3/5 8:00", "2024.03.05", "2024年3月5日 星期二", "２０２４年０３月０５日", 20240305),
        *(20240305.0, "2024-03-05T23:00:00Z", "Tue, 05 Mar 2024 08:00:00 CST", "March 5, 2024", "5-Mar-24"),
        *(45356, 1709568000, 1709568000000, "二〇二四年三月五日", "民國113年3月5日"),
    ],
)
def test_dates_as_people_write_them(written):
    assert date_of(Document("", meta={" Publish_Time": written})) == "2024-03-05"


@pytest.mark.parametrize("written", ["01/02/2024", "昨天", "3月5日", "2024-13-45", "03-25", "12:30", "25/03/24"])
def test_a_date_is_never_guessed(written):
    docs = [doc("岑远舟", "澜溪科技", date=written, id="a7")]
    with pytest.raises(InputError, match=r"document a7.*--date-format"):
        merge(docs)
    faults = []
    assert merge(docs, on_error=faults.append).facts[0].first_date is None
    assert len(faults) == 1


def test_date_column_and_format():
    docs = [replace(doc("岑远舟", "澜溪科技"), meta={"见报": "01/02/2024", "date": "1999"})]
    assert merge(docs, date_column="见报", date_format="%d/%m/%Y").facts[0].last_date == "2024-02-01"
    with pytest.raises(InputError, match="no document has a date"):
        merge(docs, date_column="day")
