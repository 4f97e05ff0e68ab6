"""Finding and running the binary."""

import os
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Mapping, Sequence


class FlexionError(Exception):
    """The binary refused something, or failed. The message is its own."""


def find() -> str:
    name = os.environ.get("FLEXION_BINARY", "flexion")
    path = shutil.which(name)
    if path is None:
        raise FlexionError(f"{name} was not found: put flexion on PATH, or name it in FLEXION_BINARY")
    return path


def flags(settings: Mapping[str, object]) -> list[str]:
    """Write keyword arguments as flags: learning_rate=0.01 is --learning-rate=0.01. A list or a dict repeats its flag."""
    written = []
    for name, value in settings.items():
        if isinstance(value, Mapping):
            value = [f"{key}={item}" for key, item in value.items()]
        values = value if isinstance(value, (list, tuple)) else [value]
        written += [f"--{name.replace('_', '-')}={item}" for item in values if item is not None]
    return written


def run(arguments: Sequence[str], *, warn: bool) -> str:
    """Return a command's output. Its messages become warnings, or else go to standard error as they come."""
    lines = []
    with tempfile.TemporaryFile("w+", encoding="utf-8") as out:  # A second pipe would fill up while the first is read.
        with subprocess.Popen([find(), *arguments], stdout=out, stderr=subprocess.PIPE, encoding="utf-8") as process:
            assert process.stderr
            for line in process.stderr:
                lines.append(line.rstrip())
                if not warn:
                    print(line, end="", file=sys.stderr)
        out.seek(0)
        output = out.read()
    if process.returncode != 0:
        was_killed = process.returncode < 0  # Its last line is then no message.
        if was_killed or not lines:
            raise FlexionError(f"flexion ended with status {process.returncode}")
        raise FlexionError(lines[-1].removeprefix("flexion: "))
    for line in lines if warn else []:
        warnings.warn(line, stacklevel=3)
    return output
