"""Timing a fit by the CPU time that it takes, which other jobs on the machine hardly move."""

import builtins
import sys
import time
from contextlib import suppress
from typing import Any, Self

import psutil

_COMPILING = "numba:compiler_lock"  # Numba holds it while it compiles, and while it reads its cache.


class Stopwatch:
    """It stands still for imports and compiling, which a process pays once whatever it fits."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._pauses = 0
        self._events: Any = None

    def __enter__(self) -> Self:
        self._import, builtins.__import__ = builtins.__import__, self._importing
        self._listen()
        self.seconds -= _children_seconds() + time.process_time()
        return self

    def __exit__(self, *_: Any) -> None:
        self.seconds += time.process_time() + _children_seconds()
        builtins.__import__ = self._import
        if self._events:
            self._events.unregister(_COMPILING, self)

    def notify(self, event: Any) -> None:
        """Numba calls this as it takes its lock, and as it lets go."""
        if event.is_start:
            self._pause()
        else:
            self._resume()

    def _importing(self, *arguments: Any, **options: Any) -> Any:
        self._pause()
        try:
            return self._import(*arguments, **options)
        finally:
            self._resume()

    def _pause(self) -> None:
        if not self._pauses:
            self.seconds += time.process_time()
        self._pauses += 1

    def _resume(self) -> None:
        self._pauses -= 1
        if not self._pauses:
            self._listen()
            self.seconds -= time.process_time()

    def _listen(self) -> None:
        if not self._events and "numba.core.event" in sys.modules:
            self._events = sys.modules["numba.core.event"]
            self._events.Listener.register(Stopwatch)  # It could not inherit without importing Numba.
            self._events.register(_COMPILING, self)


def _children_seconds() -> float:
    """Of the processes that a method starts, as `n_jobs` does, whether they have ended or not."""
    own = psutil.Process()
    seconds = own.cpu_times().children_user + own.cpu_times().children_system
    for child in own.children(recursive=True):
        with suppress(psutil.Error):
            seconds += sum(child.cpu_times()[:4])
    return seconds
