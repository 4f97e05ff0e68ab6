"""Finding and running the binary."""

import os
import shutil
import subprocess
import sys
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
    """Write keyword arguments as flags: learning_rate=0.01 is --learning-rate=0.01."""
    return [f"--{name.replace('_', '-')}={value}" for name, value in settings.items() if value is not None]


def run(arguments: Sequence[str], *, warn: bool) -> str:
    """Return a command's output. Its messages become warnings, or else go to standard error as they come."""
    lines = []
    with subprocess.Popen([find(), *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as process:
        assert process.stdout and process.stderr
        for line in process.stderr:  # The output is a few lines, so it can wait.
            lines.append(line.rstrip())
            if not warn:
                print(line, end="", file=sys.stderr)
        output = process.stdout.read()
    if process.returncode != 0:
        was_killed = process.returncode < 0  # Its last line is then no message.
        raise FlexionError(lines[-1].removeprefix("flexion: ") if lines and not was_killed else f"flexion ended with status {process.returncode}")
    for line in lines if warn else []:
        warnings.warn(line, stacklevel=3)
    return output
