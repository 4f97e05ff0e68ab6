"""Rows, and the files in which the binary gets them."""

import csv
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Union


class Row(NamedTuple):
    """An example or a query. A plain tuple or list in this order does as well."""

    lemma: str  # in reinflection, the source form
    tags: str = ""
    form: str = ""
    source_tags: str = ""  # only in reinflection


Rows = Iterable[Sequence[str]]
PathLike = Union[str, "os.PathLike[str]"]


def as_row(row: Sequence[str]) -> Row:
    if isinstance(row, str):
        raise TypeError(f"a row is a tuple such as (lemma, tags, form), and not the string {row!r}")
    return Row(*row)


def write(path: Path, rows: Rows) -> Path:
    """Write rows under a header, without the columns of tags that none of them has."""
    table = [as_row(row) for row in rows]
    columns = [name for name in Row._fields if name in ("lemma", "form") or any(getattr(row, name) for row in table)]
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(columns)
        writer.writerows([getattr(row, name) for name in columns] for row in table)
    return path
