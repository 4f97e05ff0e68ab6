#!/usr/bin/env python3
"""Score flexion fill on tables whose truth is known, and print a row of Markdown for each.

    bench/fill.py DATA SET... [-- flags of fill]

DATA holds the public data. A set is one of:

    sheets/ukr          a table, beside its truth; so are field/turkish.N.half and dictionaries/palula-verbs
    task2/latin         CoNLL-SIGMORPHON 2017 task 2: ten whole paradigms, and the dev set's partial ones
    pcfp/la             two forms of each word, and no lemma
    unimorph/sqi:V:7    60 paradigms of a part of speech with up to 20 columns, a fifth attested, drawn with a seed

With --asking, it answers the ten cells that fill asks for, five times over, and then as many at random.
With --text 20k.txt or --text 200k.tsv, each table of field/ gets that text of its own language.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
import unicodedata
from pathlib import Path
from typing import NamedTuple

from measure import FLEXION

Table = list[list[str]]
Place = tuple[int, int]


class Guess(NamedTuple):
    right: bool
    confidence: float


class Run(NamedTuple):
    guesses: dict[Place, Guess]
    estimate: float
    asked: list[Place]
    seconds: float


def read(*paths: Path) -> Table:
    return [line.split("\t") for path in paths for line in unicodedata.normalize("NFC", path.read_text()).splitlines()]


def draw(path: Path, pos: str, seed: int) -> tuple[Table, Table]:
    paradigms: dict[str, dict[str, str]] = {}
    for lemma, form, tags in (row for row in read(path) if len(row) == 3):
        if re.split("[;.]", tags)[0] == pos:
            paradigms.setdefault(lemma, {}).setdefault(tags, form)
    rng = random.Random(seed)
    lemmas = rng.sample(sorted(paradigms), min(60, len(paradigms)))
    bundles = sorted({tags for lemma in lemmas for tags in paradigms[lemma]})
    bundles = rng.sample(bundles, min(20, len(bundles)))
    header = ["lemma", *bundles]
    truth = [[lemma, *(paradigms[lemma].get(tags, "-") for tags in bundles)] for lemma in lemmas]
    table = [[row[0], *(cell if cell == "-" or rng.random() < 0.2 else "" for cell in row[1:])] for row in truth]
    return [header, *table], [header, *truth]


def load(data: Path, name: str) -> tuple[Table, Table]:
    """Return a table with gaps, and the same one whole."""
    kind, _, which = name.partition("/")
    if kind in ("sheets", "field", "dictionaries"):
        return read(data / f"{name}.tsv"), read(data / f"{name}.truth.tsv")
    if kind == "pcfp":
        return read(data / f"{name}.um.N.2.txt"), read(data / f"{name}.um.N.txt")
    if kind == "task2":
        train, covered, uncovered = (data / "conll2017-task2" / f"{which}-{part}" for part in ("train-low", "covered-dev", "uncovered-dev"))
        return read(train, covered), read(train, uncovered)
    path, pos, seed = name.split(":")
    return draw(data / path, pos, int(seed))


def fill(table: Table, truth: Table, work: Path, flags: list[str]) -> Run:
    (work / "table.tsv").write_text("".join("\t".join(row) + "\n" for row in table))
    command = [str(FLEXION), "fill", str(work / "table.tsv"), "--out", str(work / "out.tsv"), "--overwrite", *flags]
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if done.returncode != 0:
        sys.exit(done.stderr)
    guesses = {}
    for i, row in enumerate(read(work / "out.tsv")):
        for j, cell in enumerate(row):
            found = re.fullmatch(r"\? (.*) \((\d+)%.*\)", cell)
            if found and truth[i][j]:  # A dictionary does not give every form.
                guesses[i, j] = Guess(found[1] in re.split(" / |, ", truth[i][j]), int(found[2]))
    asked = re.findall(r"│ (\d+) +│[^│]*│ (\S+)", done.stdout.partition("ask next")[2].partition("└")[0])
    places = [(int(row) - 1, table[0].index(tags)) for row, tags in asked if tags in table[0]]
    return Run(guesses, float(re.findall(r"accuracy +│ ([\d.]+)%", done.stdout)[0]), places, seconds)


def accuracy(guesses: list[Guess]) -> float:
    return 100 * sum(guess.right for guess in guesses) / max(len(guesses), 1)


def calibration_error(guesses: list[Guess]) -> float:
    bins = [[guess for guess in guesses if guess.confidence // 10 == tenth] for tenth in range(10)]
    return sum(abs(sum(100 * guess.right - guess.confidence for guess in members)) for members in bins) / len(guesses)


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def score(name: str, table: Table, truth: Table, work: Path, flags: list[str]) -> None:
    run = fill(table, truth, work, flags)
    guesses = list(run.guesses.values())
    sure = [guess for guess in guesses if guess.confidence >= 95]
    row(name, len(guesses), accuracy(guesses), run.estimate, calibration_error(guesses), len(sure), accuracy(sure), run.seconds)


def compare_asking(name: str, table: Table, truth: Table, work: Path, flags: list[str]) -> None:
    """Score both ways of asking on the gaps that neither asked about."""
    first = fill(table, truth, work, [*flags, "--save", str(work / "first")])
    last, reruns = [], []
    for way in ("asked", "random"):
        subprocess.run(["cp", "-r", work / "first", work / way], check=True)
        run, rng, known = first, random.Random(1), [list(cells) for cells in table]
        for _ in range(5):
            for i, j in run.asked if way == "asked" else rng.sample(sorted(run.guesses), 10):
                known[i][j] = truth[i][j]
            run = fill(known, truth, work, [*flags, "--save", str(work / way)])
            reruns.append(run.seconds)
        last.append(run.guesses)
    common = sorted(last[0].keys() & last[1].keys() & first.guesses.keys())
    row(name, *(accuracy([guesses[place] for place in common]) for guesses in (first.guesses, *last)), first.seconds, sum(reruns) / len(reruns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--asking", action="store_true")
    parser.add_argument("--text", metavar="ENDING")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="save each table's project here")
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    args = parser.parse_args(sys.argv[1:end])
    if args.asking:
        row("set", "before", "after asking", "after random answers", "first run s", "rerun s")
    else:
        row("set", "gaps", "right", "estimate", "calibration error", "rated 95% or more", "right among those", "seconds")
    for name in args.sets:
        flags = sys.argv[end + 1 :]
        if args.text:
            flags += ["--text", str(args.data / f"{name.partition('.')[0]}.{args.text}")]
        if args.keep:
            flags += ["--save", str(args.keep / name)]
        with tempfile.TemporaryDirectory() as work:
            measure = compare_asking if args.asking else score
            measure(name, *load(args.data, name), Path(work), flags)


if __name__ == "__main__":
    main()
