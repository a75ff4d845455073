import gzip
import io
import json
import os
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rdr.document import Document
from rdr.errors import InputError
from rdr.formats import json_values, records, tables
from rdr.formats.sources import Sources, read_documents

RECORDS = [
    {"id": "a", "正文": "澜溪科技董事长岑远舟表示，\n公司今年将继续增长。", "date": "2024-01-02"},
    {"id": "b", "正文": "栖云银行行长闻若谷出席会议。", "date": "2024-01-03"},
]
EXPECTED = [Document(record["正文"], record["id"], meta={"date": record["date"]}) for record in RECORDS]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
LAYOUTS = {
    "lines": LINES,
    "spaced lines": "\n" + LINES.replace("\n", "\r\n\r\n\ufeff"),
    "array": json.dumps(RECORDS),
    "indented": json.dumps(RECORDS, indent=2, ensure_ascii=False),
    "an item a line": "[\n" + ",\n".join(map(json.dumps, RECORDS)) + "\n]",
    "indented objects": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "wrapped": json.dumps({"total": 2, "tags": ["x"], "data": RECORDS}),
    "wrapped and indented": json.dumps({"data": RECORDS}, indent=2),
}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, content, **options):
    """The documents, and where the faults were."""
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    errors = []
    return list(read_documents([name], on_error=errors.append, **options)), [error.place for error in errors]


@pytest.mark.parametrize("name", ["a.json", "A.JSONL", "a.txt", "a"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_json_in_any_layout_under_any_name(name, layout):
    assert read(name, LAYOUTS[layout]) == (EXPECTED, [])


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("suffix", tables.SUFFIXES)
def test_tables_from_files_and_pipes(monkeypatch, suffix, packed):
    tables.write_rows(name := f"a{suffix}" + ".gz" * packed, list(RECORDS[0]), RECORDS)
    assert list(read_documents([name])) == EXPECTED
    reading, writing = os.pipe()
    os.write(writing, Path(name).read_bytes())
    os.close(writing)
    with os.fdopen(reading) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert list(read_documents(["-"])) == EXPECTED


@pytest.mark.parametrize(
    "text", ["正文\n岑远舟表示。", "[快讯] 岑远舟表示。", "Content\n岑远舟", "{岑远舟}", "甲\r\n\r\n乙\n", ""]
)
def test_a_text_file_is_one_untouched_document(text):
    assert read("a.txt", text) == ([Document(text, "a.txt")], [])


def test_lines():
    content = "岑远舟\r\n\r\n".encode() + b"\xff\n" + "闻若谷".encode()
    docs = [Document("岑远舟", "a.txt:1"), Document("闻若谷", "a.txt:4")]
    assert read("a.txt", content, lines=True, encoding="utf-8") == (docs, ["a.txt, line 3"])


@pytest.mark.parametrize(
    "bad", ['{"text": "甲', "oops", "[1]", "7", '{"text": null}', '{"story": ""}', '{"text": "\\ud83d"}', "{"]
)
@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_bad_lines_are_reported_and_the_rest_read(name, bad):
    docs, places = read(name, f'{bad}\n{{"text": "乙"}}\n{bad}\n')
    assert (docs, places) == ([Document("乙", f"{name}:2")], [f"{name}, line 1", f"{name}, line 3"])


def test_a_cut_array_gives_its_whole_items_and_a_fault():
    assert read("a.json", '[\n{"text": "甲"},\n{"text": "乙') == ([Document("甲", "a.json:1")], ["a.json, line 3"])
    assert read("a.json", '[\n{"text": "甲"},\n') == ([Document("甲", "a.json:1")], ["a.json, line 3"])


@given(
    st.lists(st.dictionaries(st.text(), st.text() | st.integers() | st.none())),
    st.sampled_from([None, 1]),
    st.integers(1, 9),
)
def test_an_array_reads_alike_wherever_blocks_end(values, indent, block):
    text = json.dumps(values, indent=indent)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_values, "_BLOCK", block)
        assert [value for _, value in json_values.read(io.StringIO(text), text, "a.json", pytest.fail)] == values


def test_text_column_and_id():
    content = '{"ID": 7.0, "Text": "甲", "Story": "乙"}'
    assert read("a.jsonl", content)[0] == [Document("甲", 7, meta={"Story": "乙"})]
    assert read("a.jsonl", content, text_column="story")[0] == [Document("乙", 7, meta={"Text": "甲"})]


def test_earlier_results_are_dropped_or_kept_and_other_peoples_keys_pass():
    ours = '{"text": "岑远舟", "entities": [{"start": 0, "end": 3, "label": "nr"}], "reviewed": true}'
    assert read("a.jsonl", ours)[0] == [Document("岑远舟", "a.jsonl:1")]
    assert read("a.jsonl", ours, keep_results=True)[0][0].entities[0].text == "岑远舟"
    assert read("a.jsonl", '{"text": "", "entities": {"urls": []}}')[0][0].meta == {"entities": {"urls": []}}


def test_too_long_a_text_is_a_bad_record(monkeypatch):
    monkeypatch.setattr(records, "MAX_CHARACTERS", 2)
    assert read("a.csv", "text\n岑远舟\n岑\n") == ([Document("岑", "a.csv:3")], ["a.csv, line 2"])


def test_folders_and_globs():
    Path("news/2024").mkdir(parents=True)
    Path("news/2024/loop").symlink_to(Path("news").resolve())
    for name in ("b.TXT", "a[1].txt", "2024/c.txt.gz", ".hidden.txt", "~$open.xlsx", "photo.jpg"):
        Path("news", name).write_bytes(gzip.compress(b"x") if name.endswith(".gz") else b"x")
    sources = Sources(["news", "news/b.TXT"])
    assert [doc.id for doc in sources] == ["news/2024/c.txt.gz", "news/a[1].txt", "news/b.TXT"]
    assert (sources.passed_over, sources.fraction_read) == (["news/photo.jpg"], 1)
    assert Sources(["n*/*/*.gz", "news/a[1].txt"]).paths == ["news/2024/c.txt.gz", "news/a[1].txt"]
    for missing in ("*.csv", "岑" * 500, ""):
        with pytest.raises(InputError, match="no such file"):
            Sources([missing])


def test_an_unreadable_file_does_not_stop_the_next():
    Path("a.txt").write_bytes(bytes(100))
    Path("b.txt").write_text("x")
    errors = []
    assert [doc.id for doc in read_documents(["."], on_error=errors.append)] == ["b.txt"]
    assert [error.place for error in errors] == ["a.txt"]
