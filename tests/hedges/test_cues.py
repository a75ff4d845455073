import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rdr.errors import InputError
from rdr.hedges.cues import Cue, Cues
from rdr.text.batch import Batch


@pytest.fixture(scope="module")
def lexicon(pipeline):
    return pipeline.model.lexicon


def hits(cues, lexicon, *texts):
    batch = Batch.of(texts)
    found = Cues(tuple(cues), lexicon.pos_tags).find(batch, batch.sheet(lexicon, np.zeros((0, 2), np.int32)))
    return found.tolist()


@pytest.mark.parametrize(
    ("cues", "text", "wanted"),
    [
        ([Cue("据传"), Cue("或将")], "😀據傳，岑远舟或將出任行长", ["據傳", "或將"]),
        ([Cue("據傳")], "据传他已离任", ["据传"]),
        ([Cue("据传")], "数据传输", ["据传"]),
        ([Cue("据传", "words")], "数据传输", []),
        ([Cue("预", pos="vn")], "预计不会干预", ["预"]),
        ([Cue("可能"), Cue("不可能", "never")], "这不可能，但那可能", ["可能"]),
        ([Cue("可能"), Cue("可能性", "never")], "可能性很小", []),
        ([Cue("可能"), Cue("有可能"), Cue("能会")], "他有可能会来", ["有可能会"]),
        ([Cue("可能")], "获许可 能源股大涨", []),
        ([Cue("可能")], "已获许可。能否上市", []),
        ([Cue("may be")], "It MAY  be so, said the mayor; maybe", ["MAY  be"]),
        ([Cue("2030年")], "2020年到２０３０年", ["２０３０年"]),
        ([], "可能", []),
        ([Cue("可能")], "", []),
    ],
)
def test_matching(lexicon, cues, text, wanted):
    assert [text[start:end] for start, end in hits(cues, lexicon, text)] == wanted


def test_offsets_are_into_the_batch(lexicon):
    assert hits([Cue("可能")], lexicon, "许可", "能，可能") == [[5, 7]]


@given(st.lists(st.text("可能或将", min_size=1, max_size=3), max_size=4), st.text("可能或将。\n😀", max_size=30))
def test_hits_cover_exactly_the_occurrences(lexicon, cues, text):
    found = hits(map(Cue, cues), lexicon, text)
    wanted = {at + i for cue in cues for at in range(len(text)) if text.startswith(cue, at) for i in range(len(cue))}
    assert [at for start, end in found for at in range(start, end)] == sorted(wanted)


@pytest.mark.parametrize("name", ["cues.tsv", "cues.csv", "cues.xlsx"])
def test_round_trip(lexicon, tmp_path, name):
    entries = Cue("可能", "words", None, 0.9253, 0.34), Cue("=预", pos="vn"), Cue('"或', "never")
    cues = Cues(entries, lexicon.pos_tags)
    cues.write(tmp_path / name)
    assert Cues.read(tmp_path / name, lexicon) == cues


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "Cue\tMATCH\r\n\r\n据传\r\n 或将 \tAnywhere\r\n".encode("utf-16")),
        ("a.csv", "我的词表\ncue;precision\n据传;\n或将;n/a\n".encode()),
        ("a.txt", "\ufeff据传\n\n或将".encode()),
    ],
)
def test_lists_as_people_save_them(lexicon, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert Cues.read(tmp_path / name, lexicon).entries == (Cue("据传"), Cue("或将"))


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("可能\tsometimes", "no way to match"),
        ("可能\t\tverb", "not a POS tag"),
        ("\twords", "nothing in"),
        ("能" * 101, "over 100"),
    ],
)
def test_a_bad_row_is_named(lexicon, tmp_path, row, problem):
    (tmp_path / "cues.tsv").write_text(f"cue\tmatch\tpos\n或将\n{row}\n", "utf-8")
    with pytest.raises(InputError, match=f"cues.tsv, line 3: .*{problem}"):
        Cues.read(tmp_path / "cues.tsv", lexicon)


def test_the_default_model_tells_rumour_from_fact(pipeline):
    document = pipeline("据传，岑远舟或将出任栖云银行行长。他不可能缺席，数据传输已恢复。")
    assert [sentence.hedged for sentence in document.sentences] == [True, False]
    assert "或将" in [document.text[cue.start : cue.end] for cue in document.sentences[0].cues]
