import json
import re
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import rdr
from rdr.analysis.audit_report import report
from rdr.analysis.folds import Excerpt, out_of_fold
from rdr.analysis.sentences import changes
from rdr.analysis.slips import slip
from rdr.analysis.trials import quiet
from rdr.analysis.usage import Usage
from rdr.bundle import Model
from rdr.document import Document, Entity


def edit(doc, label, **changed):
    """The document with its entity of that label changed, or dropped if nothing is to change."""
    [old] = [entity for entity in doc.entities if entity.label == label]
    new = replace(old, **changed)
    entities = [e for e in doc.entities if e != old] + [replace(new, text=doc.text[new.start : new.end])] * bool(
        changed
    )
    return replace(doc, entities=tuple(entities)), old


def without_places(docs):
    return [edit(doc, "ns")[0] for doc in docs]


@pytest.fixture(scope="module")
def planted(regular):
    """The corpus with four slips, and the fix for each by position."""
    docs, fixes = list(regular), {}
    docs[10], place = edit(docs[10], "ns")
    fixes[11] = f"add [{place.text}/ns]"
    [place] = [entity for entity in docs[20].entities if entity.label == "ns"]
    docs[20], _ = edit(docs[20], "ns", end=place.end - 1)
    fixes[21] = f"change [{place.text[0]}/ns] to [{place.text}/ns]"
    [place] = [entity for entity in docs[30].entities if entity.label == "ns"]
    docs[30] = replace(docs[30], entities=tuple(replace(e, label="nr") if e == place else e for e in docs[30].entities))
    fixes[31] = f"change [{place.text}/nr] to [{place.text}/ns]"
    at = next(i for i in range(40, len(docs)) if "董事长" in docs[i].text)
    [relation] = docs[at].relations
    docs[at] = replace(docs[at], relations=(replace(relation, label="employee"),))
    fixes[at + 1] = f"change {relation.subject.text} employee {relation.object.text} to chief"
    return docs, fixes


def test_planted_slips_come_first_with_their_fixes(planted):
    docs, fixes = planted
    result = rdr.audit(docs)
    assert {suspect.id: suspect.fix for suspect in result.suspects[:4]} == fixes
    assert [s.suspicion for s in result.suspects] == sorted((s.suspicion for s in result.suspects), reverse=True)


@pytest.mark.parametrize("step", [1, 10])
def test_sentences_that_the_default_model_was_trained_on_are_judged_from_scratch(regular, monkeypatch, step):
    seen = {doc.text for doc in regular[:60:step]}
    monkeypatch.setattr(Model, "has_seen", lambda _, text: text in seen)
    sentences = [Excerpt(number, 0, replace(doc, relations=None)) for number, doc in enumerate(regular[:60])]
    folds = list(out_of_fold(sentences, 0, quiet))
    assert sorted(sentence.document for fold in folds for sentence in fold.sentences) == list(range(60))
    for fold in folds:
        assert ("nz" in fold.model.entity_labels) == fold.is_built_on_default
        assert not (fold.is_built_on_default and seen & {sentence.doc.text for sentence in fold.sentences})


def test_labels_that_the_corpus_never_uses_are_not_suggested(samples):
    docs = rdr.read(samples / "test.txt", label_map="nz=,ns=,employee=")
    result = rdr.audit(docs)
    fixes = " ".join(fix for suspect in result.suspects for fix in (suspect.fix, *suspect.other_fixes))
    assert result.built_on_default
    assert fixes
    assert not re.search("/nz|/ns|employee|located-in", fixes)


def test_offsets_point_into_the_whole_document(planted):
    text, entities = "", []
    for doc in planted[0][:15] + planted[0][50:]:
        entities += [replace(e, start=e.start + len(text), end=e.end + len(text)) for e in doc.entities]
        text += doc.text + "\r\n 😀"
    [suspect] = rdr.audit([Document(text, "long", tuple(entities))]).suspects
    assert (suspect.id, suspect.fix) == ("long", planted[1][11])
    assert suspect.fix == f"add [{text[suspect.start : suspect.end]}/ns]"


def test_entities_are_audited_where_every_pair_is_related(planted):
    docs = [doc for doc in planted[0] if doc.relations] + without_places(
        [d for d in planted[0][50:] if d.relations][:1]
    )
    assert rdr.audit(docs).suspects


def test_conflicts_list_other_labels_and_missing_ones():
    def doc(number, text, *label):
        return Document(text, number, tuple(Entity(0, 2, one, text[:2]) for one in label))

    docs = [
        doc(1, "澜溪很美", "ns"),
        doc(2, "澜溪下雨", "ns"),
        doc(3, "澜溪赢了", "nt"),
        doc(4, "去澜溪"),
        doc(5, "栖云", "nt"),
    ]
    [conflict] = Usage(docs).conflicts()
    assert (conflict.name, conflict.labels) == ("澜溪", {"ns": 2, "nt": 1, "unlabelled": 1})
    assert conflict.examples == {"ns": [1, 2], "nt": [3], "unlabelled": [4]}


@given(st.integers())
def test_a_slip_is_a_different_and_well_formed_labelling(regular, seed):
    doc = regular[seed % len(regular)]
    if made := slip(doc, ["nr", "nt"], Random(seed)):
        entities = sorted(made[0].entities, key=lambda entity: entity.start)
        assert set(entities) != set(doc.entities)
        assert all(entity.text == doc.text[entity.start : entity.end] != "" for entity in entities)
        assert all(one.end <= other.start for one, other in pairwise(entities))


def test_like_sets_are_not_flagged(regular):
    result = rdr.audit(regular[30:], regular[:40]).comparison
    assert (result.consistent, result.shared_sentences) == (True, 10)
    assert {name: curve.sentences for name, curve in result.curves.items()} == {
        name: [20, 40, 60, 80] for name in ("PureTrain", "TrainTest", "TestTrain")
    }


def test_another_convention_is_flagged_and_its_correction_confirmed(regular, tmp_path):
    other = without_places(regular[:30]) + regular[30:40]
    result = rdr.audit(regular[40:], other, regular[:40])
    assert not result.comparison.consistent
    assert result.comparison.gap.is_real
    assert result.comparison.agreement.gap.is_real
    correction = result.correction
    assert (correction.worked, correction.changed_sentences, correction.agreement.gap.is_real) == (True, 30, False)
    assert set(correction.curves) == {
        name
        for mix in ("TestTrain", "PureTrain")
        for version in ("Mistake", "Correct")
        for name in (mix + version, version + mix)
    }
    report(result).save(tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text("utf-8").count("data:image/svg") == 3


def test_a_correction_that_does_harm_is_called_so(regular):
    result = rdr.audit(regular[40:], regular[:20], without_places(regular[:20]))
    assert not result.correction.worked
    assert "did harm" in result.verdict


def test_a_corrected_set_may_hold_only_the_corrected_documents(regular):
    found = changes(regular[:9], without_places([regular[7], regular[2]]))
    assert (len(found.unchanged), [doc.text for doc in found.right]) == (7, [regular[2].text, regular[7].text])


@pytest.mark.parametrize(
    ("sets", "message"),
    [
        (lambda docs: (docs[:5],), "needs 20 different sentences"),
        (lambda docs: (docs, docs), "two different, larger sets"),
        (lambda docs: (docs, None, docs), "needs the set that it corrects"),
        (lambda docs: (docs[40:], docs[:40], docs[:40]), "no correction to judge"),
        (lambda docs: (docs[40:], docs[:40], docs[40:50]), "not in the set that it should correct"),
        (lambda docs: (docs[40:], docs[:40], docs[40:80]), "most texts of the corrected set"),
        (lambda docs: (docs, [Document("没有标注")]), "the other set has no labelled entities"),
    ],
)
def test_sets_that_cannot_be_audited_are_refused(regular, sets, message):
    with pytest.raises(rdr.RdrError, match=message):
        rdr.audit(*sets(regular))


def test_the_command_counts_unlabelled_documents_in_its_ids(cli, planted, tmp_path):
    docs, fixes = planted
    rdr.write([Document("还没有标注"), *docs], tmp_path / "corpus.jsonl")
    done = cli("audit", "corpus.jsonl", "--json", "--html", "report.html")
    assert {suspect["id"] - 1: suspect["fix"] for suspect in json.loads(done.stdout)["suspects"][:4]} == fixes
    assert "Left out 1 " in done.stderr
    assert fixes[11] in (tmp_path / "report.html").read_text("utf-8")
