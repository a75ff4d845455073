"""Scoring, on documents built by hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from rdr.document import Document, Entity, Relation, Sentence
from rdr.errors import InputError
from rdr.evaluation import score
from rdr.evaluation.claims import layers

TEXT = "北京澜溪学院前院长岑远舟和裴望舒在杭州见到岑远舟"


def entity(name, label, after=0):
    start = TEXT.index(name, after)
    return Entity(start, start + len(name), label, name)


SCHOOL, BEIJING, HANGZHOU = entity("北京澜溪学院", "nt"), entity("北京", "ns"), entity("杭州", "ns")
CEN, PEI, CEN_AGAIN = entity("岑远舟", "nr"), entity("裴望舒", "nr"), entity("岑远舟", "nr", 15)
CHIEF = Relation(CEN, SCHOOL, "chief", "院长", former=True, hedged=False)
LOCATED = Relation(SCHOOL, BEIJING, "located-in", None, former=False, hedged=False)
GOLD = Document(TEXT, "a", (SCHOOL, BEIJING, CEN, PEI, HANGZHOU, CEN_AGAIN), (CHIEF, LOCATED))


def doc(*entities, relations=None):
    return Document(TEXT, None, entities, relations)


def counts(row):
    return row.correct, row.predicted, row.gold


def test_an_entity_needs_its_span_and_its_label():
    result = score([GOLD], [doc(entity("澜溪学院", "nt"), CEN, entity("裴望舒", "ns"), HANGZHOU)])
    assert {label: counts(row) for label, row in result.entities.items()} == {
        "nr": (1, 1, 3),
        "ns": (1, 2, 1),
        "nt": (0, 1, 1),
        "nested ns": (0, 0, 1),
    }
    pooled = result.overall["entities"]
    assert (pooled.precision, pooled.recall, pooled.f1) == pytest.approx((2 / 4, 2 / 5, 4 / 9))
    assert [(m.kind, m.gold, m.predicted) for m in result.mistakes if m.stage == "entity"] == [
        ("boundary", "北京澜溪学院/nt", "澜溪学院/nt"),
        ("missed", "北京/ns", None),
        ("label", "裴望舒/nr", "裴望舒/ns"),
        ("missed", "岑远舟/nr", None),
    ]
    assert result.confusion["entities"]["nr"] == {"nested ns": 0, "nr": 1, "ns": 1, "nt": 0, "no-entity": 1}


def test_a_relation_is_right_on_any_mention_and_counts_once():
    guess = replace(GOLD, relations=(replace(CHIEF, subject=CEN_AGAIN), CHIEF))
    result = score([GOLD], [guess])
    assert counts(result.relations["chief"]) == (1, 1, 1)
    assert result.overall["relations"].f1 == 0.5, "the mean over chief and the missed located-in"


def test_what_the_gold_never_labels_is_not_scored():
    result = score([doc(SCHOOL, CEN)], [replace(GOLD, entities=(SCHOOL, BEIJING, CEN, entity("杭州", "nz")))])
    assert set(result.entities) == {"nr", "nt"}
    assert (result.relations, result.details, result.mistakes) == ({}, {}, [])


def test_unjudged_relations_are_not_negatives_but_an_empty_list_is():
    def chief(second):
        return counts(score([GOLD, replace(GOLD, relations=second)], [GOLD, GOLD]).relations["chief"])

    assert (chief(None), chief(())) == ((1, 1, 1), (1, 2, 1))


@pytest.mark.parametrize("unjudged", [replace(GOLD, reviewed=False), Document(TEXT)])
def test_unlabelled_and_unreviewed_documents_are_not_gold(unjudged):
    result = score([GOLD, unjudged], [GOLD, doc(PEI)])
    assert (result.documents, result.overall["entities"].f1) == (1, 1)


def test_titles_and_flags_are_scored_apart_from_the_relation():
    rumour = Relation(SCHOOL, HANGZHOU, "located-in", None, former=False, hedged=True)
    gold = replace(GOLD, relations=(CHIEF, LOCATED, rumour), sentences=(Sentence(0, len(TEXT), True),))
    guess = replace(gold, relations=(replace(CHIEF, title="前院长", former=False), LOCATED, rumour))
    result = score([gold], [guess])
    assert result.overall["relations"].f1 == 1
    assert {name: counts(row) for name, row in result.details.items()} == {
        "located-in, outside the name": (1, 1, 1),
        "with title": (0, 1, 1),
        "former relations": (0, 0, 1),
        "hedged relations": (1, 1, 1),
        "lines with a hedged sentence": (1, 1, 1),
    }
    assert [mistake.kind for mistake in result.mistakes] == ["title", "former"]


def test_labels_of_ones_own_are_scored_even_if_named_like_a_row():
    post = entity("院长", "chief")
    gold = doc(CEN, post, relations=(Relation(CEN, post, "chief"),))
    result = score([gold], [doc(CEN, post, relations=())])
    assert (result.entities["chief"].f1, result.relations["chief"].f1) == (1, 0)
    assert counts(result.overall["all entities"]) == (2, 2, 2)


def test_calibration_bins_each_fact_by_its_best_score():
    wrong = Relation(PEI, SCHOOL, "chief", score=0.88)
    relations = (replace(CHIEF, score=0.6), replace(CHIEF, subject=CEN_AGAIN, score=0.92), wrong)
    bins = score([GOLD], [replace(GOLD, relations=(*relations, replace(LOCATED, score=1.0)))]).calibration
    assert [(b.low, b.predicted, round(b.mean_score, 2), b.precision) for b in bins] == [
        (0.85, 2, 0.9, 0.5),
        (0.95, 1, 1.0, 1.0),
    ]


def test_recall_is_split_by_whether_training_labels_the_name():
    result = score([GOLD], [doc(CEN, PEI, HANGZHOU)], train=[doc(CEN)])
    assert (result.names.seen.recall, result.names.unseen.recall) == (1 / 2, 2 / 3)
    assert result.names_by_label["nt"].seen.recall is None


def half_right(size, name):
    gold = [replace(doc(CEN), id=name(i)) for i in range(size)]
    return score(gold, [doc(CEN) if i < size // 2 else doc() for i in range(size)]).entities["nr"]


@pytest.mark.parametrize("size", [400, 6400])
@pytest.mark.parametrize("name", [str, "one-file#{}".format])
def test_intervals_match_the_binomial(size, name):
    margin = 1.96 * 0.5 / size**0.5
    assert half_right(size, name).recall_interval == pytest.approx((0.5 - margin, 0.5 + margin), abs=margin / 6)


def test_intervals_widen_when_whole_articles_go_wrong_together():
    low, high = half_right(400, lambda i: f"{i // 16}#{i}").recall_interval
    assert high - low > 0.3


def test_a_rare_label_does_not_drag_its_interval_to_zero():
    docs = [doc(SCHOOL), *[doc(CEN)] * 30]
    assert score(docs, docs).entities["nt"].f1_interval == (1, 1)
    assert score(docs[:1], docs[:1]).entities["nt"].f1_interval is None


def test_lists_that_do_not_line_up_are_refused():
    with pytest.raises(InputError, match="2 gold documents but 1 predicted"):
        score([GOLD, GOLD], [GOLD])
    with pytest.raises(InputError, match="document 1: the gold and predicted texts differ"):
        score([GOLD], [Document("别的话")])


spans = st.tuples(st.integers(0, 8), st.integers(1, 5), st.sampled_from(["nr", "nt", "ns"]))
documents = st.sets(spans, max_size=6).map(
    lambda found: doc(*(Entity(at, at + size, label, TEXT[at : at + size]) for at, size, label in sorted(found)))
)


@given(documents)
def test_nested_places_are_those_within_any_organisation(document):
    organisations = [e for e in document.entities if e.label == "nt"]
    within = [e for e in document.entities if e.label == "ns" and any(o.contains(e) for o in organisations)]
    assert layers(document)[1] == within


@given(documents, documents)
def test_the_confusion_matrix_and_the_mistakes_agree_with_the_counts(gold, guess):
    result = score([gold], [guess])
    for label, row in result.entities.items():
        matrix = result.confusion["entities"]
        assert (
            matrix[label][label],
            sum(line[label] for line in matrix.values()),
            sum(matrix[label].values()),
        ) == counts(row)
    assert sum(m.gold is not None for m in result.mistakes) == sum(r.gold - r.correct for r in result.entities.values())
