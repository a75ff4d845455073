from msgspec import UNSET

import rdr


def test_nested_entities_relations_titles_and_flags(save, names, triples):
    line = "[[北京/ns]澜溪学院/nt]前院长[岑远舟/nr]或将复出。"
    line += " | 岑远舟 chief 北京* 院长 former | 北京* located-in 北京 | hedged"
    [doc] = rdr.read(save(line))
    assert doc.text == "北京澜溪学院前院长岑远舟或将复出。"
    assert names(doc) == [("北京澜溪学院", "nt"), ("北京", "ns"), ("岑远舟", "nr")]
    assert triples(doc) == [("岑远舟", "chief", "北京澜溪学院"), ("北京澜溪学院", "located-in", "北京")]
    assert [(r.title, r.former) for r in doc.relations] == [("院长", True), (None, False)]
    assert doc.sentences[0].hedged


def test_what_a_file_never_marks_is_not_judged(save):
    [doc] = rdr.read(save("[岑远舟/nr]到访[澜溪/nt]。"))
    assert doc.relations is None and doc.sentences is None
    visit, post = rdr.read(save("[岑远舟/nr]到访[澜溪/nt]。\n[澜溪/nt]的[阮思齐/nr]|阮思齐 employee 澜溪"))
    assert visit.relations == ()
    assert (post.relations[0].title, post.relations[0].former, post.relations[0].hedged) == (UNSET, None, None)


def test_header_and_clause_say_what_was_judged(save):
    first, second = rdr.read(save("# judged: relations\n[岑远舟/nr]到访。\n[阮思齐/nr]到访。 | unjudged relations"))
    assert (first.relations, second.relations) == ((), None)


def test_a_repeated_name_means_the_nearest_unless_numbered(save):
    text = "[澜溪/nt]今天公告，[岑远舟/nr]任[澜溪/nt]董事长"
    near, far = rdr.read(save(f"{text} | 岑远舟 chief 澜溪\n{text} | 岑远舟 chief 澜溪#1"))
    assert (near.relations[0].object.start, far.relations[0].object.start) == (11, 0)


def test_quotes_escapes_comments_ids_and_short_forms(save, triples):
    [doc] = rdr.read(
        save(
            "# a comment\n\n"
            r'#话题#\[1\] [Acme Labs/ORG]（[AL/ORG]）\|[Ada Lin/PER] | "Ada Lin" chief Acme* "Chief Executive"'
            " | AL = Acme* | id a7#2"
        )
    )
    assert (doc.id, doc.text) == ("a7#2", "#话题#[1] Acme Labs（AL）|Ada Lin")
    assert triples(doc) == [("Ada Lin", "chief", "Acme Labs")]
    assert (doc.relations[0].title, doc.entities[1].same_as) == ("Chief Executive", 0)


def test_every_bad_line_is_listed_with_its_cure(save, faults):
    pair = "[澜溪/nt]的[岑远舟/nr]"
    expected = {
        "[岑远舟说": "never closed",
        "[岑远舟]说": "[name/label]",
        f"{pair} | 岑远 chief 澜溪": "not a tagged name",
        f"{pair} | 岑远舟 chief": "SUBJECT LABEL OBJECT",
        f"{pair} | 岑远舟 chief 澜溪#2": "#1 to #1",
        f"{pair} | 岑远舟 chief 澜溪 | 岑远舟 employee 澜溪": "two relations",
        f"{pair}[澜溪银行/nt][澜溪学院/nt] | 岑远舟 chief 澜溪*": "write more of the name",
        f"{pair} ｜ 岑远舟 chief 澜溪": "ASCII |",
        f"{pair} 岑远舟 chief 澜溪": "ASCII |",
        "【岑远舟/nr】说": "full width",
        f"{pair} | unjudged all": "choose from",
        f"{pair} C:\\data": "not an escape",
    }
    found = faults(save("\n".join([pair, *expected])))
    assert list(found) == [f"line {number}" for number in range(2, len(expected) + 2)]
    for problem, cure in zip(found.values(), expected.values(), strict=True):
        assert cure in problem


def test_the_samples_are_fully_judged_and_apart(samples):
    train, test = rdr.read(samples / "train.txt"), rdr.read(samples / "test.txt")
    assert len(train) > 250 and len(test) >= 80
    assert not {doc.text for doc in train} & {doc.text for doc in test}
    kinds = {("chief", "nr", "nt"), ("employee", "nr", "nt"), ("located-in", "nt", "ns")}
    for docs in (train, test):
        assert {(r.label, r.subject.label, r.object.label) for doc in docs for r in doc.relations} == kinds
        assert all(r.title in doc.text for doc in docs for r in doc.relations if r.title)
