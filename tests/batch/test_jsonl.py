import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import UNSET

from rdr.document import Document, Entity, Reason, Relation, Sentence, Span
from rdr.errors import InputError
from rdr.formats import jsonl

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-5, 5) | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["start", "end", "label", "subject", "object", "cues"]), inner)
    ),
)


@st.composite
def documents(draw):
    text = draw(st.text(min_size=4))
    flags, scores = st.none() | st.booleans(), st.none() | st.floats(0, 1)
    cut = draw(st.integers(1, len(text) - 1))
    one = Entity(0, cut, "nr", text[:cut], draw(scores))
    other = Entity(cut, len(text), "nt", text[cut:], same_as=draw(st.sampled_from([None, 0])))
    title, reasons = draw(st.sampled_from([UNSET, None, "校长"])), draw(st.sampled_from([None, (Reason("a", 0.5),)]))
    relation = Relation(other, one, "chief", title, draw(flags), draw(flags), draw(scores), reasons)
    return Document(
        text,
        draw(st.none() | st.integers() | st.text()),
        (one, other),
        draw(st.sampled_from([None, (), (relation,)])),
        draw(st.sampled_from([None, (Sentence(0, cut, True, (Span(0, 1),)),)])),
        draw(st.none() | st.dictionaries(st.text(), VALUES, min_size=1)),
        draw(flags),
    )


@given(documents())
def test_round_trip(doc):
    assert b"\n" not in jsonl.encode(doc)
    assert jsonl.decode(jsonl.encode(doc)) == jsonl.from_dict(jsonl.to_dict(doc)) == doc


@given(st.dictionaries(st.sampled_from(["id", "entities", "relations", "sentences", "meta", "reviewed"]), VALUES))
def test_any_value_is_a_document_or_an_input_error(value):
    try:
        assert jsonl.from_dict({"text": "岑远舟", **value}).text == "岑远舟"
    except InputError as error:
        assert error.problem


def test_what_is_not_judged_is_not_written():
    assert jsonl.to_dict(Document("岑", relations=())) == {"text": "岑", "relations": []}


def test_other_keys_join_meta_and_none_is_lost():
    doc = jsonl.from_dict({"text": "", "date": "b", "source": "c", "meta": {"date": "a"}})
    assert doc.meta == {"date": "a", "date_": "b", "source": "c"}


PERSON = {"start": 0, "end": 3, "label": "nr"}


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"entities": [PERSON | {"end": 9}]}, "entity 0 runs from 0 to 9"),
        ({"entities": [PERSON | {"text": "远舟"}]}, "entity 0 says '远舟'"),
        ({"entities": [PERSON | {"same_as": 1}]}, "same_as is 1"),
        ({"entities": [PERSON | {"start": "0"}]}, r"entities\[0\]\.start"),
        ({"entities": [PERSON], "relations": [{"subject": 0, "object": -1, "label": "chief"}]}, "object is -1"),
        ({"entities": [PERSON], "relations": [{"subject": 0, "object": 0, "label": "chief"}]}, "to itself"),
        ({"sentences": [{"start": 0, "end": 4}]}, "sentence 0"),
    ],
)
def test_faults_are_named(labels, message):
    with pytest.raises(InputError, match=message):
        jsonl.from_dict({"text": "岑远舟", **labels})


def test_nan_is_null():
    assert jsonl.parse('{"date": NaN}') == {"date": None}


@pytest.mark.parametrize(
    ("line", "message"),
    [('{"text": "a', "column 10"), ('"\\ud83d"', "half of a character"), ("[" * 10**5, "too deeply")],
    ids=["cut", "surrogate", "deep"],
)
def test_bad_json_is_explained(line, message):
    with pytest.raises(InputError, match=message):
        jsonl.parse(line)
