"""Files shaped as doccano, Label Studio and brat export them."""

import json

import pytest

import rdr
from rdr.errors import InputError
from rdr.formats.corpus import read_all

TEXT = "😀澜溪董事长岑远舟"
CHIEF = [("岑远舟", "chief", "澜溪")]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def region(id, start, end, label):
    value = {"start": start, "end": end, "text": TEXT[start:end], "labels": [label]}
    return {"id": id, "type": "labels", "from_name": "label", "to_name": "text", "value": value}


def test_doccano_counts_utf16_units(save, triples, tmp_path):
    spans = [
        {"id": 41, "label": "PER", "start_offset": 7, "end_offset": 10},
        {"id": 40, "label": "ORG", "start_offset": 2, "end_offset": 4},
    ]
    record = {"id": 3, "text": TEXT, "entities": spans, "Comments": [], "source": "江湾财经"}
    record["relations"] = [{"id": 1, "from_id": 41, "to_id": 40, "type": "chief"}]
    empty = {"id": 2, "text": "无事", "entities": [], "relations": []}
    docs = rdr.read(save(lines(empty, record), "admin.jsonl"))
    assert (docs[0].relations, triples(docs[1]), docs[1].meta) == ((), CHIEF, {"source": "江湾财经"})
    rdr.write(docs[1:], tmp_path / "out.jsonl", "doccano")
    written = json.loads((tmp_path / "out.jsonl").read_bytes())
    assert [(e["start_offset"], e["end_offset"]) for e in written["entities"]] == [(2, 4), (7, 10)]


def test_doccano_without_relations_judges_none(save, names):
    [doc] = rdr.read(save(lines({"text": TEXT, "label": [[2, 4, "ORG"]]}), "all.jsonl"))
    assert (names(doc), doc.relations) == ([("澜溪", "nt")], None)


def test_doccano_faults(save, faults):
    good = {"text": TEXT, "label": [[2, 4, "ORG"]]}
    dangling = good | {"relations": [{"from_id": 0, "to_id": 9, "type": "chief"}]}
    content = lines(good, good | {"label": [[1, 4, "ORG"]]}, dangling) + "{broken\n"
    assert list(faults(save(content, "all.jsonl"))) == ["line 2", "line 3", "line 4"]


def test_label_studio_direction_flags_and_the_choice_of_annotation(save, triples):
    arrow = {"type": "relation", "from_id": "a", "to_id": "b", "direction": "left", "labels": ["chief", "former"]}
    result = [region("a", 1, 3, "ORG"), region("b", 6, 9, "PER"), arrow, {"type": "choices", "value": {"choices": []}}]
    annotations = [
        {"result": result, "updated_at": "2025-02-01"},
        {"result": [], "updated_at": "2025-01-01"},
        {"result": [], "updated_at": "2025-03-01", "was_cancelled": True},
    ]
    tasks = [
        {"id": 1, "data": {"text": TEXT}, "annotations": annotations, "predictions": [7]},
        {"id": 2, "data": {"text": TEXT}, "annotations": [], "predictions": [{"result": result}]},
        {"id": 3, "data": {"正文": TEXT}, "annotations": []},
    ]
    path = save(json.dumps(tasks, indent=2), "project.json")
    done, guessed, untouched = rdr.read(path)
    assert (triples(done), done.relations[0].former) == (CHIEF, True)
    assert (guessed.entities, guessed.reviewed, untouched.entities, untouched.text) == (None, False, None, TEXT)
    assert triples(read_all(path)[1]) == CHIEF


def test_label_studio_json_min(save, names):
    tasks = [
        {"text": "无事", "id": 1, "annotator": 1, "annotation_id": 4},
        {"text": TEXT, "id": 2, "label": [region("a", 1, 3, "ORG")["value"]], "annotator": 1, "annotation_id": 5},
    ]
    assert list(map(names, rdr.read(save(json.dumps(tasks), "min.json")))) == [[], [("澜溪", "nt")]]


def test_label_studio_faults(save, faults):
    moved = region("a", 1, 3, "ORG")
    moved["value"]["start"] = 0
    unnamed = [region("a", 1, 3, "ORG"), region("b", 6, 9, "PER"), {"type": "relation", "from_id": "b", "to_id": "a"}]
    tasks = [{"data": {"text": TEXT}, "annotations": [{"result": result}]} for result in ([moved], [], unnamed)]
    found = faults(save(json.dumps(tasks), "project.json"))
    assert list(found) == ["record 1", "record 3"] and "has no label" in found["record 3"]


ANNOTATIONS = "R1\tchief Arg1:T2 Arg2:T1\t\nT1\tORG 3 5\t澜溪\nT2\tPER 8 11\t岑远舟\n#1\tAnnotatorNotes T1\t待查\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_brat_by_folder_or_by_either_file(save, triples, line_end):
    text = save("快讯\n澜溪董事长岑远舟".replace("\n", line_end), "brat/a.txt")
    marks = save(ANNOTATIONS.replace("\n", line_end), "brat/a.ann")
    save("[entities]\nPER\n", "brat/annotation.conf")
    for paths in ([text.parent], [text], [marks], [marks, text]):
        [doc] = rdr.read(*paths)
        assert (doc.id, triples(doc)) == ("a", CHIEF)


def test_brat_faults(save, faults):
    save("快讯\n澜溪董事长岑远舟", "a.txt")
    bad = "T3\tORG 0 2\t澜溪\nT4\tORG 3 4;6 7\t澜 事\nR2\tchief Arg1:T2 Arg2:T9\nR3\tchief Arg1:T2 Arg2:T3\nnonsense\n"
    assert list(faults(save(ANNOTATIONS + bad, "a.ann"))) == ["line 5", "line 6", "line 7", "line 9"]


def test_brat_never_writes_over_a_collection(save):
    marks = save(ANNOTATIONS, "brat/a.ann")
    with pytest.raises(InputError, match="new or empty folder"):
        rdr.write([rdr.Document("澜溪", entities=())], marks.parent, "brat")
    assert marks.read_text(encoding="utf-8") == ANNOTATIONS
