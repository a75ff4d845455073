"""Time `rdr extract` and take its peak memory: by input size, jobs and format, and on hostile documents.

python scripts/benchmark_batches.py CORPUS_FOLDER [scaling] [formats] [hostile] [spark]
"""

import argparse
import filecmp
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rdr.formats import files, tables

HOSTILE = {"岑 × N": ("岑", 500_000), "澜溪科技董事长岑远舟、 × N": ("澜溪科技董事长岑远舟、", 20_000)}


def run(name: str, characters: int, source: Path, output: Path, jobs: int = 1) -> float:
    """Print a row. Memory is that of the largest process."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "rdr", "extract", source, "-o", output, "--jobs", str(jobs)]
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit(f"{name}: the command failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    cpu = usage.ru_utime + usage.ru_stime
    print(f"| {name} | {characters:,} | {seconds:.1f} | {cpu:.1f} | {characters / seconds:,.0f} | {megabytes:.0f} |")
    return seconds


def scaling(articles: Path, characters: int, scratch: Path) -> None:
    run("articles", characters, articles, scratch / "out.jsonl")
    with (tenfold := scratch / "tenfold.jsonl").open("w", encoding="utf-8") as stream:
        for _ in range(10):
            stream.writelines(line + "\n" for line in files.read_lines(articles))
    one = run("articles × 10", 10 * characters, tenfold, scratch / "one.jsonl")
    two = run("articles × 10, 2 jobs", 10 * characters, tenfold, scratch / "two.jsonl", jobs=2)
    same = filecmp.cmp(scratch / "one.jsonl", scratch / "two.jsonl", shallow=False)
    print(f"| 2 jobs: {one / two:.2f} times as fast, {'same' if same else 'DIFFERENT'} bytes | | | | | |")


def formats(articles: Path, characters: int, scratch: Path) -> None:
    for suffix in ("jsonl", "jsonl.gz", "csv", "xlsx", "parquet", "html"):
        run(f"to {suffix}", characters, articles, scratch / f"out.{suffix}")
    for suffix in ("csv", "xlsx", "parquet"):
        rows = map(json.loads, files.read_lines(articles))
        tables.write_rows(source := scratch / f"in.{suffix}", {"id": str, "text": str}, rows)
        run(f"from {suffix}", characters, source, scratch / "out.jsonl")
    (folder := scratch / "texts").mkdir()
    for number, line in enumerate(files.read_lines(articles)):
        (folder / f"{number}.txt").write_text(json.loads(line)["text"], "utf-8")
    run("from a text file each", characters, folder, scratch / "out.jsonl")


def hostile(articles: Path, characters: int, scratch: Path) -> None:
    texts = [json.loads(line)["text"] for line in files.read_lines(articles)]
    for name, (unit, times) in {**HOSTILE, "one document": (None, 10_000_000)}.items():
        for count in (times // 10, times):
            text = unit * count if unit else ("\n".join(texts) * (count // characters + 1))[:count]
            (source := scratch / "hostile.txt").write_text(text, "utf-8")
            run(name.replace("N", f"{count:,}"), len(text), source, scratch / "out.csv")


def spark(articles: Path, characters: int, scratch: Path) -> None:
    """On one local worker, with Spark already started. Needs the `spark` extra."""
    from pyspark.sql import SparkSession

    import rdr.spark

    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    session = builder.config("spark.driver.host", "127.0.0.1").getOrCreate()
    for copies in (1, 10):
        frame = session.read.schema("id string, text string").json([str(articles)] * copies)
        started = time.perf_counter()
        rdr.spark.extract(frame).write.format("noop").mode("overwrite").save()
        seconds, size = time.perf_counter() - started, copies * characters
        print(f"| Spark, articles × {copies} | {size:,} | {seconds:.1f} | | {size / seconds:,.0f} | |")
    session.stop()


def main() -> None:
    parts = {part.__name__: part for part in (scaling, formats, hostile, spark)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    arguments = parser.parse_args()
    print("| Run | Characters | Seconds | CPU seconds | Characters/s | Peak MB |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        with (articles := Path(scratch, "articles.jsonl")).open("w", encoding="utf-8") as stream:
            stream.writelines(line + "\n" for line in files.read_lines(arguments.corpus / "news/articles.jsonl.xz"))
        characters = sum(len(json.loads(line)["text"]) for line in files.read_lines(articles))
        for name in arguments.parts:
            parts[name](articles, characters, Path(scratch))


if __name__ == "__main__":
    main()
