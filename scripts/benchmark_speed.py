"""Time rdr beside Baidu LAC on one core, then each stage and each other command.

    python scripts/benchmark_speed.py CORPORA LAC_PYTHON [--rest]

LAC_PYTHON is the interpreter of an environment with `lac` and `paddlepaddle==2.6.2`. Linux only.
"""

import cProfile
import json
import os
import pstats
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import median

import typer

import rdr
from rdr.formats.files import read_lines
from rdr.text import fold, sentences

RUNS = 3
# LAC is given its best case: simplified sentences, cut beforehand, in batches of one length, with start-up left out.
LAC = """
import json, sys, time
import paddle
sys.modules["paddle.fluid"] = paddle.fluid = paddle.base
sys.modules["paddle.fluid.core"] = paddle.base.core
from LAC import LAC
lac = LAC(mode="lac")
lac.run("启动")
if len(sys.argv) > 1:
    texts = json.load(open(sys.argv[1]))
    started = time.perf_counter()
    for text in texts[:500]:
        lac.run(text)
    call, started = (time.perf_counter() - started) / 500, time.perf_counter()
    texts.sort(key=len)
    for at in range(0, len(texts), 64):
        lac.run(texts[at : at + 64])
    print(json.dumps([call, sum(map(len, texts)) / (time.perf_counter() - started)]))
"""
STAGES = {
    "learners/crf.py": "CRF scores",
    "learners/lattice.py": "CRF decoding",
    "rdr/text/": "Sentences, tokens and words",
    "rdr/relations/": "Pair features, classifiers and flags",
    "learners/linear.py": "Pair features, classifiers and flags",
    "compiled/table.py": "Pair features, classifiers and flags",
    "rdr/entities/": "Repeated names and short forms",
}


def main(corpora: Path, lac_python: Path, rest: bool = False) -> None:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    lines = list(read_lines(corpora / "news/articles.jsonl.xz"))
    texts = [json.loads(line)["text"] for line in lines]
    with tempfile.TemporaryDirectory() as folder:
        beside_lac(lines, texts, lac_python, Path(folder))
        by_stage(texts)
        os.sched_setaffinity(0, cores)
        if rest:
            other_commands(corpora, lines, Path(folder))


def run(*command: object, **environment: str) -> tuple[float, float]:
    """Seconds from start to exit, and peak megabytes."""
    with tempfile.NamedTemporaryFile("r") as report:
        # Through GNU time, since a child of this large process would report this one's memory as its own.
        timed = ["time", "-o", report.name, "-f", "%e %M", *map(str, command)]
        subprocess.run(timed, check=True, capture_output=True, env=os.environ | environment)
        seconds, kilobytes = map(float, report.read().split())
    return seconds, kilobytes / 1024


def command(*arguments: object, **environment: str) -> tuple[float, float]:
    return run(sys.executable, "-m", "rdr", *arguments, **environment)


def timed(work: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times)


def beside_lac(lines: list[str], texts: list[str], lac_python: Path, scratch: Path) -> None:
    cut = [text[span.start : span.end] for text in texts[::12] for span in sentences(text)]
    (scratch / "sentences.json").write_text(json.dumps(list(map(fold, cut))))
    lac = [lac_python, "-c", LAC]
    outputs = (
        subprocess.check_output([*lac, scratch / "sentences.json"], stderr=subprocess.DEVNULL) for _ in range(RUNS)
    )
    lac_call, lac_rate = map(median, zip(*(json.loads(output.splitlines()[-1]) for output in outputs), strict=True))
    print(
        f"LAC: {lac_rate:,.0f} characters/s, {1e6 * lac_call:,.0f} µs a call, {timed(lambda: run(*lac)):.2f} s to start"
    )

    pipeline, size = rdr.load(), sum(map(len, texts))
    pipeline(texts[0])
    for copies in (1, 2, 20):
        (scratch / "in.jsonl").write_text("\n".join(lines * copies), "utf-8")
        runs = [command("extract", scratch / "in.jsonl", "-o", scratch / "out.jsonl", "--jobs", 1) for _ in range(RUNS)]
        seconds, megabytes = map(median, zip(*runs, strict=True))
        rate = copies * size / seconds
        print(
            f"rdr extract, {copies * size:,} characters: {rate:,.0f}/s, {rate / lac_rate:.1f}× LAC, {megabytes:.0f} MB"
        )
    rate = size / timed(lambda: sum(1 for _ in pipeline.pipe(texts)))
    print(f"pipeline.pipe: {rate:,.0f} characters/s, {rate / lac_rate:.1f}× LAC")
    call = timed(lambda: [pipeline(text) for text in cut[:500]]) / 500
    print(f"pipeline(sentence): {1e6 * call:.0f} µs, {lac_call / call:.1f}× LAC")
    one = "extract", "--text", "澜溪科技董事长岑远舟到访宁波大学。"
    print(f"rdr extract --text: {timed(lambda: command(*one)):.2f} s; --help: {timed(lambda: command('--help')):.2f} s")
    print(f"The first run, which compiles: {command(*one, NUMBA_CACHE_DIR=str(scratch / 'cache'))[0]:.1f} s")


def by_stage(texts: list[str]) -> None:
    pipeline, profile, shares = rdr.load(), cProfile.Profile(), Counter[str]()
    profile.runcall(lambda: sum(1 for _ in pipeline.pipe(texts)))
    for function in pstats.Stats(profile).get_stats_profile().func_profiles.values():
        stage = next((name for path, name in STAGES.items() if path in function.file_name), "Building the results")
        shares[stage] += function.tottime
    for stage, seconds in shares.most_common():
        print(f"  {stage}: {seconds / shares.total():.0%}")


def other_commands(corpora: Path, lines: list[str], scratch: Path) -> None:
    labelled = list(read_lines(corpora / "news/train.jsonl.xz"))
    for name, records, counts, jobs in (
        (
            "articles",
            lines * 2,
            (1000, 10_000),
            [["extract", "-o", scratch / "a.jsonl"], ["graph", "-o", scratch / "a.csv"]],
        ),
        ("sentences", labelled, (600, len(labelled)), [["train", "-o", scratch / "model"]]),
        ("sentences", labelled, (2000, len(labelled)), [["evaluate"], ["profile"]]),
        ("sentences", labelled, (2000,), [["audit"]]),
    ):
        for count in counts:
            (scratch / "in.jsonl").write_text("\n".join(records[:count]), "utf-8")
            for job in jobs:
                seconds, megabytes = command(*job, scratch / "in.jsonl")
                print(f"rdr {job[0]}, {count:,} {name}: {seconds:.1f} s, {megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    typer.run(main)
