"""Running a job in a process of its own, so that whatever it does, it fails alone and ends with the run."""

import faulthandler
import gc
import logging
import multiprocessing
import multiprocessing.forkserver
import multiprocessing.resource_tracker
import os
import pkgutil
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from benchmarks.analysis.shareable import without_folders
from benchmarks.dag import logs
from benchmarks.errors import in_one_line
from benchmarks.jobs.observer import FOUNDATIONS, is_a_methods

logger = logging.getLogger(__name__)

_THREAD_COUNTS = [f"{library}_NUM_THREADS" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")]
_THREAD_COUNTS.append("VECLIB_MAXIMUM_THREADS")  # Apple's Accelerate.
_ALWAYS_WARM = ("psutil", "pyarrow", "scipy.sparse", "sklearn.base", "sklearn.model_selection")
_SECONDS_TO_TIDY_UP = 2
# glibc would hand each batch's arrays back to the system, and fault them in again for the next.
_MEMORY_KEPT = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}

_bookkeeping = threading.RLock()  # Starting a process polls the others, which two threads must not do.
_running: set[int] = set()
_is_warm = False


class JobFailed(Exception):
    """The message says why, in one line. `trace` has the traceback's lines that are in the user's files."""

    def __init__(self, message: str, trace: str = "") -> None:
        super().__init__(message)
        self.trace = trace


class OutOfTime(JobFailed):
    pass


@dataclass(frozen=True)
class Child:
    label: str
    log: Path
    threads: int = 1
    minutes: float | None = None
    capture: bool = True  # Whether what it prints goes to the log, and not to the terminal.
    environment: dict[str, str] = field(default_factory=dict)

    def call(self, function: str, *arguments: Any) -> Any:
        """What `module:function` returns. It is named, so that this process need not import it."""
        # Libraries settle their number of threads when they are imported.
        context: Any = multiprocessing.get_context(
            "forkserver" if _is_warm and self.threads == 1 else "spawn"
        )
        ours, theirs = context.Pipe(duplex=False)
        process = context.Process(target=self._serve, args=(theirs, function, arguments))
        with _starting():
            process.start()
            _running.add(process.pid)
        theirs.close()
        try:
            in_time = wait([ours, process.sentinel], self.minutes and 60 * self.minutes)
            answer = _answer(ours)
            if not wait([process.sentinel], _SECONDS_TO_TIDY_UP if in_time else 0):
                process.kill()  # It may have no group of its own yet.
        finally:
            ours.close()
            with _bookkeeping:
                _kill(process.pid)
                process.join()
                _running.discard(process.pid)
        logs.end(self.log)
        if answer is None:
            too_long = f"It was ended after {self.minutes} minutes; see `limits.job_minutes`."
            answer = _cause_of_death(process.exitcode) if in_time else too_long, ""
            with suppress(OSError), self.log.open("a", encoding="utf-8") as log:
                print(answer[0], file=log)
        failure, value = answer
        if failure:
            raise (JobFailed if in_time else OutOfTime)(failure, value)
        return value

    def _serve(self, parent: Connection, function: str, arguments: tuple[Any, ...]) -> None:
        os.setsid()
        gc.freeze()  # Collecting would touch, and so copy, every page of the libraries that were inherited.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        # The pipe closes when the parent ends, however it ends. A thread could not act during native code.
        sentinel = multiprocessing.parent_process().sentinel  # type: ignore[union-attr]
        nowhere = subprocess.DEVNULL
        subprocess.Popen(["sh", "-c", "read _; kill -KILL 0"], stdin=sentinel, stdout=nowhere, stderr=nowhere)
        os.environ.update(_environment(self.threads) | self.environment)
        answer: tuple[str | None, Any]
        try:
            logs.begin(self.log, self.label, capture=self.capture)
            faulthandler.enable()
            answer = None, pkgutil.resolve_name(function)(*arguments)
        except BaseException as error:
            logger.exception("Failed.")
            answer = in_one_line(error), _users_lines(error)
        with suppress(OSError, ValueError):
            sys.stdout.flush()
        parent.send(answer)


def warm(modules: Iterable[str]) -> None:
    """Import these libraries once, in a process that later jobs of one thread are forked from.

    Only the first call counts.
    """
    global _is_warm
    if sys.platform == "darwin":
        return  # Its frameworks do not survive a fork, and Metal aborts.
    preloaded = [__name__, *_ALWAYS_WARM, *sorted(m for m in modules if m.partition(".")[0] in FOUNDATIONS)]
    if "numba" in preloaded:
        preloaded.append("benchmarks.dag.warm_numba")
    with _starting():
        multiprocessing.set_forkserver_preload(preloaded)
        multiprocessing.forkserver.ensure_running()
        _is_warm = True


def kill_all() -> None:
    for pid in list(_running):
        _kill(pid)


@contextmanager
def _starting() -> Iterator[None]:
    """A new process inherits this environment, and must not answer Ctrl-C with a traceback."""
    with _bookkeeping:
        # PYTHONSAFEPATH keeps the working folder, which may hold a user's `baselines`, off the import path.
        os.environ.update(_environment(1), PYTHONSAFEPATH="1")
        multiprocessing.resource_tracker.ensure_running()
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        # Under this name the main program is not run again in the child, which needs nothing from it.
        main = sys.modules["__main__"]
        spec, main.__spec__ = main.__spec__, ModuleSpec("__main__", None)
        try:
            yield
        finally:
            main.__spec__ = spec
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _users_lines(error: BaseException) -> str:
    frames = list(traceback.extract_tb(error.__traceback__))
    if isinstance(error, SyntaxError) and error.filename:  # Its file never ran, so it has no frame.
        frames.append(traceback.FrameSummary(error.filename, error.lineno, "<module>"))
    lines = traceback.format_list([frame for frame in frames if is_a_methods(frame.filename)])
    return without_folders("".join(lines)).rstrip()


def _environment(threads: int) -> dict[str, str]:
    return dict.fromkeys(_THREAD_COUNTS, str(threads)) | _MEMORY_KEPT


def _answer(connection: Connection) -> tuple[str | None, Any] | None:
    try:
        return connection.recv() if connection.poll() else None
    except EOFError:
        return None


def _kill(pid: int) -> None:
    """With all that it started."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)


def _cause_of_death(status: int) -> str:
    if status == -signal.SIGKILL:
        return "It was killed, as a job is that runs out of memory."
    if status < 0:
        return f"It crashed: {signal.strsignal(-status)}."
    return f"It ended its process with status {status}, before it had a result."
