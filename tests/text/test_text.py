from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rdr.text import fold, sentences
from rdr.text.batch import Batch
from rdr.text.cutting import LONGEST_SENTENCE
from rdr.text.sheet import CHARACTER, END, PART, START

PIECES = [
    "澜溪",
    "董事长",
    "。",
    "！",
    "?",
    "“",
    "”",
    '"',
    "《",
    "》",
    "3.5",
    "\r\n",
    " ",
    "\u3000",
    "\u200b",
    "CEO",
    "🎉",
    "𠮷",
    "，",
]
TEXTS = st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=40).map("".join))


def cut(text):
    return [text[span.start : span.end] for span in sentences(text)]


@given(TEXTS)
def test_folding_keeps_the_length_and_settles_at_once(text):
    assert len(fold(text)) == len(text)
    assert fold(fold(text)) == fold(text)


def test_spellings_fold_together():
    assert fold("鄭遠舟　ＣＥＯ（臺灣）艾德溫•索爾") == "郑远舟 CEO(台湾)艾德温·索尔"


@given(TEXTS)
def test_sentences_hold_everything_but_blanks_in_order(text):
    spans = sentences(text)
    assert all(a.end <= b.start for a, b in pairwise(spans))
    assert all(fold(sentence).strip(" \n") == fold(sentence) != "" for sentence in cut(text))
    assert fold("".join(cut(text))).replace(" ", "") == fold(text).replace(" ", "").replace("\n", "")


@pytest.mark.parametrize(
    "expected",
    [
        ["利率降至3.5%。", "市场平稳。"],
        ["他说：“不涨价。”", "众人鼓掌！"],
        ["真的吗？！", "是的。"],
        ["“谁来接任？”，他没有回答。"],
        ["她主演了《谁在敲门？》一片。"],
        ["详见example.com/a?id=3的说明。"],
        ["1.约翰.格雷到任；2.雷文离任。"],
        ['他说"好。"', '"走吧。"'],
    ],
)
def test_cutting(expected):
    assert cut("".join(expected)) == expected


def test_line_ends_of_any_kind_cut():
    assert cut("标题\r\n正文\r其二\n\n 其三") == ["标题", "正文", "其二", "其三"]


@pytest.mark.parametrize("piece", ["雨", "风和日丽，", "word ", "7"])
def test_text_with_no_stops_is_cut_into_bounded_pieces(piece):
    pieces = cut(piece * 3000)
    assert max(map(len, pieces)) <= LONGEST_SENTENCE
    assert all(part.startswith(piece.strip()) for part in pieces)


def test_tokens_and_words(pipeline):
    text = "LanxiCEO 昨天在宁波 宣布2031年计划"
    columns = Batch.of([text]).sheet(pipeline.model.lexicon, np.zeros((0, 2), int)).columns
    real = columns[:, columns[CHARACTER] > 0]
    assert [text[start:end] for start, end in zip(real[START], real[END], strict=True)][:4] == [
        "Lanxi",
        "CEO",
        "昨",
        "天",
    ]
    starts, ends = real[START, real[PART] % 4 < 2], real[END, real[PART] % 4 % 3 == 0]
    words = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    assert words == ["Lanxi", "CEO", "昨天", "在", "宁波", "宣布", "2031", "年", "计划"]
