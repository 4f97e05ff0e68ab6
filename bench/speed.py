#!/usr/bin/env python3
"""Time Flexion beside Yoyodyne and stock PyTorch. It needs an idle machine, and about 40 minutes.

    bench/speed.py DATA --python PYTHON --stock stock_transformer.py

DATA holds sigmorphon2023/ and reinflection/, as `flexion data fetch` leaves them. PYTHON has PyTorch and
Yoyodyne. The stock script takes a training file and --bf16, and prints its median seconds an epoch last.
"""

import argparse
import itertools
import json
import random
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from measure import FLEXION, ROOT, Measure, measure, median_of, reported, row, table

PRECISIONS = "fp32", "bf16"
SIZES = 1000, 10_000


class Recipe(NamedTuple):
    flags: str
    batch: int
    to_learn: str  # more flags, with which it soon writes words of the right length


RECIPES = {
    "transformer": Recipe("--preset=wu2021", 400, "--epochs=10 --batch-size=32 --warmup=100 --dropout=0.1"),
    "lstm": Recipe("--preset=guriel2023-lstm", 32, "--epochs=10 --learning-rate=0.002"),
    "transducer": Recipe("--preset=guriel2023-transducer", 32, "--epochs=10"),
    "lattice": Recipe("--hidden=128", 20, "--epochs=15"),  # its sizes for 1,000 rows
}


def length(table: str, column: int) -> int:
    """Count the letters in a column's last rows. A model that stops too soon or too late is timed unfairly."""
    return sum(len(line.split("\t")[column]) for line in table.splitlines()[-32:])


class Bench:
    def __init__(self, args: argparse.Namespace, work: Path) -> None:
        self.args, self.work, self.api = args, work, work / "api"
        self.precisions: dict[tuple[str, str], list[str]] = {}
        subprocess.run(["go", "build", "-C", ROOT, "-o", self.api, "./bench/api"], check=True)

    def write(self, name: str, lines: Iterable[str]) -> Path:
        with open(self.work / name, "w") as file:
            file.writelines(line + "\n" for line in lines)
        return self.work / name

    def lines(self, name: str) -> list[str]:
        """All of a set's rows, shuffled, as lemma, tags and form."""
        if "." not in name:
            lines = (self.args.data / "sigmorphon2023" / f"{name}.trn").read_text().splitlines()
        else:
            paths = sorted((self.args.data / "reinflection").glob(f"{name}.lemma.*.txt"))
            cells = [line.split("\t") for path in paths for line in path.read_text().splitlines()]
            lines = [f"{source}\tFROM{had.replace(';', ';FROM')};{tags}\t{form}" for had, source, tags, form in cells]
        random.Random(1).shuffle(lines)
        return lines

    def rows(self, name: str, count: int) -> Path:
        return self.write(f"{name}.{count}.tsv", self.lines(name)[:count])

    def queries(self, name: str, count: int) -> Path:
        """Rows from the other end than those trained on."""
        return self.write(f"{name}.{count}.queries.tsv", itertools.islice(itertools.cycle(self.lines(name)[::-1]), count))

    def flags(self, arch: str, more: str) -> list[str]:
        """A later flag takes the place of an earlier one, since flexion refuses a repeat."""
        words = f"{RECIPES[arch].flags} --batch-size={RECIPES[arch].batch} --device=cpu {more}".split()
        return list({word.partition("=")[0]: word for word in words}.values())

    def train(self, file: Path, flags: list[str], out: str = "run") -> Measure:
        run = measure(FLEXION, "train", "--train", file, "--out", self.work / out, "--overwrite", *flags)
        return run._replace(seconds=self.result(out)["seconds_per_epoch"])

    def result(self, out: str = "run") -> dict:
        return json.loads((self.work / out / "result.json").read_text())

    def peer(self, job: str, arch: str, name: str, file: Path, *flags: object) -> Measure:
        """Yoyodyne's median of three passes, in the precision that was faster the first time at this job."""
        command = self.args.python, ROOT / "bench" / "peer.py", job, arch, self.work / f"peer.{name}.{arch}", file, "--passes", 3, *flags
        run, faster = min((reported(*command, "--precision", p), p) for p in self.precisions.get((job, arch), self.args.precisions))
        self.precisions[job, arch] = [faster]
        return run

    def stock(self) -> None:
        table("A wu2021 epoch on 1,000 rows", "set", "stock s", "GB", "ours s", "GB", "ratio")
        for name in "eng", "fin", "hun":
            file = self.rows(name, SIZES[0])
            best = min(reported(self.args.python, self.args.stock, file, *["--bf16"] * (p == "bf16")) for p in self.args.precisions)
            ours = self.train(file, self.flags("transformer", "--epochs=3"))
            row(name, *best[:2], *ours[:2], best.seconds / ours.seconds)

    def recurrent(self) -> None:
        table("An epoch on 1,000 rows", "model", "set", "Yoyodyne s", "ours s", "ratio")
        for arch, name in itertools.product(("lstm", "transducer"), self.args.sets):
            file = self.rows(name, SIZES[0])
            theirs = self.peer("train", arch, name, file, "--batch-size", RECIPES[arch].batch)
            ours = self.train(file, self.flags(arch, "--epochs=3"))
            row(arch, name, theirs.seconds, ours.seconds, theirs.seconds / ours.seconds)

    def training(self) -> None:
        rates = {precision: reported(self.api, "rate", precision).seconds for precision in self.args.precisions}
        table(
            "Seconds an epoch. Matrix products run at " + " and ".join(f"{rate:.0f} GFLOP/s in {name}" for name, rate in rates.items()),
            *"model,set,1k CLI,1k API,1k fp32,10k CLI,10k API,10k ÷ 1k,GB,share of rate,Yoyodyne 1k,GB,ratio".split(","),
        )
        for arch, name in itertools.product(self.args.models, self.args.sets):
            times = []
            for size, epochs in zip(SIZES, (3, 1)):
                file, flags = self.rows(name, size), self.flags(arch, f"--epochs={epochs}")
                times += [self.train(file, flags), reported(self.api, "train", file, self.work / "run", *flags)]
            share = reported(self.api, "work", file, self.work / "run").seconds / times[2].seconds / rates[self.result()["precision"]]
            file, peer = self.rows(name, SIZES[0]), ["", "", ""]
            times.insert(2, self.train(file, self.flags(arch, "--epochs=3 --precision=fp32")))
            if arch != "lattice":  # Large batches teach it too little to decode with.
                theirs = self.peer("train", arch, name if RECIPES[arch].batch == 32 else "timed", file, "--batch-size", RECIPES[arch].batch)
                peer = [*theirs[:2], theirs.seconds / times[0].seconds]
            row(arch, name, *(t.seconds for t in times), times[3].seconds / times[0].seconds, times[3].peak, f"{share:.0%}", *peer)

    def model(self, arch: str, name: str) -> Path:
        if not (self.work / f"{name}.{arch}" / "result.json").exists():
            self.train(self.rows(name, SIZES[0]), self.flags(arch, RECIPES[arch].to_learn), f"{name}.{arch}")
        return self.work / f"{name}.{arch}"

    def prediction(self) -> None:
        table("Words a second", *"model,set,beam,1k CLI,1k API,10k CLI,10k API,GB,length ÷ gold,Yoyodyne,length ÷ gold,ratio".split(","))
        for arch, name, beam in itertools.product(self.args.models, self.args.sets, (1, 5)):
            model, speeds, peer = self.model(arch, name), [], ["", "", ""]
            for size, times in zip(SIZES, (3, 1)):
                file = self.queries(name, size)
                run = median_of(times, FLEXION, "predict", "--model", model, "--beam", beam, "--device", "cpu", file)
                speeds += [size / run.seconds, size / reported(self.api, "-beam", beam, "-times", times, "predict", file, model).seconds]
            ours = length(run.output, 2) / length(file.read_text(), 2)
            if arch != "lattice" and (arch, beam) != ("transducer", 5):  # Yoyodyne's has no beam.
                if not (self.work / f"peer.{name}.{arch}").exists():
                    self.peer("train", arch, name, self.rows(name, SIZES[0]), "--batch-size", 32)
                count = 256 if beam == 1 else 32
                file = self.queries(name, count)
                theirs = count / self.peer("predict", arch, name, file, "--batch-size", 64, "--beam", beam).seconds
                peer = [theirs, length((self.work / f"peer.{name}.{arch}" / "predictions.txt").read_text(), 0) / length(file.read_text(), 2), speeds[1] / theirs]
            row(arch, name, beam, *speeds, run.peak, ours, *peer)

    def latency(self) -> None:
        python = median_of(5, self.args.python, "-c", "import yoyodyne.cli.main").seconds
        bare = median_of(5, self.args.python, "-c", "import yoyodyne").seconds
        table(f"One word, in ms. `import yoyodyne` takes {bare:.2f} s, and {python:.2f} s with its command line", "model", "set", "API", "whole process", "share of import")
        for arch, name in itertools.product(self.args.models, self.args.sets):
            model = self.model(arch, name)
            whole = median_of(9, FLEXION, "predict", "--model", model, "--device", "cpu", self.queries(name, 1)).seconds
            row(arch, name, 1000 * reported(self.api, "latency", self.queries(name, SIZES[0]), model).seconds, 1000 * whole, whole / bare)

    def streams(self) -> None:
        name = self.args.sets[0]
        table(f"Whole processes, on {name}", "command", "rows", "seconds", "GB")
        row("--version", "", *median_of(9, FLEXION, "--version")[:2])
        for size in 1000, 1_000_000:
            file, words = self.queries(name, size), self.write("words", itertools.islice(itertools.cycle(l.split("\t")[2] for l in self.lines("tur.V")), size))
            for title, command in {
                "data sample (reading)": ["data", "sample", file, "--rows", 1],
                "evaluate": ["evaluate", file, file],
                "g2p (tur.V)": ["g2p", "--lang", "tur", words],
            }.items():
                row(title, f"{size:,}", *median_of(3, FLEXION, *command)[:2])
        self.train(self.rows(name, SIZES[0]), ["--ensemble=1"], "single")
        for size in 100_000, 1_000_000:
            row("predict, one member, greedy", f"{size:,}", *measure(FLEXION, "predict", "--model", self.work / "single", "--beam", 1, self.queries(name, size))[:2])

    def default(self) -> None:
        table("Whole default runs on fin: 1,000 rows each of training, dev and test", "run", "seconds", "GB")
        held_out = self.queries("fin", SIZES[0])
        command = FLEXION, "train", "--train", self.rows("fin", SIZES[0]), "--dev", held_out, "--test", held_out, "--out", self.work / "run", "--overwrite"
        row("four members", *measure(*command)[:2])
        row("one member, on one core", *measure(*command, "--ensemble", 1, one_core=True)[:2])


def main() -> None:
    parts = "stock", "recurrent", "default", "training", "prediction", "latency", "streams"
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--python", required=True)
    parser.add_argument("--stock", required=True)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--precisions", nargs="+", choices=PRECISIONS, default=PRECISIONS, help="those to try; give fp32 on a CPU without bf16")
    parser.add_argument("--models", nargs="+", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--sets", nargs="+", default=["eng", "tur.V", "jap"])
    parser.add_argument("--work", type=Path, help="a folder that keeps the trained models for the next time")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        work = (args.work or Path(temporary)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        bench = Bench(args, work)
        for part in args.parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
