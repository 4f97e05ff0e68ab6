"""A model that a server of its own keeps loaded."""

import json
import math
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, Optional

from . import _binary
from ._binary import FlexionError
from ._rows import TEXT_FIELDS, PathLike, Rows, as_rows, as_text
from ._server import Server

ROWS_IN_A_REQUEST = 8192  # The server takes 10,000, in at most 4 MB.
BYTES_IN_A_REQUEST = 4_000_000


class Candidate(NamedTuple):
    form: str
    probability: float


class Model:
    """A saved model. Close it, or use it in a with statement. It can be called from several threads and worker processes."""

    def __init__(self, path: PathLike, *, device: Optional[str] = None, language: Optional[str] = None) -> None:
        """Load a run's folder or a model's file. language chooses one, in a model of several."""
        self.path = Path(path)
        self.language = language
        self._server = Server(_binary.flags({"model": self.path, "device": device}))

    def close(self) -> None:
        self._server.close()

    def __enter__(self) -> "Model":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def result(self) -> dict[str, Any]:
        """The scores and settings in the run's result.json."""
        folder = self.path if self.path.is_dir() else self.path.parent
        result: dict[str, Any] = json.loads((folder / "result.json").read_text(encoding="utf-8"))
        return result

    def predict(self, rows: Rows, *, beam: int = 0) -> list[str]:
        """Return the best form for each row of lemma and tags."""
        return [prediction["candidates"][0]["form"] for prediction in self._predictions(rows, beam=beam)]

    def nbest(self, rows: Rows, n: int, *, beam: int = 0) -> list[list[Candidate]]:
        """Return up to n forms for each row, the likeliest first."""
        predictions = self._predictions(rows, beam=beam, nbest=n)
        return [[Candidate(**candidate) for candidate in prediction["candidates"]] for prediction in predictions]

    def score(self, rows: Rows) -> list[float]:
        """Return the natural log of the probability of each row's form."""
        scores = self._answer("score", "log_probabilities", rows, {})
        return [-math.inf if score is None else score for score in scores]

    def paradigm(self, lemma: str, *, tags: str = "", source_tags: str = "") -> dict[str, str]:
        """Return a word's form for each of training's bundles that has the given tags."""
        cells = self._server.post("paradigm", self._body(lemma=lemma, tags=tags, source_tags=source_tags))["cells"]
        return {cell["tags"]: cell["candidates"][0]["form"] for cell in cells}

    def analyze(self, words: Iterable[str], *, guess: bool = False, nbest: int = 0) -> list[list[dict[str, Any]]]:
        """Return each word's readings in a saved project, the surest first. With guess, unlisted words get some too."""
        if isinstance(words, str):
            raise TypeError("give a list of words; annotate takes running text")
        asked = [as_text(word, "word") for word in words]
        readings: list[list[dict[str, Any]]] = []
        for first in range(0, len(asked), ROWS_IN_A_REQUEST):
            body = self._body(words=asked[first:first + ROWS_IN_A_REQUEST], guess=guess, nbest=nbest)
            readings += self._server.post("analyze", body)["readings"]
        return readings

    def annotate(self, text: str, *, listed_only: bool = False) -> list[list[dict[str, Any]]]:
        """Return the sentences of running text, with each token's lemma, tags, morphs and gloss."""
        sentences: list[list[dict[str, Any]]] = self._server.post("annotate", self._body(text=text, listed_only=listed_only))["sentences"]
        return sentences

    def _predictions(self, rows: Rows, **options: int) -> list[Any]:
        predictions = self._answer("predict", "predictions", rows, options)
        unknown = sorted({tag for prediction in predictions for tag in prediction.get("unknown_tags", [])})
        if unknown:
            warnings.warn(f"tags that training never saw leave only a guess: {' '.join(unknown)}", stacklevel=3)
        return predictions

    def _answer(self, job: str, key: str, rows: Rows, options: dict[str, int]) -> list[Any]:
        queries = [dict(zip(TEXT_FIELDS, row)) for row in as_rows(rows)]
        answers: list[Any] = []
        count = ROWS_IN_A_REQUEST
        while len(answers) < len(queries):
            body = self._body(rows=queries[len(answers):len(answers) + count], **options)
            if len(body) > BYTES_IN_A_REQUEST and count > 1:
                count //= 2
                continue
            try:
                answers += self._server.post(job, body)[key]
            except FlexionError as error:
                raise FlexionError(f"{error} (counting after row {len(answers)})") if answers else error
        return answers

    def _body(self, **request: object) -> bytes:
        return json.dumps({"language": self.language or "", **request}, ensure_ascii=False).encode()
