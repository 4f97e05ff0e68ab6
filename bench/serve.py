#!/usr/bin/env python3
"""Time the HTTP API and the Python package beside `flexion predict`. It needs an idle machine, and Linux.

    bench/serve.py MODEL FILE

FILE has rows of lemma, tags and form. They are repeated to 20,000 queries.
"""

import argparse
import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import FLEXION, ROOT, row, table

QUERIES = 20_000
CLIENTS = 50
WORDS_IN_A_REQUEST = 100

Query = tuple[str, str]


def command_line(model: Path, queries: list[Query]) -> tuple[list[str], float]:
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(f"{lemma}\t{tags}\n" for lemma, tags in queries)
        file.flush()
        started = time.perf_counter()
        output = subprocess.run([FLEXION, "predict", "--model", model, file.name], capture_output=True, text=True, check=True).stdout
    return [line.split("\t")[2] for line in output.splitlines()], len(queries) / (time.perf_counter() - started)


def ask(address: str, queries: list[Query]) -> list[str]:
    body = json.dumps({"rows": [{"lemma": lemma, "tags": tags} for lemma, tags in queries]}).encode()
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address + "/api/predict", body) as response:
        return [prediction["candidates"][0]["form"] for prediction in json.load(response)["predictions"]]


def http_api(model: Path, queries: list[Query], expected: list[str], bulk: float) -> None:
    with subprocess.Popen([FLEXION, "serve", "--model", model, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        address = server.stdout.readline().strip()
        requests = [queries[i:i + WORDS_IN_A_REQUEST] for i in range(0, len(queries), WORDS_IN_A_REQUEST)]
        for turn in range(3):
            started = time.perf_counter()
            with ThreadPoolExecutor(CLIENTS) as clients:
                forms = list(itertools.chain.from_iterable(clients.map(lambda part: ask(address, part), requests)))
            rate = len(queries) / (time.perf_counter() - started)
            kilobytes = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]
            row(f"HTTP, {CLIENTS} clients, pass {turn + 1}", rate, rate / bulk, forms == expected, int(kilobytes) * 1024 / 1e9)
        server.terminate()


def python_package(model: Path, queries: list[Query], expected: list[str], bulk: float) -> None:
    sys.path.insert(0, str(ROOT / "python"))
    os.environ["FLEXION_BINARY"] = FLEXION
    import flexion

    started = time.perf_counter()
    with flexion.Model(model) as loaded:
        forms = loaded.predict(queries)
        rate = len(queries) / (time.perf_counter() - started)
        row("Python, with loading", rate, rate / bulk, forms == expected, "")
        times = []
        for query in queries[:300]:
            started = time.perf_counter()
            loaded.predict([query])
            times.append(1000 * (time.perf_counter() - started))
    print(f"\nOne word from Python: median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("file", type=Path)
    args = parser.parse_args()
    cells = (line.split("\t") for line in args.file.read_text().splitlines())
    queries = list(itertools.islice(itertools.cycle((lemma, tags) for lemma, tags, _ in cells), QUERIES))

    table("Prediction through each interface", "interface", "words a second", "share of predict's", "same answers", "GB")
    expected, bulk = command_line(args.model, queries)
    row("flexion predict", bulk, "", "", "")
    http_api(args.model, queries, expected, bulk)
    python_package(args.model, queries, expected, bulk)


if __name__ == "__main__":
    main()
