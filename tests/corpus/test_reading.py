"""What holds for every format."""

import gzip

import pytest

import rdr
from rdr.errors import InputError

LINE = "[澜溪科技/ORG]的董事长[岑远舟/NAME]今天在[杭州/GPE]表示，公司不会裁员。 | 岑远舟 boss 澜溪科技\n"


@pytest.mark.parametrize("label_map", ["NAME=PER, gpe=，boss=chief", {"NAME": "nr", "ns": None, "boss": "chief"}])
def test_label_map_renames_and_drops(save, names, triples, label_map):
    [doc] = rdr.read(save(LINE), label_map=label_map)
    assert (names(doc), triples(doc)) == ([("澜溪科技", "nt"), ("岑远舟", "nr")], [("岑远舟", "chief", "澜溪科技")])
    assert doc.relations[0].subject == doc.entities[1]


def test_a_dropped_entity_takes_its_relations_and_a_spelling_can_be_kept(save, names):
    [doc] = rdr.read(save(LINE), label_map="NAME=,GPE=GPE,nt=ORG")
    assert (names(doc), doc.relations) == ([("澜溪科技", "ORG"), ("杭州", "GPE")], ())


def test_a_bad_label_map_or_format_names_the_cure(save):
    with pytest.raises(InputError, match="OLD=NEW"):
        rdr.read(save(LINE), label_map="NAME:nr")
    with pytest.raises(InputError, match="choose from jsonl"):
        rdr.read(save(LINE), format="xml")


@pytest.mark.parametrize("format", ["jsonl", "inline", "bio", "peoples-daily", "doccano", "label-studio"])
def test_files_as_people_save_them(save, samples, tmp_path, format):
    rdr.write(rdr.read(samples / "test.txt")[:20], tmp_path / "clean", format)
    text, expected = (tmp_path / "clean").read_text(encoding="utf-8"), rdr.read(tmp_path / "clean")
    windows = "\r\n" + text.replace("\n", "\r\n")
    for encoding in ("gb18030", "utf-16", "utf-8-sig"):
        assert rdr.read(save(windows, "A.TXT", encoding)) == expected
    assert rdr.read(save(gzip.compress(text.encode()), "a.gz")) == expected


def test_faults_of_several_files_come_in_one_run(save, faults, tmp_path):
    paths = [tmp_path / "missing.txt", save("澜溪科技今天公告。", "raw.txt"), save('{"text": 1}', "bad.jsonl")]
    found = faults(*paths)
    assert "no such file" in found[str(paths[0])] and "holds no labels" in found[str(paths[1])] and "line 1" in found


def test_a_folder_is_read_in_order_without_its_notes(save):
    save(LINE, "set/b.txt"), save("阮 B-PER\n", "set/a.bio"), save("notes", "set/README"), save("x", "set/.hidden")
    assert [doc.text[0] for doc in rdr.read(save("", "set/empty.txt").parent)] == ["阮", "澜"]


def test_unreviewed_labels_are_not_gold(save):
    [doc] = rdr.read(save(LINE.rstrip() + " | unreviewed"))
    assert (doc.reviewed, doc.entities, doc.relations) == (False, None, None)


def test_usual_labels_are_known_in_any_spelling(save, names, triples):
    [doc] = rdr.read(save("[[杭州/ＮＳ]澜溪/Org]的[阮/Person] | 杭州* Located_In 杭州 | 阮 no-relation 杭州*"))
    assert names(doc) == [("杭州澜溪", "nt"), ("杭州", "ns"), ("阮", "nr")]
    assert triples(doc) == [("杭州澜溪", "located-in", "杭州")]
