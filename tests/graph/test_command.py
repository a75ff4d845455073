import csv
import json
import re

import networkx
import openpyxl
import pytest
from graph.examples import doc
from msgspec.structs import replace

from rdr.formats import jsonl, rows, tables

DOCS = [
    doc("岑远舟", "澜溪科技", date="2024-03-05", id="a"),
    doc("岑遠舟", "瀾溪科技", date="2024-05-01", id="b", title="总裁;CEO"),
    doc("闻若溪", "=栖云\x01银行", former=True, id="c"),
    doc("王某", "澜溪科技", id="d", hedged=True),
    doc("王某", "澜溪科技", id="e"),
]


@pytest.fixture
def results(tmp_path):
    (tmp_path / "results.jsonl").write_bytes(b"\n".join(map(jsonl.encode, DOCS)))
    return "results.jsonl"


def table(text):
    return list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))


def test_every_format_in_one_run(cli, results, tmp_path):
    done = cli("graph", results, "-o", "f.CSV", "-o", "f.xlsx", "-o", "f.graphml", "-o", "neo", "-o", "f.html")
    assert "5 documents, 5 mentions, 4 facts" in done.stderr

    facts = table((tmp_path / "f.CSV").read_text("utf-8"))
    wanted = {"subject": "岑远舟", "count": "2", "first_date": "2024-03-05", "last_date": "2024-05-01"}
    assert facts[0].items() >= wanted.items()
    assert facts[1]["object"].startswith("'=")
    assert [fact["subject_scope"] for fact in facts[2:]] == ["in d", "in e"]
    assert openpyxl.load_workbook(tmp_path / "f.xlsx").active["C3"].data_type == "s"

    network = networkx.read_graphml(tmp_path / "f.graphml")
    assert (len(network), network.number_of_edges()) == (6, 4)
    edge = network.edges[facts[0]["subject_id"], facts[0]["object_id"]]
    assert (edge["label"], edge["count"], edge["former"]) == ("chief", 2, False)

    nodes, links = (table((tmp_path / "neo" / f"{name}.csv").read_text("utf-8")) for name in ("nodes", "relationships"))
    assert {node["id:ID"] for node in nodes} == {link[end] for link in links for end in (":START_ID", ":END_ID")}
    assert (links[0][":TYPE"], links[0]["titles:string[]"]) == ("CHIEF", "董事长;总裁；CEO")
    assert not re.search(r"(src|href)=.?http", (tmp_path / "f.html").read_text("utf-8"))


def test_a_pipe_in_and_out_with_only_current_facts(cli):
    done = cli("graph", "--current", stdin="\n".join(jsonl.encode(d).decode() for d in DOCS))
    assert [(fact["subject"], fact["document"]) for fact in table(done.stdout)] == [("岑远舟", "b"), ("王某", "e")]


@pytest.mark.parametrize("name", ["r.csv", "r.xlsx"])
def test_a_sorted_result_table_gives_the_same_facts(cli, tmp_path, pipeline, samples, name):
    texts = sorted((samples / "articles").iterdir())
    docs = [replace(pipeline(path.read_text("utf-8")), id=path.name, meta={"date": "2024-01-02"}) for path in texts]
    (tmp_path / "r.jsonl").write_bytes(b"\n".join(map(jsonl.encode, docs)))
    cells = sorted((row for d in docs for row in rows.rows(d)), key=lambda row: row["subject"])
    tables.write_rows(tmp_path / name, list(cells[0]), cells)

    def facts(path):
        columns = ("subject", "relation", "object", "count", "documents", "former", "hedged", "score", "last_date")
        return sorted([fact[column] for column in columns] for fact in table(cli("graph", path).stdout))

    assert facts(name) == facts("r.jsonl") != []


def test_raw_text_is_extracted_first(cli, samples):
    cli("extract", samples / "articles.csv", "-o", "r.jsonl")
    direct = cli("graph", samples / "articles.csv").stdout
    assert direct == cli("graph", "r.jsonl").stdout
    assert all(fact["first_date"] for fact in table(direct)) and table(direct)


def test_bad_records_are_named_and_the_rest_merged(cli, results, tmp_path):
    wrong = json.dumps({"text": "短", "entities": [{"start": 0, "end": 9, "label": "nr"}], "relations": []})
    (tmp_path / "bad.jsonl").write_text(f"{wrong}\n{{oops\n")
    done = cli("graph", "bad.jsonl", results, status=3)
    assert "bad.jsonl, line 1" in done.stderr and "bad.jsonl, line 2" in done.stderr
    assert len(table(done.stdout)) == 4
    cli("graph", "bad.jsonl", "-o", "none.csv", status=1)
    assert not (tmp_path / "none.csv").exists()


def test_refusals_come_before_any_writing(cli, results, tmp_path):
    assert "not a graph format" in cli("graph", results, "-o", "f.csv", "-o", "f.pdf", status=1).stderr
    assert "is an input" in cli("graph", results, "-o", results, "--format", "csv", status=1).stderr
    assert [path.name for path in tmp_path.iterdir()] == [results]


def test_only_the_named_relations(cli):
    clerk = doc("闻若溪", "澜溪科技", title="秘书")
    clerk = replace(clerk, relations=(replace(clerk.relations[0], label="employee"),))
    lines = "\n".join(jsonl.encode(d).decode() for d in (DOCS[0], clerk))

    def subjects(*options):
        return [fact["subject"] for fact in table(cli("graph", *options, stdin=lines).stdout)]

    assert subjects("--relation", "Chief") == ["岑远舟"]
    assert subjects("--relation", "employee", "--relation", "chief") == ["岑远舟", "闻若溪"]
    assert subjects("--relation", "located_in") == []
    assert "'boss'" in cli("graph", "--relation", "chief", "--relation", "boss", stdin=lines, status=1).stderr
