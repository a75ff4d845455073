import json
import random

import pytest

from rdr.chunks import trained
from rdr.chunks.columns import looks_tagged, read_chunked, read_tagged
from rdr.chunks.grammar import Grammar
from rdr.chunks.tagged import Chunk, Tagged, as_columns
from rdr.chunks.trained import CrfChunker, UnigramChunker
from rdr.errors import InputError, ModelError
from rdr.evaluation.chunks import score_chunks


def sentences(seed, count=150):
    """Whether a noun opens its phrase depends on the word before, which the baseline cannot see."""
    dice, grammar = random.Random(seed), Grammar.of("NP: {<a>*<n>+}\nVP: {<d>?<v>}")
    words = {"a": "新旧大", "n": "厂车路店", "v": "建修买", "d": "已将"}
    shapes = [
        dice.choice(["n", "an", "nn"]) + dice.choice(["v", "dv"]) + dice.choice(["n", "aan"]) for _ in range(count)
    ]
    plain = [Tagged([dice.choice(words[pos]) for pos in shape], list(shape)) for shape in shapes]
    return [sentence._replace(gold=chunks) for sentence, chunks in grammar.chunk(plain)]


@pytest.fixture
def columns(tmp_path):
    path = tmp_path / "chunks.txt"
    path.write_text("\n".join(as_columns(sentence, sentence.gold) for sentence in sentences(0)), "utf-8")
    return path


def test_the_crf_learns_what_the_baseline_cannot():
    crf, unigram = (score_chunks(kind.train(sentences(0)).chunk(sentences(1))) for kind in (CrfChunker, UnigramChunker))
    assert crf.overall.f1 == 1 > unigram.overall.f1 > 0


@pytest.mark.parametrize("kind", [CrfChunker, UnigramChunker])
def test_saving(tmp_path, kind):
    chunker, path = kind.train(sentences(0)), tmp_path / "chunker"
    trained.save(chunker, path)
    test = [*sentences(1), Tagged([], []), Tagged(["new"], ["unseen"])]
    assert list(trained.load(path).chunk(test)) == list(chunker.chunk(test))
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(ModelError, match="damaged"):
        trained.load(path)


def test_a_chunk_is_right_only_with_its_label_and_both_ends():
    sentence = Tagged("abcde", "nnnnn", gold=[Chunk(0, 2, "NP"), Chunk(2, 3, "VP"), Chunk(3, 5, "NP")])
    results = [(sentence, [Chunk(0, 2, "NP"), Chunk(2, 3, "PP"), Chunk(3, 4, "NP"), Chunk(4, 5, "NP")])]
    overall, nouns = score_chunks(results).overall, score_chunks(results, ["NP"]).overall
    assert (overall.correct, overall.predicted, overall.gold) == (1, 4, 3)
    assert (nouns.correct, nouns.predicted, nouns.gold) == (1, 3, 2)


def test_columns_round_trip(columns):
    assert looks_tagged(columns)
    assert read_chunked(columns) == sentences(0)
    assert {chunk.label for sentence in read_chunked(columns, labels=["VP"]) for chunk in sentence.gold} == {"VP"}
    with pytest.raises(InputError, match="no chunk labelled PP"):
        read_chunked(columns, labels=["PP"])


def test_prose_is_not_columns(samples):
    assert not any(map(looks_tagged, [*(samples / "articles").iterdir(), samples / "articles.csv"]))


@pytest.mark.parametrize("row", ["厂 n", "厂 n NP", "New York n B-NP"])
def test_a_bad_row_is_named(tmp_path, row):
    (tmp_path / "bad.txt").write_text(f"新 a B-NP\n{row}\n", "utf-8")
    with pytest.raises(InputError, match=r"bad\.txt, line 2"):
        read_chunked(tmp_path / "bad.txt")


def test_a_file_without_sentence_breaks_is_refused(tmp_path):
    (tmp_path / "long.txt").write_text("厂 n\n" * 2001, "utf-8")
    with pytest.raises(InputError, match="empty line after each sentence"):
        list(read_tagged(tmp_path / "long.txt"))


def test_train_evaluate_and_apply(cli, columns):
    cli("chunk", "train", columns, "-o", "mine.npz")
    assert json.loads(cli("chunk", "evaluate", "mine.npz", columns, "--json").stdout)["overall"]["f1"] == 1
    assert (
        cli("chunk", "apply", "mine.npz", columns, "--format", "iob").stdout.strip()
        == columns.read_text("utf-8").strip()
    )
    assert "is an input" in cli("chunk", "apply", "mine.npz", columns, "-o", columns, status=1).stderr


def test_grammars_on_text(cli):
    text = "产量增长5%，销量增长5%，成本下降3%。"
    assert "(PERCENT 3/m %/x)" in cli("chunk", "apply", "quantities", "--text", text).stdout
    found = json.loads(cli("chunk", "search", "<v><m><%/>", "--json", stdin=text).stdout)
    assert [(row["text"], row["count"]) for row in found] == [("增长5%", 2), ("下降3%", 1)]
    document = json.loads(cli("extract", "--grammar", "quantities", "--text", text).stdout)
    assert [entity["text"] for entity in document["entities"] if entity["label"] == "PERCENT"] == ["5%", "5%", "3%"]


def test_conll_figures(data):
    train, test = (read_chunked(data / f"public/conll2000/{part}.txt.xz") for part in ("train", "test"))
    nouns = UnigramChunker.train(read_chunked(data / "public/conll2000/train.txt.xz", labels=["NP"]))
    book = [
        score_chunks(chunker.chunk(test), ["NP"]).overall.f1 for chunker in (Grammar.of("NP: {<[CDJNP].*>+}"), nouns)
    ]
    assert [round(100 * f1, 1) for f1 in book] == [69.2, 83.2]
    assert score_chunks(CrfChunker.train(train).chunk(test)).overall.f1 >= 0.935
