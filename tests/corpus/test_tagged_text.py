"""Tag columns and People's Daily text."""

import pytest

import rdr
from rdr.formats.corpus.columns import read_blocks, spans


def rows(tokens, tags, gap=" "):
    return "".join(f"{token}{gap}{tag}\n" for token, tag in zip(tokens, tags.split(), strict=True)) + "\n"


@pytest.mark.parametrize(
    "tags",
    [
        "B-PER I-PER I-PER B-PER O B-GPE I-GPE",
        "I-PER I-PER I-PER B-PER O I-LOC I-LOC",
        "B-nr I-nr E-nr S-nr O B-ns E-ns",
        "B_NR M_NR E_NR S_NR O B_NS E_NS",
        "b-per i-per l-per u-per o b-loc l-loc",
        "B-PER.NAM I-PER.NAM I-PER.NAM B-PER.NAM O B-GPE.NAM I-GPE.NAM",
    ],
)
def test_every_scheme_gives_the_same_entities(save, names, tags):
    [doc] = rdr.read(save(rows("岑远舟阮在杭州", tags)))
    assert names(doc) == [("岑远舟", "nr"), ("阮", "nr"), ("杭州", "ns")]
    assert doc.relations is None


def test_blanks_are_tokens(save):
    [doc] = rdr.read(save(rows("A B\u3000说", "B-PER I-PER I-PER O O", "\t")))
    assert (doc.text, doc.entities[0].text) == ("A B\u3000说", "A B")


def test_english_words_get_blanks_and_articles_get_ids(save):
    first = rows(["Ada", "Lin", "left", "."], "I-PER I-PER O O")
    docs = rdr.read(save(f"{first}-DOCSTART- O\n\n{first}{first}"))
    assert (docs[0].text, docs[0].entities[0].text) == ("Ada Lin left .", "Ada Lin")
    assert docs[0].article != docs[1].article == docs[2].article


def test_chinese_words_get_none(save):
    [doc] = rdr.read(save(rows(["澜溪", "聘请", "Ada", "Lin"], "B-ORG O B-PER I-PER")))
    assert doc.text == "澜溪聘请Ada Lin"


def test_position_digits_and_halves_of_emoji(save):
    [revised] = rdr.read(save(rows(["澜0", "溪1", "10", "01"], "B-ORG I-ORG O O")))
    assert revised.text == "澜溪10"
    content = rows("澜溪科技今天发布了新的产品\ud83d\ude02", "B-ORG I-ORG" + " O" * 13).encode("utf-8", "surrogatepass")
    assert rdr.read(save(content))[0].text.endswith("产品\ufffd\ufffd")


def test_bad_rows_are_all_listed(save, faults):
    found = faults(save("岑 B-PER\n远 X-PER\n舟 I-PER\n\n说\n了 O\n话 O\n"))
    assert list(found) == ["line 2", "line 5"]


def test_blocks_keep_every_column(save):
    [block] = read_blocks(save("\nBig JJ B-NP\ndogs NNS I-NP\nbark VBP B-VP\n"))
    assert (block.line, block.rows[1]) == (2, ["dogs", "NNS", "I-NP"])
    assert spans([row[-1] for row in block.rows]) == [(0, 2, "NP"), (2, 3, "VP")]


def test_peoples_daily_brackets_and_ids(save, names):
    line = "20240101-01-002-003/m  [杭州/ns  澜溪/nz  学院/n]nt  院长/n  岑/nr  远舟/nr  [稳扎/i  稳打/i]i  1/2/m\r\n"
    [doc] = rdr.read(save(line, encoding="gbk"))
    assert (doc.id, doc.text) == ("20240101-01-002#3", "杭州澜溪学院院长岑远舟稳扎稳打1/2")
    assert names(doc) == [("杭州澜溪学院", "nt"), ("杭州", "ns"), ("岑远舟", "nr")]


@pytest.mark.parametrize(
    ("words", "people"),
    [
        ("岑 远舟 阮 思 裴 照临", "岑远舟 阮思 裴照临"),
        ("欧阳 静 司马 远舟", "欧阳静 司马远舟"),
        ("远舟 思齐", "远舟 思齐"),
        ("岑 霍尔茨纳 林德纳", "岑 霍尔茨纳 林德纳"),
        ("岑 阮 思齐", "岑阮思齐"),
    ],
)
def test_names_are_joined_and_lists_are_not(save, words, people):
    [doc] = rdr.read(save(" ".join(f"{word}/nr" for word in words.split())))
    assert [entity.text for entity in doc.entities] == people.split()


def test_peoples_daily_faults(save, faults):
    found = faults(save("岑/nr 说/v\n[澜溪/nz 学院/n\n学院/n]nt 的/u\n他/r 说 好/a\n"))
    assert list(found) == ["line 2", "line 3", "line 4"]


@pytest.mark.parametrize(
    ("name", "documents"),
    [
        ("msra/msra_test_bio.xz", 3442),
        ("resume/test.char.bmes.xz", 477),
        ("weibo/weiboNER.conll.test.xz", 270),
        ("weibo/weiboNER_2nd_conll.test.xz", 270),
        ("wikigold/wikigold.conll.txt.xz", 1696),
        ("peoples-daily-1998/199801.txt.xz", 19484),
    ],
)
def test_public_corpora(data, name, documents):
    docs = rdr.read(data / "public" / name)
    assert len(docs) == documents
    assert any(entity.label == "nt" for doc in docs for entity in doc.entities)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'char,tag\n澜,B-ORG\n溪,I-org\n",",O\n ,O\n"""",O\n,\n岑,B-PER\n'),
        ("a.txt", '"澜";"B-ORG"\n"溪";"I-ORG"\n",";"O"\n" ";"O"\n"""";"O"\n\n"岑";"B-PER"\n'),
        ("a.tsv", '# id = 1\n澜\tB-ORG\n溪\tI-ORG\n,\tO\n \tO\n"\tO\n\t\n# id = 2\n岑\tB-PER\n'),
    ],
)
def test_columns_from_a_spreadsheet_or_with_comments(save, names, name, content):
    docs = rdr.read(save(content, name))
    assert [(doc.text, names(doc)) for doc in docs] == [('澜溪, "', [("澜溪", "nt")]), ("岑", [("岑", "nr")])]
