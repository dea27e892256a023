"""One run at a time in a working folder."""

import os
import socket
from pathlib import Path

import filelock

from benchmarks.errors import UserError
from benchmarks.records import storage


def lock(workdir: Path) -> filelock.FileLock:
    """Hold the folder. The system lets go when the process ends, however it ends."""
    holder = workdir / "results" / ".lock-holder"
    holder.parent.mkdir(parents=True, exist_ok=True)
    held = filelock.FileLock(holder.with_name(".lock"), blocking=False, thread_local=False)
    try:
        held.acquire()
    except filelock.Timeout:
        who = f": {holder.read_text(encoding='utf-8')}" if holder.exists() else ""
        raise UserError(
            f"Another run is at work in {workdir}{who}. Wait for it, or give another --workdir."
        ) from None
    storage.write_text(holder, f"process {os.getpid()} on {socket.gethostname()}")
    return held
