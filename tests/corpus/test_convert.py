"""`rdr convert`, the pair table and LIBSVM's format."""

import json

import pytest

import rdr
from rdr.errors import InputError
from rdr.formats.tables import read_rows, write_rows

CORPUS = """\
[[杭州/ns]澜溪学院/nt]前院长[岑远舟/nr]会见[阮思齐/nr]。 | 岑远舟 chief 杭州* 院长 former | 杭州* located-in 杭州 | id a
=[Acme Labs/nt]聘[Ada/nr]为顾问。[Ada/nr]到访[澜溪/nt]。 | Ada#1 employee Acme* 顾问 | id b
"""
TAGGED = "[澜溪/nt]董事长[岑远舟/nr]会见[阮思齐/nr]。\n[青屿/nt]的[裴照临/nr]。\n"


def table(path):
    return [row for _, row in read_rows(path, ["label"])]


def edit(path, cells):
    rows = [row | cells.get(row["subject"], {}) for row in table(path)]
    write_rows(path, list(rows[0]), reversed(rows))


@pytest.mark.parametrize("name", ["pairs.csv", "pairs.tsv", "pairs.xlsx"])
def test_the_pair_table_reads_back_a_sentence_at_a_time(save, tmp_path, name, triples):
    source = save(CORPUS)
    done = rdr.convert(source, output=tmp_path / name)
    first, second, third = rdr.read(tmp_path / name)
    assert (done.pairs, "relations" in done.lost) == (5, False)
    assert (first.entities, set(first.relations)) == ((gold := rdr.read(source)[0]).entities, set(gold.relations))
    assert (second.id, second.text) == ("b#1", "=Acme Labs聘Ada为顾问。")
    assert (triples(second), third.relations) == ([("Ada", "employee", "Acme Labs")], ())


def test_a_person_fills_and_sorts_the_table(save, tmp_path, triples, faults):
    rdr.convert(save(TAGGED), output=(path := tmp_path / "pairs.xlsx"))
    assert [row["label"] for row in table(path)] == [None] * 3
    edit(path, {"岑远舟": {"label": " Chief", "title": "董事长", "former": "否"}})
    [problem] = faults(path).values()
    assert "or - for no-relation" in problem
    edit(path, {"阮思齐": {"label": "-"}})
    filled, untouched = rdr.read(path)
    assert (triples(filled), untouched.relations) == ([("岑远舟", "chief", "澜溪")], None)
    assert [(r.title, r.former, r.hedged) for r in filled.relations] == [("董事长", False, None)]
    edit(path, {"岑远舟": {"former": "maybe"}, "裴照临": {"object": "别家"}})
    assert len(faults(path)) == 2


def test_raw_articles_become_a_table_to_fill(samples, tmp_path):
    done = rdr.convert(samples / "articles.csv", output=tmp_path / "pairs.csv")
    rows = table(tmp_path / "pairs.csv")
    assert len(rows) == done.pairs > 20
    assert all(not row["label"] for row in rows)


def test_libsvm_lines_match_the_table_and_keep_their_numbering(save, samples, tmp_path):
    rdr.convert(samples / "test.txt", output=tmp_path / "train.svm")
    rdr.convert(save(CORPUS), output=tmp_path / "test.svm", names=tmp_path / "train.svm.names")
    rdr.convert(save(CORPUS), output=tmp_path / "test.csv")
    earlier, later = (set((tmp_path / f"{n}.svm.names").read_text("utf-8").splitlines()) for n in ("train", "test"))
    assert earlier < later
    names = {(kind, number): json.loads(name) for kind, number, name in (line.split("\t") for line in later)}
    lines = (tmp_path / "test.svm").read_text().splitlines()
    for line, row in zip(lines, table(tmp_path / "test.csv"), strict=True):
        label, *items = line.split()
        values = dict(item.split(":") for item in items)
        assert names["label", label] == row["label"]
        assert list(values) == sorted(values, key=int)
        for index, value in values.items():
            column, equals, text = names["feature", index].partition("=")
            assert row.get(f"{column} (feature)", row[column]) == (text if equals else value)


def test_libsvm_needs_gold_labels(save, tmp_path):
    with pytest.raises(InputError, match="fill it in first"):
        rdr.convert(save(TAGGED), output=tmp_path / "out.svm")


def test_the_command_reports_losses(cli, save, tmp_path):
    done = cli("convert", save(CORPUS), "-o", "out.bio", "--label-map", "nr=PER")
    assert "3 relations" in done.stderr
    assert "岑\tB-PER\n" in (tmp_path / "out.bio").read_text("utf-8")


def test_the_command_works_in_a_pipe(cli):
    jsonl = cli("convert", "-", stdin=CORPUS).stdout
    assert "岑远舟 chief 杭州澜溪学院 院长 former" in cli("convert", "-", "--to", "inline", stdin=jsonl).stdout
    assert "standard input, line 3" in cli("convert", "-", stdin=CORPUS + "[岑", status=1).stderr


def test_nothing_is_written_over_an_input_or_from_a_faulty_corpus(save):
    source, earlier = save(CORPUS), save("earlier", "out.jsonl")
    for path in (source, source.parent):
        with pytest.raises(InputError, match="overwrite"):
            rdr.convert(path, output=source)
    with pytest.raises(rdr.RdrError, match="line 3"):
        rdr.convert(save(CORPUS + "[岑", "bad.txt"), output=earlier)
    assert (source.read_text("utf-8"), earlier.read_text()) == (CORPUS, "earlier")


def test_entities_mended_in_only_one_row_are_caught(save, tmp_path, faults):
    rdr.convert(save(TAGGED), output=(path := tmp_path / "pairs.csv"))
    edit(path, {"岑远舟": {"tagged": "[澜溪/nt]董事长[岑远舟/nr]会见阮思齐。"}})
    [problem] = faults(path).values()
    assert "make them alike" in problem


def test_equal_sentences_stay_apart(save, tmp_path):
    line = "[澜溪/nt]的[岑远舟/nr]"
    rdr.convert(save(f"{line} | 岑远舟 chief 澜溪\n{line}"), output=tmp_path / "pairs.csv")
    assert [len(doc.relations) for doc in rdr.read(tmp_path / "pairs.csv")] == [1, 0]
