#!/usr/bin/env python3
"""Time an epoch of wu2021 on a GPU beside stock PyTorch's. `flexion doctor` checks the card's results.

    checks/gpu.py TRAIN --stock stock_transformer.py

It needs bin/flexion and a CUDA runtime, but no Go and no network. To build the runtime against the
PyTorch of this Python, from pip or from conda, which the stock script runs in:

    torch/shim/setup.sh --cuda --libtorch "$(python3 -c 'import torch; print(torch.__path__[0])')"
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

FLEXION = Path(__file__).resolve().parent.parent / "bin" / "flexion"


class Failure(Exception):
    pass


def run(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode != 0:
        raise Failure(done.stderr.strip().rpartition("\n")[2])
    return done.stdout


def train(out: Path, flags: str, *more: object) -> list[float]:
    """Return each epoch's loss."""
    run(FLEXION, "train", "--out", out, "--overwrite", *flags.split(), *more)
    with open(out / "metrics.csv") as file:
        return [float(epoch["inflection_loss"]) for epoch in csv.DictReader(file)]


def race(args: argparse.Namespace, work: Path) -> None:
    flags = ["--bf16"] if "bf16" in args.precisions else []
    stock = float(run(sys.executable, args.stock, args.train, "--device", args.device, "--epochs", args.epochs, *flags).split()[-1])
    print(f"stock {'bf16' if flags else 'fp32'}: {stock:.3f} s an epoch")
    first = None
    variants = [f"--precision={precision}{graphs}" for precision in args.precisions for graphs in ("", " --cuda-graphs=false")]
    for variant in variants:
        losses = train(work / "timed", f"--preset=wu2021 --epochs={args.epochs} --device={args.device} {variant}", "--train", args.train)
        seconds = json.loads((work / "timed" / "result.json").read_text())["seconds_per_epoch"]
        print(f"{variant}: {seconds:.3f} s, {stock / seconds:.1f} times as fast; last loss {losses[-1]:.3f}", flush=True)
        # These runs have dropout, which a graph must draw afresh at each replay.
        if abs(losses[-1] / (first := first or losses[-1]) - 1) > 0.03:
            raise Failure(f"that loss is unlike the first run's {first:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--precisions", nargs="+", default=["fp32", "bf16", "fp16"], help="leave out bf16 on a V100")
    parser.add_argument("train", metavar="TRAIN", help="a file of about 10,000 rows")
    parser.add_argument("--stock", required=True, help="the baseline's script")
    parser.add_argument("--epochs", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        try:
            race(args, Path(work))
        except Failure as failure:
            sys.exit(str(failure))


if __name__ == "__main__":
    main()
