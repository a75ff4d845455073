import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from rdr.formats import jsonl
from rdr.web import api, messages
from rdr.web.app import create_app

TEXT = "😀𠮷，澜溪科技董事长岑远舟出席。北京大学前校长闻若溪致辞。"


@pytest.fixture(scope="module")
def client(pipeline):
    with TestClient(create_app(pipeline, hosts=["News.Example"]), base_url="http://localhost:8000") as client:
        yield client


def test_the_answer_is_the_usual_document(client, pipeline):
    answer = client.post("/api/extract", json={"text": TEXT}).json()
    assert answer == jsonl.to_dict(pipeline(TEXT))
    assert answer["relations"]
    assert client.post("/api/extract", json={"text": ""}).json()["entities"] == []
    assert client.get("/api/health").json() == {"status": "ok", "model": pipeline.fingerprint}


def test_options_and_extra_keys(client):
    sent = {"text": TEXT, "id": 7, "date": "2024-01-02", "explain": True, "current": True}
    answer = client.post("/api/extract", json=sent).json()
    assert (answer["id"], answer["meta"]) == (7, {"date": "2024-01-02"})
    assert answer["relations"] and all(r["reasons"] and not r["former"] for r in answer["relations"])
    assert all(r["score"] == 1 for r in client.post("/api/extract", json=sent | {"min_score": 1}).json()["relations"])


def test_batches_and_concurrent_requests_equal_serial_ones(client, samples):
    articles = [path.read_text("utf-8") for path in sorted((samples / "articles").iterdir())]
    texts = [article * repeats for article in articles for repeats in (1, 8)] * 3  # the long ones run on threads

    def extract(text):
        return client.post("/api/extract", json={"text": text}).json()

    serial = list(map(extract, texts))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(extract, texts)) == serial
    batch = client.post("/api/extract/batch", json={"documents": [{"text": texts[0]}, *texts[1:]]})
    assert batch.json() == {"documents": serial}


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("extract", b"", 400, "not valid JSON"),
        ("extract", b'{"text": ', 400, "not valid JSON"),
        ("extract", b'{"text": "\\ud83d"}', 400, "half of a character"),
        ("extract", '{"text": "岑远舟"}'.encode("gbk"), 400, "UTF-8"),
        ("extract", b"[" * 100_000, 400, "nested"),
        ("extract", b"{}", 422, "`text`"),
        ("extract", b'{"text": 5}', 422, "$.text"),
        ("extract", b'{"text": "a", "min_score": 2}', 422, "min_score"),
        ("extract/batch", b'{"documents": ["a", null]}', 422, "documents[1]"),
        ("extract/batch", json.dumps({"documents": [""] * (api.MAX_DOCUMENTS + 1)}), 422, "10000"),
        ("extract", json.dumps({"text": "a" * (api.MAX_CHARACTERS + 1)}), 413, "rdr extract"),
        ("extract", b" " * (messages.MAX_BODY + 1), 413, "MB"),
        ("extract", iter([b" " * (1 << 20)] * 17), 413, "MB"),
        ("decode", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, 422, "binary"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_requests_are_told_why(client, path, body, status, words):
    response = client.post(f"/api/{path}", content=body)
    assert response.status_code == status
    assert words in response.json()["detail"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost:8000"}, 200),
        ({"Host": "news.example", "Origin": "https://news.example"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://localhost:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "other.example:8000", "Origin": "http://other.example:8000"}, 403),
        ({"Host": "["}, 403),
    ],
)
def test_other_sites_are_refused(client, headers, status):
    response = client.post("/api/extract", json={"text": "岑"}, headers=headers)
    assert response.status_code == status
    assert "access-control-allow-origin" not in response.headers
    assert "frame-ancestors 'none'" in response.headers["content-security-policy"]


def test_openapi_describes_requests_and_answers(client):
    description = client.get("/openapi.json").json()
    assert set(description["paths"]) == {"/api/extract", "/api/extract/batch", "/api/health"}
    schemas = description["components"]["schemas"]

    def schema(body):
        return schemas[body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]]

    extract = description["paths"]["/api/extract"]["post"]
    assert schema(extract["requestBody"])["required"] == ["text"]
    assert "relations" in schema(extract["responses"]["200"])["properties"]


def test_a_busy_port_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in cli("serve", "--port", taken.getsockname()[1], status=1).stderr
