#!/usr/bin/env python3
"""Time a wu2021 epoch beside the same model in stock PyTorch, on an idle machine.

    bench/epoch.py TRAIN --python PYTORCH_ENV/bin/python --stock stock_transformer.py

The stock script takes TRAIN and --bf16, and prints its median seconds an epoch last.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

FLEXION = Path(__file__).resolve().parent.parent / "bin" / "flexion"


def measure(command: list[str]) -> tuple[str, float]:
    """Run a command; return its output and its peak memory in GB."""
    with tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True)
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            errors.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{errors.read()}")
    return output, usage.ru_maxrss * 1024 / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("train")
    parser.add_argument("--python", required=True, help="a Python that has PyTorch")
    parser.add_argument("--stock", required=True, help="the baseline's script")
    args = parser.parse_args()

    rows = {}
    for precision, flags in {"fp32": [], "bf16": ["--bf16"]}.items():
        output, peak = measure([args.python, args.stock, args.train, *flags])
        rows[f"stock {precision}"] = float(output.split()[-1]), peak
    stock = min(seconds for seconds, _ in rows.values())
    with tempfile.TemporaryDirectory() as out:
        command = [str(FLEXION), "train", "--device", "cpu", "--train", args.train, "--out", out, "--overwrite"]
        for precision in "fp32", "auto":
            _, peak = measure([*command, "--preset", "wu2021", "--epochs", "3", "--precision", precision])
            result = json.loads(Path(out, "result.json").read_text())
            rows[f"wu2021 {result['precision']}"] = result["seconds_per_epoch"], peak

    print(f"{'':28}{'seconds':>9}{'peak GB':>9}{'stock epoch / this':>20}")
    for name, (seconds, peak) in rows.items():
        print(f"{name:28}{seconds:9.2f}{peak:9.2f}{stock / seconds:20.2f}")


if __name__ == "__main__":
    main()
