"""The calls that are one run of the binary."""

import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Optional, Union

from . import _binary
from ._model import Model
from ._rows import PathLike, Rows, as_file, as_rows, as_text

Data = Union[Rows, PathLike]


def _is_path(data: object) -> bool:
    return isinstance(data, (str, os.PathLike))


def train(rows: Data, out: PathLike, *, dev: Optional[Data] = None, test: Optional[Data] = None, **settings: object) -> Model:
    """Train a model into the folder out, and return it loaded.

    The settings are the flags of `flexion train`, as ensemble=2 or preset="wu2021". Unless the rows are
    in a file, each form is taken as it stands.
    """
    with tempfile.TemporaryDirectory() as work:
        splits = {"train": rows, "dev": dev, "test": test}
        paths = {name: as_file(split, Path(work, name + ".csv")) for name, split in splits.items() if split is not None}
        _binary.run(["train", *_binary.flags({"literal": not _is_path(rows), **settings, **paths, "out": os.fspath(out)})], warn=False)
    return Model(out)


def evaluate(gold: Data, predicted: Union[Sequence[str], PathLike], *, train: Optional[Data] = None, **settings: object) -> dict[str, Any]:
    """Score a form for each gold row, and return what `flexion evaluate --json` prints.

    With the training rows, that has a breakdown. The settings are the command's flags, as normalize="nfc".
    """
    with tempfile.TemporaryDirectory() as work:
        literal = not _is_path(gold)
        answers: Data = predicted
        if not isinstance(predicted, (str, os.PathLike)):
            forms = [as_text(form, "prediction") for form in predicted]
            if isinstance(gold, (str, os.PathLike)):
                answers = Path(work, "forms.txt")
                answers.write_text("".join(form + "\n" for form in forms), encoding="utf-8")
            else:
                gold = as_rows(gold)
                if len(gold) != len(forms):
                    raise ValueError(f"there are {len(forms)} predictions for {len(gold)} rows")
                answers = [row._replace(form=form) for row, form in zip(gold, forms)]
        seen = None if train is None else as_file(train, Path(work, "train.csv"))
        files = [as_file(gold, Path(work, "gold.csv")), as_file(answers, Path(work, "predicted.csv"))]
        flags = _binary.flags({"literal": literal, **settings, "json": True, "train": seen})
        output = _binary.run(["evaluate", *flags, "--", *files], warn=True)
    scores: dict[str, Any] = json.loads(output)
    return scores


def experiment(grid: Union[Mapping[str, Any], PathLike], out: PathLike, **options: object) -> list[dict[str, Any]]:
    """Run a grid in the folder out, and return what `runs` does. The options are the flags of `flexion experiment`.

    The grid is a file, or a dict with the same keys, in which a dataset's train, dev and test may be rows.
    Those are kept in out/data. A dict's paths start at the working folder.
    """
    if isinstance(grid, Mapping):
        grid = _write_grid(grid, Path(out))
    _binary.run(["experiment", *_binary.flags({**options, "out": os.fspath(out)}), "--", os.fspath(grid)], warn=False)
    return runs(out, **{name: options.get(name) for name in ("datasets", "variants", "sizes", "seeds")})


def _write_grid(grid: Mapping[str, Any], out: Path) -> Path:
    folder = out.resolve() / "data"
    folder.mkdir(parents=True, exist_ok=True)
    datasets = [dict(dataset) for dataset in grid.get("datasets", [])]
    for number, dataset in enumerate(datasets, 1):
        for split in ("train", "dev", "test"):
            if split in dataset and not _is_path(dataset[split]):
                dataset[split] = as_file(dataset[split], folder / f"{number}.{split}.csv")
                dataset.setdefault("name", f"dataset-{number}")
    path = folder / "grid.yaml"  # JSON is YAML too.
    whole = {"title": out.name, **grid, "data": os.path.abspath(grid.get("data", ".")), "datasets": datasets}
    path.write_text(json.dumps(whole, default=os.fspath, ensure_ascii=False, indent=1), encoding="utf-8")
    return path


def runs(folder: PathLike, **options: object) -> list[dict[str, Any]]:
    """Return a dict for each run and split of an experiment. The options are the flags of `flexion report`."""
    return _records("runs", folder, options)


def items(folder: PathLike, **options: object) -> list[dict[str, Any]]:
    """Return a dict for each row that a run of an experiment was scored on, with its prediction."""
    return _records("items", folder, options)


def _records(layout: str, folder: PathLike, options: Mapping[str, object]) -> list[dict[str, Any]]:
    output = _binary.run(["report", *_binary.flags({**options, "layout": layout, "format": "json"}), "--", os.fspath(folder)], warn=True)
    return [json.loads(line) for line in output.split("\n") if line]
