import json
import random
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy.sparse import csr_array

import rdr
from rdr.bundle import default_folder
from rdr.document import Document, Entity, Sentence
from rdr.errors import InputError
from rdr.evaluation.cues import evaluate_cues
from rdr.hedges.cues import Cue, Cues
from rdr.hedges.learning import learn_cues
from rdr.hedges.selection import LEAST_PRECISION, Settings, select


@pytest.fixture(scope="module")
def lexicon(pipeline):
    return pipeline.model.lexicon


def labelled(text, hedged, **more):
    return Document(text, sentences=(Sentence(0, len(text), hedged),), **more)


def corpus(*kinds):
    """For each (middle, hedged, how many), sentences that differ from the others only by that middle."""
    dice = random.Random(0)
    subjects, ends = ["公司", "学校", "医院", "球队", "工厂", "银行"], ["扩建", "搬迁", "关闭", "招人", "改名", "重组"]
    return [
        labelled(f"{dice.choice(subjects)}{middle}{dice.choice(ends)}。", hedged, id=f"{middle}{n}")
        for middle, hedged, count in kinds
        for n in range(count)
    ]


PLAIN = corpus(("明年可能", True, 40), ("有望", True, 20), ("明年", False, 30), ("已经", False, 100))


def test_it_finds_the_cues_and_not_their_company(lexicon):
    cues = learn_cues(PLAIN, lexicon)
    assert cues.entries == (Cue("可能", "words", None, 1, 0.6667), Cue("有望", "words", None, 1, 0.3333))


def test_it_learns_exceptions(lexicon):
    documents = corpus(("可能", True, 60), ("不可能", False, 25), ("已经", False, 100))
    cues = learn_cues(documents, lexicon, settings=Settings(1, 6))
    assert [cue[:2] for cue in cues.entries] == [("可能", "words"), ("不可能", "never")]
    assert evaluate_cues(cues, documents, lexicon).score.f1 == 1


def test_pos_tells_candidates_apart(lexicon):
    hedged = [(word, True, 10) for word in ("预计", "预测", "预期")]
    documents = corpus(*hedged, ("干预", False, 30), ("已经", False, 30))
    assert all(cue.pos is None for cue in learn_cues(documents, lexicon).entries)
    assert ("预", "anywhere", "vn") in [cue[:3] for cue in learn_cues(documents, lexicon, by_pos=True).entries]


def test_a_name_is_never_a_cue(lexicon):
    quoted = [labelled(f"栖云证券{n}", True, entities=(Entity(0, 4, "nt", "栖云证券"),)) for n in range(20)]
    assert [cue.text for cue in learn_cues(PLAIN + quoted, lexicon).entries] == ["可能", "有望"]


def test_base_cues_stay_and_are_not_learnt_again(lexicon):
    base = Cues((Cue("据传"), Cue("可能")), lexicon.pos_tags)
    assert [cue.text for cue in learn_cues(PLAIN, lexicon, base).entries] == ["据传", "可能", "有望"]


def test_three_sentences_do_not_add_to_a_base(lexicon):
    documents = corpus(("可能", True, 12), ("或", True, 3), ("已经", False, 40))
    base = Cues((Cue("可能"),), lexicon.pos_tags)
    assert learn_cues(documents, lexicon, base) == base


@pytest.mark.parametrize(
    "documents",
    [
        [],
        [Document("公司可能搬迁")],
        corpus(("可能", True, 9)),
        corpus(("已经", False, 9)),
        [labelled("", True), labelled("", False)],
        [labelled("可能", True), labelled("已经", False)],
        [replace(document, reviewed=False) for document in PLAIN],
    ],
)
def test_nothing_to_learn(lexicon, documents):
    assert learn_cues(documents, lexicon) is None


@given(st.integers(0, 10_000))
def test_no_one_cue_added_or_dropped_improves_the_selection(seed):
    dice = np.random.default_rng(seed)
    holds, hedged, covered = dice.random((25, 40)) < 0.15, np.r_[True, dice.random(39) < 0.5], dice.random(40) < 0.1
    settings, sizes = Settings(1.5, 0.5), dice.integers(1, 3, 25)

    def aim(chosen):
        found = holds[list(chosen)].any(0) | covered
        return settings.aim(hedged.sum(), (found & hedged).sum(), (found & ~hedged).sum(), sizes[list(chosen)].sum())

    chosen = set(select(csr_array(holds.astype(np.int64)), sizes, hedged, covered, settings))
    new = holds & ~covered
    eligible = np.flatnonzero((new & hedged).sum(1) >= LEAST_PRECISION * new.sum(1)).tolist()
    assert all(aim(chosen ^ {other}) <= aim(chosen) for other in eligible)


def test_evaluation_counts_labelled_sentences_only(lexicon):
    sentences = Sentence(0, 3, True), Sentence(3, 6, False), Sentence(6, 9), Sentence(9, 12, True)
    document = Document("可能。可能。可能。有望。", sentences=sentences)
    result = evaluate_cues(Cues((Cue("可能"), Cue("据传")), lexicon.pos_tags), [document], lexicon)
    assert (result.sentences, result.score.correct, result.score.predicted, result.score.gold) == (3, 1, 2, 2)
    assert [cue[3:] for cue in result.cues] == [(0.5, 0.5), (None, 0)]
    with pytest.raises(InputError, match="no sentence"):
        evaluate_cues(Cues((), lexicon.pos_tags), [Document("可能")], lexicon)


def test_learn_edit_list_and_evaluate(cli, tmp_path):
    rdr.write(PLAIN, tmp_path / "hedges.jsonl")
    assert "有望" in cli("cues", "learn", "hedges.jsonl", "-o", "mine.tsv").stdout
    with (tmp_path / "mine.tsv").open("a", encoding="utf-8") as file:
        file.write("[red]明年\n")
    assert "[red]明年" in cli("cues", "list", "--cues", "mine.tsv").stdout
    assert (
        json.loads(cli("cues", "evaluate", "hedges.jsonl", "--cues", "mine.tsv", "--json").stdout)["score"]["f1"] == 1
    )


def test_learning_from_no_labels_is_refused(cli, tmp_path):
    rdr.write([Document("公司可能搬迁", entities=())], tmp_path / "plain.jsonl")
    assert "teaches no cue" in cli("cues", "learn", "plain.jsonl", "-o", "mine.tsv", status=1).stderr
    assert not (tmp_path / "mine.tsv").exists()


def test_an_edited_list_changes_the_model(tmp_path):
    shutil.copytree(default_folder(), tmp_path / "model")
    (tmp_path / "model/cues.tsv").write_text("cue\n风闻\n", "utf-8")
    document = rdr.load(tmp_path / "model")("风闻工厂停产。工厂可能停产。")
    assert [sentence.hedged for sentence in document.sentences] == [True, False]


def test_news_figure(data, lexicon):
    cues = learn_cues(rdr.read(data / "news/train.jsonl.xz"), lexicon)
    assert evaluate_cues(cues, rdr.read(data / "news/dev.jsonl"), lexicon).score.f1 >= 0.78
