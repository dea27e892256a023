"""A generator that runs in a process of its own, one step at a time, so that its memory is its alone."""

import json
import logging
import os
import pkgutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
)
# With -P, a user's own `baselines` folder cannot hide the installed one.
PYTHON = (sys.executable, "-P")


class Failed(Exception):
    """The process raised an error, or died."""


@contextmanager
def remote(function: str, *, threads: int, **arguments: Any) -> Iterator[Iterator[Any]]:
    """Iterate over what "module:function" yields. It rests between steps. Arguments and values are JSON."""
    command = [*PYTHON, "-m", __name__, function, json.dumps(arguments)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0, env=environment(threads)) as process:
        try:
            yield _steps(process)
        except BaseException:
            process.kill()
            raise


def environment(threads: int) -> dict[str, str]:
    return os.environ | dict.fromkeys(THREAD_VARIABLES, str(threads))


def given_threads() -> int:
    """The number that this process was started with, for a peer that has a setting of its own."""
    return int(os.environ.get("OMP_NUM_THREADS", 1))


def _steps(process: Any) -> Iterator[Any]:
    while True:
        try:
            process.stdin.write(b"\n")
            reply = json.loads(process.stdout.readline())
        except (BrokenPipeError, json.JSONDecodeError):
            hint = ", as one does that runs out of memory" if process.wait() == -9 else ""
            raise Failed(f"its process ended with status {process.returncode}{hint}") from None
        if "error" in reply:
            raise Failed(reply["error"])
        if "value" not in reply:
            return
        yield reply["value"]


def _replies(function: str, arguments: dict[str, Any]) -> Iterator[str]:
    try:
        for value in pkgutil.resolve_name(function)(**arguments):
            yield json.dumps({"value": value}, allow_nan=False)
        yield "{}"
    except Exception as error:
        logging.exception("%s failed.", function)
        yield json.dumps({"error": f"{type(error).__name__}: {error}".partition("\n")[0]})


def _serve(function: str, arguments: str) -> None:
    with os.fdopen(os.dup(1), "w") as channel:
        os.dup2(2, 1)  # Whatever a library prints must not pass for a reply.
        replies = _replies(function, json.loads(arguments))
        for _ in sys.stdin:
            print(next(replies), file=channel, flush=True)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
