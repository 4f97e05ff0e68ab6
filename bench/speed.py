#!/usr/bin/env python3
"""Time training and prediction beside the paper's transformer in stock PyTorch, on an idle machine.

    bench/speed.py TRAIN DEV TEST --python PYTORCH_ENV/bin/python --stock stock_transformer.py

The stock script takes TRAIN and --bf16, and prints its median seconds an epoch last.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

FLEXION = str(Path(__file__).resolve().parent.parent / "bin" / "flexion")


class Measure(NamedTuple):
    seconds: float
    peak: float  # GB
    last_word: str  # of the output


def measure(*command: str, one_core: bool = False) -> Measure:
    cores = sorted(os.sched_getaffinity(0))[: 1 if one_core else None]
    with tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, text=True, preexec_fn=lambda: os.sched_setaffinity(0, cores)
        )
        assert process.stdout is not None
        last = ""
        for line in process.stdout:
            last = line
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status != 0:
            errors.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{errors.read()}")
    return Measure(seconds, usage.ru_maxrss * 1024 / 1e9, "".join(last.split()[-1:]))


def training(args: argparse.Namespace, work: Path) -> None:
    rows = {}
    for precision, flags in {"fp32": [], "bf16": ["--bf16"]}.items():
        stock = measure(args.python, args.stock, args.train, *flags)
        rows[f"stock epoch, {precision}"] = stock._replace(seconds=float(stock.last_word))
    stock_epoch = min(row.seconds for row in rows.values())
    train = [FLEXION, "train", "--device", "cpu", "--train", args.train, "--overwrite", "--out"]
    for precision in "fp32", "auto":
        ours = measure(*train, str(work / "wu"), "--preset", "wu2021", "--epochs", "3", "--precision", precision)
        result = json.loads((work / "wu" / "result.json").read_text())
        rows[f"wu2021 epoch, {result['precision']}"] = ours._replace(seconds=result["seconds_per_epoch"])
    scored = ["--dev", args.dev, "--test", args.test]
    rows["whole default run"] = measure(*train, str(work / "default"), *scored)
    rows["one member on one core"] = measure(*train, str(work / "single"), *scored, "--ensemble", "1", one_core=True)

    print(f"{'':28}{'seconds':>9}{'peak GB':>9}{'stock epochs':>14}")
    for name, row in rows.items():
        print(f"{name:28}{row.seconds:9.2f}{row.peak:9.2f}{row.seconds / stock_epoch:14.2f}")


def prediction(args: argparse.Namespace, work: Path) -> None:
    lines = Path(args.test).read_text().splitlines(keepends=True)
    print(f"\n{'':28}{'words':>9}{'words/s':>9}{'peak GB':>9}")
    for model, beam, words in ("single", 1, 50_000), ("single", 1, 500_000), ("default", 4, 20_000), ("default", 4, 1):
        with open(work / "queries", "w") as queries:
            queries.writelines(lines[i % len(lines)] for i in range(words))
        row = measure(FLEXION, "predict", "--model", str(work / model), "--beam", str(beam), queries.name)
        print(f"{f'{model} model, beam {beam}':28}{words:9}{words / row.seconds:9.1f}{row.peak:9.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for split in "train", "dev", "test":
        parser.add_argument(split)
    parser.add_argument("--python", required=True, help="a Python that has PyTorch")
    parser.add_argument("--stock", required=True, help="the baseline's script")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        training(args, Path(work))
        prediction(args, Path(work))


if __name__ == "__main__":
    main()
