"""The calls that are one run of the binary."""

import json
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Optional

from . import _binary
from ._model import Model
from ._rows import PathLike, Rows, as_rows, as_text, write


def train(rows: Rows, out: PathLike, *, dev: Optional[Rows] = None, test: Optional[Rows] = None, **settings: object) -> Model:
    """Train a model into the folder out, and return it loaded.

    The settings are the flags of `flexion train`, as ensemble=2 or preset="wu2021". Each form is taken as it stands.
    """
    splits = {name: as_rows(split) for name, split in {"train": rows, "dev": dev, "test": test}.items() if split is not None}
    with tempfile.TemporaryDirectory() as work:
        paths = {name: write(Path(work, name + ".csv"), split) for name, split in splits.items()}
        _binary.run(["train", *_binary.flags({"literal": True, **settings, **paths, "out": os.fspath(out)})], warn=False)
    return Model(out)


def evaluate(gold: Rows, predicted: Sequence[str], *, train: Optional[Rows] = None, **settings: object) -> dict[str, Any]:
    """Score a form for each gold row, and return what `flexion evaluate --json` prints.

    With the training rows, that has a breakdown. The settings are the command's flags, as normalize="nfc".
    """
    rows = as_rows(gold)
    if len(rows) != len(predicted):
        raise ValueError(f"there are {len(predicted)} predictions for {len(rows)} rows")
    with tempfile.TemporaryDirectory() as work:
        answers = write(Path(work, "predicted.csv"), [row._replace(form=as_text(form, "prediction")) for row, form in zip(rows, predicted)])
        seen = None if train is None else write(Path(work, "train.csv"), as_rows(train))
        flags = _binary.flags({"literal": True, **settings, "json": True, "train": seen})
        output = _binary.run(["evaluate", str(write(Path(work, "gold.csv"), rows)), str(answers), *flags], warn=True)
    scores: dict[str, Any] = json.loads(output)
    return scores
