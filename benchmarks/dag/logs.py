"""A job's messages: all of them to its log, and enough to the terminal to show that it is alive."""

import logging
import os
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.records import paths, storage

_PROJECT = ("adios", "baselines", "benchmarks", "kernel_features", "user_metrics")
_SECONDS_BETWEEN = 15


def begin(log: Path, label: str, *, capture: bool) -> None:
    """With `capture`, whatever the job itself prints goes to the log as well, native code included."""
    log.parent.mkdir(parents=True, exist_ok=True)
    file = log.open("a", encoding="utf-8", errors="backslashreplace")
    terminal = logging.StreamHandler(os.fdopen(os.dup(2), "w", errors="backslashreplace"))
    terminal.setFormatter(logging.Formatter("%(label)s: %(message)s", defaults={"label": label}))
    terminal.addFilter(_Occasional())
    to_file = logging.StreamHandler(file)
    to_file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logging.basicConfig(handlers=[terminal, to_file], force=True)
    for name in _PROJECT:
        logging.getLogger(name).setLevel(logging.INFO)
    if capture:
        os.dup2(file.fileno(), 2)
    os.dup2(2, 1)


def end(log: Path) -> None:
    """A log is sent along with its results, so this machine's folders are taken out of it."""
    with suppress(OSError):  # On a full disk, the job's own error says more.
        text = log.read_text(encoding="utf-8", errors="replace")
        if (shorter := paths.without_folders(text)) != text:
            storage.write_text(log, shorter)


class _Occasional(logging.Filter):
    """Passes every warning, no traceback, and other messages now and then."""

    def __init__(self) -> None:
        super().__init__()
        self._last = time.monotonic()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.exc_info:
            return False
        if record.levelno < logging.WARNING and time.monotonic() - self._last < _SECONDS_BETWEEN:
            return False
        self._last = time.monotonic()
        return True
