import json

import pytest
from msgspec.structs import replace

import rdr
from rdr.formats.corpus.labels import relabel
from rdr.training import tuning
from rdr.training.settings import Settings

SENTENCE = "青梧科技前董事长陆知衡昨天到访宁波大学。"


@pytest.fixture(scope="module")
def corpus(samples):
    return rdr.read(samples / "train.txt")


@pytest.fixture(scope="module")
def held_out(samples):
    return rdr.read(samples / "test.txt")


@pytest.fixture(scope="module")
def scratch(corpus):
    return rdr.train(corpus, from_scratch=True)


def written(tmp_path, lines):
    (tmp_path / "corpus.txt").write_text("\n".join(lines), "utf-8")
    return rdr.read(tmp_path / "corpus.txt")


def test_from_scratch_learns_every_stage(scratch, held_out):
    overall = rdr.evaluate(scratch, held_out).overall
    assert overall["entities"].f1 > 0.7
    assert overall["relations on gold entities"].f1 > 0.7
    relation = scratch(SENTENCE).relations[0]
    assert (relation.label, relation.title, relation.former) == ("chief", "董事长", True)


def test_a_saved_model_gives_the_same_results(scratch, held_out, tmp_path):
    scratch.save(tmp_path / "model")
    assert list(rdr.load(tmp_path / "model").pipe(held_out)) == list(scratch.pipe(held_out))


def test_training_is_reproducible(corpus, scratch, pipeline):
    assert rdr.train(corpus, from_scratch=True).fingerprint == scratch.fingerprint
    first, again, other = (rdr.train(corpus[:60], base=pipeline, seed=seed).fingerprint for seed in (1, 1, 2))
    assert first == again != other


def test_stages_without_labels_come_from_the_base(corpus, pipeline):
    said = []
    people = [replace(d, entities=tuple(e for e in d.entities if e.label == "nr"), relations=None) for d in corpus]
    trained = rdr.train(people, base=pipeline, report=said.append)
    assert trained.model.relations == pipeline.model.relations
    assert [(e.text, e.label) for e in trained(SENTENCE).entities] == [
        (e.text, e.label) for e in pipeline(SENTENCE).entities
    ]
    assert "The corpus marks no ns, nt, nz: those come from the base model" in said
    assert any("no relations" in line for line in said)


def test_what_a_model_cannot_tell_it_does_not_write(corpus):
    trained = rdr.train([replace(d, relations=None, sentences=None) for d in corpus], from_scratch=True, quick=True)
    doc = trained(SENTENCE)
    assert (doc.relations, doc.sentences[0].hedged) == (None, None)


def test_renamed_labels_leave_out_the_relations_that_no_longer_fit(corpus, pipeline):
    said = []
    renamed = [replace(relabel(doc, {"nr": "human"}), relations=None) for doc in corpus]
    trained = rdr.train(renamed, base=pipeline, report=said.append)
    assert list(trained.pair_labels) == [("nt", "ns")]
    assert ("陆知衡", "human") in [(e.text, e.label) for e in trained(SENTENCE).entities]
    assert any("--label-map" in line for line in said)


def test_users_add_their_own_labels_and_pairs(tmp_path, pipeline):
    firms, drugs = (
        ["青梧制药", "鹭汀生物", "衡岳药业", "云岫医药"],
        ["安洛替尼", "培唑他滨", "瑞格司他", "达沙韦林", "奥美沙星"],
    )
    lines = [f"[{f}/nt]生产的[{d}/drug]获批上市。 | {f} makes {d}" for f in firms for d in drugs]
    lines += [f"[{f}/nt]没有评论[{d}/drug]的副作用。" for f in firms for d in drugs]
    trained = rdr.train(written(tmp_path, lines), base=pipeline)
    [relation] = trained("砚池制药生产的泊洛替尼获批上市。").relations
    assert (relation.subject.text, relation.label, relation.object.text) == ("砚池制药", "makes", "泊洛替尼")
    assert trained(SENTENCE).relations[0].label == "chief"


def test_a_new_label_joins_the_base_models_for_the_same_pair(tmp_path, pipeline):
    people, firms = ["陆知衡", "叶书瑶", "程望川", "苏亦宁"], ["青梧科技", "鹭汀银行", "衡岳集团"]
    lines = [f"[{p}/nr]持有[{f}/nt]三成股份。 | {p} owns {f}" for p in people for f in firms]
    lines += [f"[{f}/nt]总裁[{p}/nr]到场。 | {p} chief {f} 总裁" for p in people for f in firms]
    trained = rdr.train(written(tmp_path, lines), base=pipeline)
    found = trained("王立本持有云岫电子公司两成股份。云岫电子公司工程师李思远到场。").relations
    assert [relation.label for relation in found] == ["owns", "employee"]


def test_a_field_gains_and_news_holds(data, pipeline):
    labels = "NAME=nr,TITLE=,EDU=,PRO=,RACE=,CONT="
    train, test = (
        rdr.read(data / f"public/resume/{part}.char.bmes.xz", label_map=labels) for part in ("train", "test")
    )
    news, trained = rdr.read(data / "news/dev.jsonl"), rdr.train(train[:300], base=pipeline)
    before, after = (
        [rdr.evaluate(p, docs).overall["entities"].f1 for docs in (test, news)] for p in (pipeline, trained)
    )
    assert after[0] > before[0] + 0.03
    assert after[1] > before[1] - 0.01


def test_tuning_keeps_articles_together_and_picks_the_best(corpus, pipeline):
    docs = [replace(doc, id=f"article{number // 5}#{number}") for number, doc in enumerate(corpus[:60])]
    for train, test in tuning._folds(docs, 0):
        assert test
        assert not {doc.article for doc in train} & {doc.article for doc in test}
    said = []
    tuning.tuned(docs, pipeline.model.lexicon, None, Settings(quick=True), said.append)
    tried = {
        line.split(": ")[1].split(" gives")[0]: float(line.split()[-1])
        for line in said
        if line.startswith("Tuning rel")
    }
    assert tried[said[-1].removeprefix("Chose ").removesuffix(" for relations")] == max(tried.values())
    assert len(tried) > 2


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["[陆知衡/nr]执掌[青梧科技/nt]。 | 陆知衡 chief 青梧科技"], "every nr–nt pair in the corpus is related"),
        ([json.dumps({"text": "今天有雨。", "entities": []})], "marks no entities"),
        (
            [json.dumps({"text": "陆知衡", "entities": [{"start": 0, "end": 3, "label": "nr"}], "relations": []})],
            "no-relation",
        ),
    ],
)
def test_one_class_corpora_are_refused(tmp_path, lines, message):
    with pytest.raises(rdr.RdrError, match=message):
        rdr.train(written(tmp_path, lines), from_scratch=True)


def test_an_empty_corpus_is_refused():
    with pytest.raises(rdr.RdrError, match="empty"):
        rdr.train([])


def test_the_command_replaces_only_models(cli, samples, tmp_path):
    for _ in range(2):
        assert "Wrote model" in cli("train", samples / "test.txt", "-o", "model").stderr
    (tmp_path / "model" / "notes.txt").write_text("mine")
    assert "notes.txt" in cli("train", samples / "test.txt", "-o", "model", status=1).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_a_new_inner_label_does_not_cost_the_places_inside_names(tmp_path, pipeline):
    lines = [
        "[[陆知衡/nr]工作室/nt]成立。",
        "[宁波大学/nt]开学。",
        "[杭州银行/nt]上市。",
        "[苏州市公安局/nt]通报。",
    ] * 10
    trained = rdr.train(written(tmp_path, lines), base=pipeline)
    assert [entity.text for entity in trained("无锡市教育局发布通知。").entities] == ["无锡市教育局", "无锡市"]


def test_blanks_at_the_edges_of_gold_entities_are_not_learned(pipeline):
    doc = rdr.Document(
        "青梧科技 董事长\u200b陆知衡 ",
        entities=(rdr.Entity(0, 5, "nt", "青梧科技 "), rdr.Entity(8, 13, "nr", "\u200b陆知衡 ")),
    )
    assert [(r.label, r.title) for r in pipeline(doc, gold_entities=True).relations] == [("chief", "董事长")]
    assert [e.text for e in rdr.train([doc] * 5, from_scratch=True)(doc.text).entities] == ["青梧科技", "陆知衡"]


def test_offsets_past_the_text_are_refused(pipeline):
    with pytest.raises(rdr.RdrError, match="outside its text"):
        rdr.train([rdr.Document("陆知衡", entities=(rdr.Entity(0, 9, "nr", "陆知衡"),))], base=pipeline)
