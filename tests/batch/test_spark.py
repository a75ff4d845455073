import json
import sys
from datetime import date

import pytest

import rdr.spark
from rdr.errors import InputError, ModelError
from rdr.formats import tables

pyspark = pytest.importorskip("pyspark.sql", reason="install the spark extra, and Java 17 or later")

TEXTS = [
    "澜溪科技（下称“澜溪”）董事长岑远舟😀在北京表示，利率可能下降。",
    "北京大学前校长闻若谷出席。",
    "",
    "天气很好。",
]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    settings = {
        "spark.master": "local[1]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",  # starts faster
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        with pyspark.SparkSession.builder.config(map=settings).getOrCreate() as session:
            yield session


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return list(map(without_nulls, value)) if isinstance(value, list) else value


def test_results_equal_the_commands(spark, cli, tmp_path):
    (names := tmp_path / "names.tsv").write_text("天气\tnz\n", "utf-8")
    lines = "".join(json.dumps({"text": text}) + "\n" for text in TEXTS)
    done = cli("extract", "--explain", "--dictionary", names, stdin=lines)
    frame = spark.createDataFrame([(text, date(2024, 1, 2)) for text in [None, *TEXTS]], "`正文` string, day date")

    result = rdr.spark.extract(frame, dictionary=names, explain=True)
    null, *rows = (row.asDict(recursive=True) for row in result.collect())

    assert without_nulls(null) == {"day": date(2024, 1, 2), "rdr_error": "the text is null"}
    assert any(row["relations"] for row in rows)
    for row, line in zip(rows, map(json.loads, done.stdout.splitlines()), strict=True):
        line |= {"id": None, "text": None, "正文": line["text"], "day": date(2024, 1, 2)}
        assert without_nulls(row) == without_nulls(line)
    assert rdr.spark.extract(result).columns == result.columns


def test_mistakes_fail_on_the_driver(spark):
    with pytest.raises(InputError, match="only 'id'"):
        rdr.spark.extract(spark.range(1))
    with pytest.raises(InputError, match="holds bigint"):
        rdr.spark.extract(spark.range(1), "id")
    with pytest.raises(ModelError):
        rdr.spark.extract(spark.range(1).selectExpr("'' as text"), model="missing")


def test_a_worker_loads_the_model_once_and_only_the_drivers(pipeline, monkeypatch):
    loads = []
    monkeypatch.setattr(rdr.spark, "_loaded", {})
    monkeypatch.setattr(rdr.spark.Recipe, "load", lambda _: loads.append(1) or pipeline)
    for _ in range(3):
        good, bad = rdr.spark._results([b"a", b"\xff"], rdr.spark.Recipe(), pipeline.fingerprint)
    assert (len(loads), good["relations"], "UTF-8" in bad["rdr_error"]) == (1, [], True)
    with pytest.raises(ModelError, match="differs"):
        rdr.spark._results([b"a"], rdr.spark.Recipe(), "another")


def test_the_manuals_job(spark, pipeline, samples, tmp_path, monkeypatch):
    job = (samples.parent / "docs" / "spark.md").read_text("utf-8").split("```py\n")[1].split("```")[0]
    news, facts = tmp_path / "news.parquet", tmp_path / "facts"
    tables.write_rows(news, ["id", "text"], [{"id": number, "text": text} for number, text in enumerate(TEXTS)])
    monkeypatch.setattr(sys, "argv", ["job.py", str(news), str(facts)])
    exec(job, {})
    expected = [(r.subject.text, r.label) for doc in pipeline.pipe(TEXTS, min_score=0.8) for r in doc.relations]
    assert [(row.subject, row.label) for row in spark.read.parquet(str(facts)).collect()] == expected != []
