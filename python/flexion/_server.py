"""The child process that keeps a model loaded."""

import http.client
import json
import os
import secrets
import subprocess
import tempfile
import weakref
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from . import _binary
from ._binary import FlexionError


def _stop(process: "subprocess.Popen[str]", owner: int) -> None:
    if os.getpid() == owner:  # A forked worker must leave the server to its parent.
        process.terminate()
        process.communicate()


class Server:
    """Each request has a connection of its own, so threads and forked workers share nothing, and a pause does no harm."""

    def __init__(self, flags: Sequence[str]) -> None:
        self._token = secrets.token_urlsafe()  # It keeps out the machine's other users.
        self._closed = False
        with tempfile.TemporaryFile("w+", encoding="utf-8") as messages:  # A pipe that nobody reads would fill up.
            process = subprocess.Popen(
                [_binary.find(), "serve", "--port=0", "--api", "--until-eof", *flags],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=messages,
                encoding="utf-8",
                env={**os.environ, "FLEXION_TOKEN": self._token},
                start_new_session=True,  # Ctrl-C in a notebook or a prompt must not unload the model.
            )
            assert process.stdout
            self._address: str = urlsplit(process.stdout.readline()).netloc
            if not self._address:
                process.communicate()
                messages.seek(0)
                raise FlexionError(messages.read().strip().removeprefix("flexion: ") or f"flexion ended with status {process.returncode}")
        self.pid = process.pid
        self._finalizer = weakref.finalize(self, _stop, process, os.getpid())

    def __getstate__(self) -> dict[str, object]:
        """A copy that goes to a worker asks the same server, and does not own it."""
        return {**self.__dict__, "_finalizer": None}

    def close(self) -> None:
        self._closed = True
        if self._finalizer is not None:
            self._finalizer()

    def post(self, job: str, body: bytes) -> Any:
        if self._closed:
            raise FlexionError("the model is closed")
        connection = http.client.HTTPConnection(self._address)
        try:
            connection.request("POST", "/api/" + job, body, {"Authorization": "Bearer " + self._token})
            response = connection.getresponse()
            answer = json.load(response)
        except (OSError, http.client.HTTPException, ValueError) as error:
            raise FlexionError(f"the process that held the model has ended ({error}); load the model again") from error
        finally:
            connection.close()
        if response.status != http.HTTPStatus.OK:
            raise FlexionError(answer["error"])
        return answer
