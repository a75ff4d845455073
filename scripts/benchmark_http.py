"""Requests a second and memory of `rdr serve`, which this starts on a free loopback port. Linux only.

python scripts/benchmark_http.py [TEXT_FILE] [--requests N] [--connections N]

Each request holds one sentence of the file, by default of the sample articles, and differs from all the others.
"""

import argparse
import http.client
import json
import os
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from rdr import text
from rdr.formats.sources import read_documents

STAGES = 5


def usage(pid: int) -> tuple[float, float]:
    """A process's CPU seconds, and its resident megabytes."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return seconds, int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def send(port: int, sentences: list[str], numbers: range) -> list[float]:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    latencies = []
    for number in numbers:
        body = json.dumps({"text": f"{number}：{sentences[number % len(sentences)]}"}, ensure_ascii=False).encode()
        start = time.perf_counter()
        connection.request("POST", "/api/extract", body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        answer = response.read()
        latencies.append(time.perf_counter() - start)
        if response.status != 200 or b'"relations"' not in answer:
            sys.exit(f"request {number} failed: {answer!r}")
    connection.close()
    return latencies


def measure(pid: int, port: int, sentences: list[str], requests: int, connections: int) -> None:
    print("requests  requests/s  per CPU second  median ms  p99 ms  resident MB")
    size = requests // STAGES
    with ThreadPoolExecutor(connections) as pool:
        for first in range(0, size * STAGES, size):
            shares = [range(first + offset, first + size, connections) for offset in range(connections)]
            start, (cpu_before, _) = time.perf_counter(), usage(pid)
            latencies = [t for share in pool.map(lambda numbers: send(port, sentences, numbers), shares) for t in share]
            seconds, (cpu, memory) = time.perf_counter() - start, usage(pid)
            cuts = statistics.quantiles(latencies, n=100)
            print(
                f"{first + size:8,}  {size / seconds:10,.0f}  {size / (cpu - cpu_before):14,.0f}"
                f"  {cuts[49] * 1000:9.1f}  {cuts[98] * 1000:6.1f}  {memory:11.1f}",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("text", nargs="?", default=Path(__file__).parent.parent / "corpus" / "articles")
    parser.add_argument("--requests", type=int, default=100_000)
    parser.add_argument("--connections", type=int, default=4)
    arguments = parser.parse_args()
    found = (doc.text[s.start : s.end] for doc in read_documents([arguments.text]) for s in text.sentences(doc.text))
    sentences = list(islice(found, arguments.requests))
    print(f"{len(sentences):,} sentences of {statistics.mean(map(len, sentences)):.0f} characters on average")

    command = [sys.executable, "-m", "rdr", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            said = ""
            while not (ready := re.search(r"127\.0\.0\.1:(\d+)/", said)):
                said += (line := server.stderr.readline())
                if not line:
                    sys.exit(f"the server did not start: {said}")
            measure(server.pid, int(ready[1]), sentences, arguments.requests, arguments.connections)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
