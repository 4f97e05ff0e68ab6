"""Train and use Flexion's models from Python.

The binary does all the work. It is `flexion` on PATH, or the one that FLEXION_BINARY names.

    with flexion.train([("cry", "V;PST", "cried"), ...], out="runs/verbs") as model:
        model.predict([("try", "V;PST")])
"""

from ._binary import FlexionError
from ._commands import evaluate, experiment, items, runs, train
from ._model import Candidate, Model
from ._rows import Row

__all__ = ["Candidate", "FlexionError", "Model", "Row", "evaluate", "experiment", "items", "runs", "train"]
