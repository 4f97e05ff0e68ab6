#!/usr/bin/env python3
"""Time a whole default run, and default prediction, beside an earlier release. It needs an idle machine.

    bench/release.py DATA OLD_FLEXION [--sets ita rus spa] [--sizes 100 1000 10000]

DATA holds sigmorphon2023/, as `flexion data fetch` leaves it. OLD_FLEXION is the other release's binary.
A run trains on a draw of rows and scores dev. Prediction is of 10,000 rows, as a whole process.
"""

import argparse
import itertools
import json
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from measure import FLEXION, measure, row, table

QUERIES = 10_000


class Timing(NamedTuple):
    run: float
    words_a_second: float
    accuracy: float


def time_release(binary: str, train: Path, dev: Path, queries: Path, out: Path) -> Timing:
    run = measure(binary, "train", "--train", train, "--dev", dev, "--out", out)
    prediction = measure(binary, "predict", "--model", out, queries)
    result = json.loads((out / "result.json").read_text())
    return Timing(run.seconds, QUERIES / prediction.seconds, float(result["dev"]["accuracy"]))


def compare(old: str, data: Path, name: str, size: int, work: Path) -> None:
    whole, dev = (data / "sigmorphon2023" / f"{name}.{split}" for split in ("trn", "dev"))
    train, queries = work / "train.tsv", work / "queries.tsv"
    train.write_bytes(subprocess.check_output([FLEXION, "data", "sample", whole, "--rows", str(size)]))
    lines = itertools.islice(itertools.cycle(dev.read_text().splitlines()), QUERIES)
    queries.write_text("".join(line + "\n" for line in lines))

    before = time_release(old, train, dev, queries, work / "before")
    now = time_release(FLEXION, train, dev, queries, work / "now")
    runs = before.run, now.run, before.run / now.run
    rates = before.words_a_second, now.words_a_second, now.words_a_second / before.words_a_second
    row(name, f"{size:,}", *runs, *rates, before.accuracy, now.accuracy)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("old")
    parser.add_argument("--sets", nargs="+", default=["ita", "rus", "spa"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 1000, 10_000])
    args = parser.parse_args()

    columns = "set,rows,run before s,now,ratio,words a second before,now,ratio,dev before,now"
    table("The default model beside an earlier release", *columns.split(","))
    for size, name in itertools.product(args.sizes, args.sets):
        with tempfile.TemporaryDirectory() as work:
            compare(args.old, args.data, name, size, Path(work))


if __name__ == "__main__":
    main()
