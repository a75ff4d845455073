import base64
import json
import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import rdr
from rdr.analysis.expressions import expressions
from rdr.analysis.memoriser import Memoriser
from rdr.analysis.profile import lower_bound
from rdr.analysis.splits import draw
from rdr.document import Document

TRAIN = """\
[岑远舟/nr]在[澜溪/ns]会见了[岑远舟/nr]的老师。
[[澜溪/ns]银行/nt]在2021年3月5日盈利300万元。
[澜溪/nt]赢了球，[澜溪/ns]全城欢庆。
"""
TEST = """\
[岑远舟/nr]和[裴望舒/nr]到访[[澜溪/ns]银行/nt]。
[澜溪/nt]赢了球，[澜溪/ns]全城欢庆。
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "train.txt").write_text(TRAIN, "utf-8")
    (tmp_path / "test.txt").write_text(TEST, "utf-8")
    return tmp_path


@pytest.fixture
def result(folder):
    return rdr.profile(rdr.read(folder / "train.txt"), rdr.read(folder / "test.txt"))


def test_the_formula_gives_the_papers_japanese_bound():
    assert round(100 * lower_bound(0.304, 0.592), 1) == 70.1


def test_counts_and_shares(result):
    assert {label: (row.mentions, row.names) for label, row in result.entities.items()} == {
        "nr": (4, 2),
        "nt": (4, 2),
        "ns": (3, 1),
    }
    assert (result.nested_places, result.expressions) == (2, {"time": 1, "number": 1})
    assert (result.expression_share, result.overall.share) == (2 / 13, 11 / 13)
    assert result.entities["nr"].coverage == [(0, 0), (0.5, 0.75), (1, 1)]


def test_transfer_and_the_bound(result):
    assert {label: row.transfer for label, row in result.entities.items()} == {"nr": 0.5, "nt": 1, "ns": 1}
    assert result.lower_bound == pytest.approx(0.95 * 2 / 13 + 11 / 13 * 4 / 5)
    sizes, rates = zip(*result.overall.transfer_curve, strict=True)
    assert (sizes, rates[0], rates[-1]) == ((0, 1, 2, 3), 0, 0.8)
    assert list(rates) == sorted(rates)


def test_the_memoriser_takes_the_longest_match_and_the_commonest_label(result):
    scores = result.overall.memoriser
    assert (scores.correct, scores.predicted, scores.gold) == (3, 4, 5)


def test_ambiguous_names_and_shared_sentences(result):
    assert [(entry.name, entry.labels) for entry in result.ambiguous] == [("澜溪", {"ns": 3, "nt": 2})]
    assert result.shared_sentences == ["澜溪赢了球，澜溪全城欢庆。"]
    assert "1 of the 2 test sentences" in result.verdict


def test_a_latin_word_is_one_token_and_is_never_cut():
    docs = [Document("OVA收购NOVATEK和 OVA", i, (rdr.Entity(0, 3, "nt", "OVA"),)) for i in range(2)]
    result = rdr.profile(docs)
    assert (result.tokens, result.types) == (12, 5)
    assert [e.start for e in Memoriser({"OVA": Counter(nt=1)}).find(docs[0].text)] == [0, 14]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("１９９８年１月５日上午九时", ["time", "time"]),
        ("二〇二一年增长百分之三点五，即1,200.5万美元", ["time", "number", "number"]),
        ("週五漲了３．２％", ["time", "number"]),
        ("On 5 March 2004 it cost $ 12", ["time", "number"]),
        ("一点也不多元化的三个人", []),
    ],
)
def test_expressions(text, kinds):
    assert list(expressions(Document(text))) == kinds


def test_dates_that_the_corpus_labels_are_counted_once_and_are_not_names(tmp_path):
    (tmp_path / "dated.txt").write_text("[岑远舟/nr]于[3月5日/DATE]参观[五月花号/nz]。\n" * 2, "utf-8")
    result = rdr.profile(rdr.read(tmp_path / "dated.txt"))
    assert (set(result.entities), result.expressions) == ({"nr", "nz"}, {"time": 2, "number": 0})


@given(st.lists(st.integers(1, 4), min_size=20, max_size=40), st.integers(0, 9))
def test_drawn_subsets_are_exclusive_and_keep_articles_whole(sizes, seed):
    docs = [Document("话", f"{article}#{n}") for article, size in enumerate(sizes) for n in range(size)]
    subsets = draw(docs, [4, 4], seed)
    assert sorted(doc.id for subset in subsets for doc in subset) == sorted(doc.id for doc in docs)
    assert sum(len({doc.article for doc in subset}) for subset in subsets) == len(sizes)
    assert min(map(len, subsets[:2])) >= 4
    assert subsets == draw(docs, [4, 4], seed)


def test_too_little_to_profile(folder):
    docs = rdr.read(folder / "train.txt")
    with pytest.raises(rdr.RdrError, match="no labelled entities"):
        rdr.profile([replace(doc, reviewed=False) for doc in docs])
    with pytest.raises(rdr.RdrError, match="too few names"):
        rdr.profile(docs[:1])


def test_the_command_prints_json(cli, folder):
    printed = json.loads(cli("profile", "train.txt", "--test", "test.txt", "--json").stdout)
    assert (printed["overall"]["transfer"], printed["entities"]["nr"]["memoriser"]["recall"]) == (0.8, 0.5)


def test_names_and_labels_stay_text_on_the_page_and_the_terminal(cli, tmp_path):
    name, labels = "<b>[/red]\x1b[2J", ["<i>$x^$", "_机构"]
    lines = [{"text": name, "entities": [{"start": 0, "end": len(name), "label": label}]} for label in labels * 3]
    (tmp_path / "odd.jsonl").write_text("\n".join(map(json.dumps, lines)))
    printed = cli("profile", "odd.jsonl", "--html", "report.html").stdout
    assert "<b>[/red]" in printed
    assert "\x1b" not in printed
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "&lt;b&gt;[/red]" in page
    assert not re.search("<[bi]>|https?://", page)
    coverage, _ = (ElementTree.fromstring(base64.b64decode(svg)) for svg in re.findall('base64,([^"]+)', page))
    assert set(labels) <= set(coverage.itertext())


def test_the_report_never_replaces_the_corpus(cli, folder):
    assert "would overwrite" in cli("profile", "train.txt", "-o", "train.txt", status=1).stderr
    assert (folder / "train.txt").read_text("utf-8") == TRAIN
