"""Facts about this machine and this process."""

import platform
import sys
from functools import cache
from pathlib import Path


def processor() -> str:
    names = [line.partition(":")[2].strip() for line in _cpuinfo() if line.startswith("model name")]
    return f"{names[0] if names else platform.processor()} ({platform.system()} {platform.machine()})".strip()


def has_bfloat16() -> bool:
    return any("_bf16" in line for line in _cpuinfo())


@cache
def _cpuinfo() -> list[str]:
    cpuinfo = Path("/proc/cpuinfo")
    return cpuinfo.read_text(encoding="utf-8").splitlines() if cpuinfo.exists() else []


def peak_mb() -> float:
    """The most memory that this process has held, in millions of bytes, mapped files included."""
    status = Path("/proc/self/status")
    # On Linux, ru_maxrss starts at the parent's peak. VmHWM starts afresh.
    for line in status.read_bytes().splitlines() if status.exists() else []:
        if line.startswith(b"VmHWM:"):
            return int(line.split()[1]) * 1024 / 1e6
    import resource  # Here, so that Windows gets as far as the message that points to WSL.

    return (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    )
