"""`evaluate` and its command, with the default model."""

import csv
import json
import runpy

import pytest
from msgspec.structs import replace

import rdr
from rdr.formats.jsonl import to_dict


@pytest.fixture(scope="module")
def gold(samples):
    return rdr.read(samples / "test.txt")


@pytest.mark.parametrize("name", ["dev.jsonl", "dev-articles.jsonl"])
@pytest.mark.parametrize("label_map", [None, "nz=product,ns=,employee=staff"])
def test_figures_equal_the_reference_scorers(pipeline, data, name, label_map):
    if not (data.parent / "score.py").is_file():
        pytest.skip("the reference scorer is not beside the corpora")
    docs = rdr.read(data / "news" / name, label_map=label_map)[:400]
    predicted = pipeline.pipe(doc.text for doc in docs)
    reference = runpy.run_path(data.parent / "score.py")["score"](
        list(map(to_dict, docs)), list(map(to_dict, predicted))
    )
    result = rdr.evaluate(pipeline, docs)
    rows = result.entities | result.relations | result.details
    rows["entities (outer nr, nt, ns)"] = result.overall["entities"]
    rows["relations (mean over labels)"] = result.overall["relations"]
    assert rows.keys() == reference.keys()
    for label, row in rows.items():
        figures = {"p": 100 * row.precision, "r": 100 * row.recall, "f1": 100 * row.f1, "gold": row.gold}
        assert figures == pytest.approx(reference[label])


def test_a_models_own_output_scores_full_marks(pipeline, gold):
    result = rdr.evaluate(pipeline, pipeline.pipe(doc.text for doc in gold))
    assert {row.f1 for row in (result.entities | result.relations | result.details).values()} == {1}
    assert (result.mistakes, result.candidate_filter.recall) == ([], 1)


def test_gold_entities_alone_gives_the_same_relation_figures(pipeline, gold):
    both, alone = rdr.evaluate(pipeline, gold), rdr.evaluate(pipeline, gold, gold_entities=True)
    assert alone.relations == both.relations_on_gold_entities != {}
    assert alone.entities == {}
    assert {mistake.stage for mistake in alone.mistakes} <= {"relation"}


def test_the_filter_loses_a_pair_in_different_sentences(pipeline, tmp_path):
    (tmp_path / "far.txt").write_text(
        "[栖云银行/nt]行长[岑远舟/nr]。新行长是[裴望舒/nr]。 | 岑远舟 chief 栖云银行 | 裴望舒 chief 栖云银行", "utf-8"
    )
    kept = rdr.evaluate(pipeline, rdr.read(tmp_path / "far.txt")).candidate_filter
    assert (kept.found, kept.gold) == (1, 2)


def test_nothing_to_score_is_an_error(pipeline, gold):
    with pytest.raises(rdr.RdrError, match="no labels"):
        rdr.evaluate(pipeline, [rdr.Document("没有标注")])
    with pytest.raises(rdr.RdrError, match="no relations"):
        rdr.evaluate(pipeline, [replace(doc, relations=None) for doc in gold], gold_entities=True)


def test_the_command_prints_json_and_lists_the_mistakes(cli, pipeline, gold, samples, tmp_path):
    done = cli("evaluate", samples / "test.txt", "--train", samples / "train.txt", "--json", "--errors", "wrong.csv")
    result = rdr.evaluate(pipeline, gold, train=rdr.read(samples / "train.txt"))
    printed = json.loads(done.stdout)
    assert printed["entities"]["nr"]["f1"] == result.entities["nr"].f1
    assert printed["relations"]["chief"]["precision"] == result.relations["chief"].precision
    assert printed["names"]["unseen"]["gold"] == result.names.unseen.gold > 0
    with (tmp_path / "wrong.csv").open(encoding="utf-8-sig", newline="") as table:
        assert [row["kind"] for row in csv.DictReader(table)] == [mistake.kind for mistake in result.mistakes]


def test_the_command_uses_the_dictionary_and_names_labels_that_the_model_lacks(cli, tmp_path):
    (tmp_path / "gold.txt").write_text("他爱吃[桂花糕/food]，爱喝[米酒/drink]。", "utf-8")
    (tmp_path / "names.tsv").write_text("桂花糕\tfood\n", "utf-8")
    done = cli("evaluate", "gold.txt", "--dictionary", "names.tsv")
    assert ["food", "100.0", "100.0", "100.0", "1"] in [line.split() for line in done.stdout.splitlines()]
    assert "never predicted: drink." in done.stderr


def test_documents_that_the_model_was_trained_on_are_counted(gold):
    docs = [replace(doc, relations=None, sentences=None) for doc in gold]
    model = rdr.train(docs[:10], quick=True)
    assert rdr.evaluate(model, docs[5:30]).trained_on == 5
