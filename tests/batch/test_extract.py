import csv
import gzip
import json
from pathlib import Path

import pytest

import rdr
from rdr.batch import chunks, pool
from rdr.batch.recipe import Recipe
from rdr.batch.spool import Spool, folder_for
from rdr.errors import InputError, ModelError, RdrError
from rdr.formats import jsonl, rows, tables

TEXTS = ["澜溪科技董事长岑远舟在北京表示，公司将加大投入。", "北京大学前校长闻若谷出席。", "", "今天天气很好。"] * 10
DOCS = [rdr.Document(text, number, meta={"date": f"=day {number}"}) for number, text in enumerate(TEXTS)]


@pytest.fixture(autouse=True)
def news(tmp_path, monkeypatch, pipeline):
    """A small file that counts as large: it is cut into many chunks."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 100)
    Path("news.jsonl").write_bytes(b"".join(jsonl.encode(doc) + b"\n" for doc in DOCS))


@pytest.fixture(scope="module")
def results(pipeline):
    docs = list(pipeline.pipe(DOCS))
    assert any(doc.relations for doc in docs)
    return docs


@pytest.fixture(scope="module")
def expected(results):
    return b"".join(jsonl.encode(doc) + b"\n" for doc in results)


def interrupt(output="out.jsonl", after=10):
    def stop(summary):
        if summary.counts.documents >= after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rdr.extract("news.jsonl", output, on_progress=stop)


def listing():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("jobs", [1, 2])
def test_any_number_of_jobs_gives_the_pipelines_bytes(results, expected, jobs):
    summary = rdr.extract("news.jsonl", "out.jsonl", jobs=jobs)
    assert Path("out.jsonl").read_bytes() == expected
    assert (summary.counts.documents, summary.counts.relations) == (40, sum(len(doc.relations) for doc in results))
    assert listing() == ["news.jsonl", "out.jsonl"]


def test_small_input_starts_no_worker(monkeypatch, results):
    monkeypatch.setattr(pool, "_in_parallel", pytest.fail)
    found = []
    rdr.extract(DOCS[:3], found.extend, jobs=8)
    assert found == results[:3]


def test_a_workers_error_reaches_the_caller_and_leaves_nothing():
    with pytest.raises(ModelError):
        rdr.extract("news.jsonl", "out.jsonl", model="missing", jobs=2)
    assert listing() == ["news.jsonl"]


def test_json_gz_and_html(expected):
    for name in ("out.json", "new/out.jsonl.gz", "out.html"):
        rdr.extract("news.jsonl", name)
    assert json.loads(Path("out.json").read_bytes()) == list(map(json.loads, expected.splitlines()))
    assert gzip.decompress(Path("new/out.jsonl.gz").read_bytes()) == expected
    assert "<mark" in Path("out.html").read_text("utf-8")


@pytest.mark.parametrize("suffix", tables.SUFFIXES)
def test_tables_hold_a_row_a_relation(results, suffix):
    rdr.extract("news.jsonl", f"out{suffix.upper()}")
    written = [row for _, row in tables.read_rows(f"out{suffix.upper()}", ["evidence"])]
    wanted = [row for doc in results for row in rows.rows(doc)]
    assert list(written[0]) == [*rows.COLUMNS, "date"]
    for column in ("subject", "relation", "object", "evidence", "date", "document", "subject_start"):
        assert [str(row[column]) for row in written] == [str(row[column]) for row in wanted]


def test_a_column_that_only_the_last_document_has():
    rdr.extract([*DOCS, rdr.Document(TEXTS[0], meta={"late": "yes"})], "out", format="csv")
    assert list(csv.DictReader(Path("out").read_text("utf-8-sig").splitlines()))[-1]["late"] == "yes"


def test_filters(results):
    current, sure = [], []
    rdr.extract(DOCS, current.extend, current=True)
    assert [doc.relations for doc in current] == [tuple(filter(rows.is_current, doc.relations)) for doc in results]
    cut = max(relation.score for doc in results for relation in doc.relations) - 1e-4
    rdr.extract(DOCS, sure.extend, min_score=cut)
    assert [doc.relations for doc in sure] == [tuple(r for r in doc.relations if r.score >= cut) for doc in results]


@pytest.mark.parametrize("name", ["out.jsonl", "out.xlsx", "out.csv.gz"])
def test_resuming_gives_the_bytes_of_one_run(name):
    whole = rdr.extract("news.jsonl", f"whole-{name}")
    Path(name).write_text("earlier")
    interrupt(name)
    assert Path(name).read_text() == "earlier"
    summary = rdr.extract("news.jsonl", name, resume=True)
    assert 10 <= summary.resumed.documents < 40
    assert summary.counts == whole.counts
    assert Path(name).read_bytes() == Path(f"whole-{name}").read_bytes()
    assert not folder_for(name).exists()


@pytest.mark.parametrize("file", ["results", "journal"])
@pytest.mark.parametrize(
    "damage", [lambda data: data[:-7], lambda data: data[:-7] + bytes(7), lambda data: data + b"{x"]
)
def test_resuming_after_a_crash_in_mid_write(expected, file, damage):
    interrupt()
    path = folder_for("out.jsonl") / file
    path.write_bytes(damage(path.read_bytes()))
    assert rdr.extract("news.jsonl", "out.jsonl", resume=True).resumed.documents
    assert Path("out.jsonl").read_bytes() == expected


@pytest.mark.parametrize("kept", [slice(6), slice(1, None), slice(0)])
def test_resuming_after_the_input_changed(expected, kept):
    interrupt()
    Path("news.jsonl").write_bytes(b"".join(Path("news.jsonl").read_bytes().splitlines(True)[kept]))
    rdr.extract("news.jsonl", "out.jsonl", resume=True)
    assert Path("out.jsonl").read_bytes() == b"".join(expected.splitlines(True)[kept])


@pytest.mark.parametrize("change", [{"min_score": 0.5}, {"dictionary": {"天气": "nz"}}, {"format": "csv"}])
def test_resuming_with_other_settings_is_refused_and_loses_nothing(change):
    interrupt()
    with pytest.raises(RdrError, match="leave out --resume"):
        rdr.extract("news.jsonl", "out.jsonl", resume=True, **change)
    assert rdr.extract("news.jsonl", "out.jsonl", resume=True).resumed.documents


def test_two_runs_cannot_share_an_output():
    with Spool(folder_for("out.jsonl")), pytest.raises(RdrError, match="another run"):
        rdr.extract("news.jsonl", "out.jsonl")


@pytest.mark.parametrize(
    ("inputs", "output"),
    [("news.jsonl", "./news.jsonl"), (".", "news.jsonl"), ("news.jsonl", "link.jsonl"), ([], "names.tsv")],
)
def test_no_input_is_overwritten(inputs, output):
    Path("link.jsonl").hardlink_to("news.jsonl")
    Path("names.tsv").write_text("")
    with pytest.raises(InputError, match="would overwrite"):
        rdr.extract(inputs, output, dictionary="names.tsv")


@pytest.mark.parametrize(("output", "message"), [("out.xls", "not an output format"), (".", "is a folder")])
def test_a_bad_output_is_refused_at_once(output, message):
    with pytest.raises(InputError, match=message):
        rdr.extract("news.jsonl", output)


def test_bad_records_are_in_the_summary(expected):
    Path("bad.jsonl").write_text("oops\n")
    summary = rdr.extract(["bad.jsonl", "news.jsonl"], "out.jsonl")
    assert (summary.skipped, summary.errors[0].place) == (1, "bad.jsonl, line 1")
    with pytest.raises(RdrError, match="nothing was written"):
        rdr.extract("bad.jsonl", "out.jsonl")
    assert Path("out.jsonl").read_bytes() == expected


@pytest.mark.parametrize("jobs", [1, 2])
def test_reading_keeps_only_a_little_ahead_of_writing(monkeypatch, jobs):
    monkeypatch.setattr(pool, "SMALL_INPUT", 2)
    worker, taken = chunks.Worker(Recipe(), as_rows=False), []
    endless = (taken.append(1) or b'["", null, null]\n' for _ in range(10**6))
    next(pool.process(worker, endless, jobs))
    assert len(taken) <= 7
