"""Rows, and the files in which the binary gets them."""

import csv
import dataclasses
import math
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Optional, Union


class Row(NamedTuple):
    """An example or a query. A plain tuple or list in this order does as well, and so does anything with these fields."""

    lemma: str  # in reinflection, the source form
    tags: str = ""
    form: str = ""
    source_tags: str = ""  # only in reinflection
    frequency: Optional[float] = None  # It weights training, and accuracy by token.


Rows = Iterable[Any]
PathLike = Union[str, "os.PathLike[str]"]
TEXT_FIELDS = ("lemma", "tags", "form", "source_tags")


def as_text(value: object, field: str) -> str:
    """Take a missing value for an empty one, which the binary refuses wherever it needs the text."""
    if isinstance(value, str):
        return value
    if value is None or type(value).__name__ == "NAType" or isinstance(value, float) and math.isnan(value):
        return ""
    raise TypeError(f"the {field} must be a string, and not {value!r}")


def _named_fields(row: Any) -> Optional[dict[str, object]]:
    if hasattr(row, "_asdict"):
        row = row._asdict()
    elif dataclasses.is_dataclass(row):
        row = {field.name: getattr(row, field.name) for field in dataclasses.fields(row)}
    elif not hasattr(row, "items"):
        return None
    return {str(name).strip().lower().replace("-", "_"): value for name, value in row.items()}


def as_row(row: Any) -> Row:
    fields = _named_fields(row)
    if fields is None:
        if isinstance(row, str) or not isinstance(row, Iterable):
            raise TypeError(f"a row is a tuple such as (lemma, tags, form), and not {row!r}")
        fields = Row(*row)._asdict()
    unknown = sorted(fields.keys() - {*Row._fields, "index"})
    if "lemma" not in fields or unknown and "tags" not in fields:  # The tags may be under another name.
        raise TypeError(f"a row's fields must be named lemma, tags and form, and not {', '.join(fields)}")
    lemma, tags, form, source_tags = (as_text(fields.get(name), name) for name in TEXT_FIELDS)
    frequency: Any = fields.get("frequency")
    return Row(lemma, tags, form, source_tags, None if frequency is None else float(frequency))


def as_rows(rows: Rows) -> list[Row]:
    """A pandas DataFrame would yield its columns' names."""
    if isinstance(rows, (str, os.PathLike)):
        raise TypeError(f"give rows here, and not the path {os.fspath(rows)!r}")
    if hasattr(rows, "itertuples") and hasattr(rows, "to_dict"):
        rows = rows.to_dict("records")
    return [as_row(row) for row in rows]


def write(path: Path, table: Sequence[Row]) -> Path:
    """Write rows under a header, without the columns of tags that none of them has."""
    columns = [name for name in Row._fields if name in ("lemma", "form") or any(getattr(row, name) for row in table)]
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(columns)
        writer.writerows([getattr(row, name) for name in columns] for row in table)
    return path


def as_file(rows: Union[Rows, PathLike], spare: Path) -> str:
    """Return a path as it is, or write rows to a spare one."""
    if isinstance(rows, (str, os.PathLike)):
        return os.fspath(rows)
    return str(write(spare, as_rows(rows)))
