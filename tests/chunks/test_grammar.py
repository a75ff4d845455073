import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rdr.chunks.grammar import Grammar
from rdr.chunks.tagged import Chunk, Tagged, as_columns, as_tree
from rdr.chunks.tagging import tag
from rdr.document import Document, Entity, Relation
from rdr.errors import InputError
from rdr.formats import jsonl


@pytest.fixture(scope="module")
def lexicon(pipeline):
    return pipeline.model.lexicon


def tagged(text):
    return Tagged(*zip(*(token.rsplit("/", 1) for token in text.split()), strict=True))


def chunks(grammar, text):
    sentence = tagged(text)
    return [f"{chunk.label} {sentence.text(chunk)}" for chunk in Grammar.of(grammar).parse(sentence)]


SENTENCE = "新/a 工厂/n 在/p 河边/s 生产/v 电池/n 组件/n"


@pytest.mark.parametrize(
    ("grammar", "wanted"),
    [
        ("NP: {<a>*<n.*>+}", ["NP 新工厂", "NP 电池组件"]),
        ("NP:\n  {<.*>+}  # note: everything\n  }<p|v>+{", ["NP 新工厂", "NP 河边", "NP 电池组件"]),
        ("NP: {<n>+}\n <n>}{<.*>\n <p>}{<s>", ["NP 工厂", "NP 电池", "NP 组件"]),
        ("NP: {<a|n>}\n <a>{}<n>", ["NP 新工厂", "NP 电池", "NP 组件"]),
        ("NP: <v>{1,2}{<n>{2}}", ["NP 电池组件"]),
        ("NP: {<n>+}\nVP: {<v><NP>}", ["NP 工厂", "VP 生产电池组件", "NP 电池组件"]),
        ("_N: {<n>+}\nVP: {<v><电池.+/_N>}", ["VP 生产电池组件"]),
        ("X: {<工廠|[電].{1}/>}", ["X 工厂", "X 电池"]),
        ("X: {<[^n]+>}", ["X 新", "X 在", "X 河边", "X 生产"]),
        (r"X: {<\S+厂/>}", ["X 工厂"]),
        ("名词：｛＜ａ｜s＞＜n＞＊｝", ["名词 新工厂", "名词 河边"]),
    ],
)
def test_rules(grammar, wanted):
    assert chunks(grammar, SENTENCE) == wanted


def test_marks_in_the_text_are_not_structure():
    text = "</x {/x a/b/x }/x >/x #/# :/: （/x"
    assert chunks("X: {<x>}", text) == ["X <", "X {", "X a/b", "X }", "X >", "X （"]
    assert chunks(r"X: {<a\/b/>}" + "\nY: {<#><:><（/>}", text) == ["X a/b", "Y # :（"]


@pytest.mark.parametrize(
    ("rule", "problem"),
    [
        ("NP: {<n>", "braces make no rule"),
        ("NP: <n>{2,3}", "braces make no rule"),
        ("NP: {a n}", "outside a pair"),
        ("NP: {<n}", "outside a pair"),
        ("NP: {<n(>}", "not a regular expression"),
        ("NP: {(<n>}", "not a regular expression"),
        ("NP: {<a/b/c>}", "cannot read"),
        ("NP: {<(ab){2}>}", "a brace may only"),
        ("NP: }<n>*{", "at least one token"),
        ("noun phrase: {<n>}", "cannot name a stage"),
        ("{<n>}", "belongs to no stage"),
    ],
)
def test_an_error_names_its_line(tmp_path, rule, problem):
    (tmp_path / "mine.txt").write_text(f"# mine\r\n\r\n{rule}\r\n", "utf-8")
    with pytest.raises(InputError, match=f"mine.txt, line 3: .*{problem}"):
        Grammar.read(tmp_path / "mine.txt")


def test_missing_and_empty_grammars():
    with pytest.raises(InputError, match="one of: noun-phrases, quantities, titles"):
        Grammar.read("title")
    with pytest.raises(InputError, match="no rule"):
        Grammar.of("NP:  # later")


tag_patterns = st.lists(st.sampled_from(["<a>", "<n.*>+", "<v|X>", "<.*>", "<a>*<n>"]), min_size=1, max_size=2).map(
    "".join
)
rules = st.builds(str.format, st.sampled_from(["{{{}}}", "}}{}{{", "{}{{}}{}", "{}{{{}}}"]), tag_patterns, tag_patterns)
tag_lists = st.lists(st.sampled_from(["a", "n", "nr", "v"]), min_size=1, max_size=12)


@given(st.lists(rules, min_size=1, max_size=3), st.lists(rules, min_size=1, max_size=3), tag_lists)
def test_plain_grammars_give_the_same_trees_as_nltk(first, second, tags):
    source = "\n".join(["X:", *first, "Y:", *second])
    sentence = Tagged([f"w{at}" for at in range(len(tags))], tags)
    ours = nltk.Tree.fromstring(as_tree(sentence, Grammar.of(source).parse(sentence)), read_leaf=nltk.str2tuple)
    theirs = nltk.RegexpParser(source).parse(list(zip(sentence.words, tags, strict=True)))
    assert ours.pformat(999).lower() == theirs.pformat(999).lower()


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"{}{}{}<>()[]|*+?^$/\\:#n2\n", "<n>", "<a>", "<.*>", "{2}"]), max_size=8), tag_lists)
def test_any_rule_is_refused_or_gives_sound_chunks(pieces, tags):
    try:
        grammar = Grammar.of("X: {<a><n>*}\n" + "".join(pieces))
    except InputError as error:
        assert "line" in error.place
    else:
        assert all(0 <= chunk.first < chunk.end <= len(tags) for chunk in grammar.parse(Tagged(tags, tags)))


def test_printing():
    sentence = Tagged(["(", "Tim Cook", "到访"], ["x", "nr", "v"])
    found = [Chunk(1, 3, "A"), Chunk(1, 2, "B")]
    assert as_tree(sentence, found) == "(S -LRB-/x (A (B Tim_Cook/nr) 到访/v))"
    assert as_columns(sentence, found) == "(\tx\tO\nTim_Cook\tnr\tB-A\n到访\tv\tI-A\n"


def entity(text, name, label, **more):
    return Entity(text.index(name), text.index(name) + len(name), label, name, **more)


def test_entities_and_numbers_are_single_tokens(lexicon):
    text = "北京快来！公司的明星赚了1,200.5元。好"
    document = Document(text, entities=(entity(text, "北京快来！公司", "nt"), entity(text, "北京", "ns")))
    first, second = tag(document, lexicon)
    assert first.words == ["北京快来！公司", "的", "明星", "赚", "了", "1,200.5", "元", "。"]
    assert (first.tags[0], first.tags[2], first.tags[5], second.words) == ("nt", "n", "m", ["好"])


@given(
    st.text("北京公司1,.5 aB。\n😀", max_size=30),
    st.lists(st.tuples(st.integers(0, 29), st.integers(1, 6)), max_size=3),
)
def test_tokens_hold_each_character_once(lexicon, text, places):
    names = [(start, text[start : start + length]) for start, length in places]
    entities = tuple(Entity(at, at + len(name), "nz", name) for at, name in names if name and name == name.strip())
    sentences = list(tag(Document(text, entities=entities), lexicon))
    assert "".join("".join(word for sentence in sentences for word in sentence.words).split()) == "".join(text.split())
    assert all(s.words == [text[start:end] for start, end in s.offsets] for s in sentences)


def test_extending_keeps_relations_and_short_forms_right(lexicon):
    text = "5月1日，澜溪科技上市。澜溪董事长岑远舟出席。"
    full, person = entity(text, "澜溪科技", "nt"), entity(text, "岑远舟", "nr")
    short = Entity(12, 14, "nt", "澜溪", same_as=0)
    document = Document(text, entities=(full, short, person), relations=(Relation(person, short, "chief"),))
    grammar = Grammar.read("quantities")
    extended = grammar.extend(document, lexicon)
    assert [found.text for found in extended.entities] == ["5月1日", "澜溪科技", "澜溪", "岑远舟"]
    assert extended.entities[extended.relations[0].object.same_as] == full
    assert jsonl.decode(jsonl.encode(extended)) == extended == grammar.extend(extended, lexicon)


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        (
            "titles",
            "董事长兼首席执行官说，常务副市长、首席经济学家和CFO都看好增长，家长也是。",
            "董事长兼首席执行官 常务副市长 首席经济学家 CFO",
        ),
        (
            "quantities",
            "2024年3月5日，營收1,200.5億元，增12.5％，降百分之三或2个百分点",
            "2024年3月5日 1,200.5億元 12.5％ 百分之三 2个百分点",
        ),
        (
            "quantities",
            "去年第三季度与2020-03-04各付人民币5万元、三千万美元",
            "去年第三季度 2020-03-04 人民币5万元 三千万美元",
        ),
        ("quantities", "30年来，一日三餐，3个月，一块石头，多元文化", ""),
        ("noun-phrases", "公司的新工厂已经开工", "公司的新工厂 公司 新工厂"),
    ],
)
def test_shipped_grammars(lexicon, name, text, wanted):
    assert [found.text for found in Grammar.read(name).extend(Document(text), lexicon).entities] == wanted.split()


@pytest.mark.parametrize(
    ("pattern", "wanted"),
    [
        ("<n>+", {"工厂": 2, "电池组件": 2}),
        ("<v>{<n>}", {"电池": 2}),
        ("<n>{2}", {"电池组件": 2}),
        ("MATCH: {<a>}", {"新": 2}),
    ],
)
def test_search(pattern, wanted):
    counts = Grammar.matching(pattern).search([tagged(SENTENCE)] * 2)
    assert counts == {("MATCH", text): count for text, count in wanted.items()}


@pytest.mark.filterwarnings("error::FutureWarning")
def test_a_class_may_hold_what_looks_like_a_set_operation():
    assert chunks(r"MARK: {<[[||\d]/>}", "[/x 新/a |/x 7/m") == ["MARK [", "MARK |", "MARK 7"]


def test_an_invisible_blank_in_a_token_is_ignored():
    assert chunks("X: {<[a-z]\ufeff{2}>}", "新/a 工厂/nz") == ["X 工厂"]
