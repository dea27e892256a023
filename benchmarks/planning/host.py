"""Where the jobs will run: its cores, its GPUs and its speed. Nothing here imports PyTorch."""

import os
import platform
import subprocess
import time
import timeit
from dataclasses import dataclass
from importlib import metadata
from itertools import takewhile

from benchmarks.records.machine import usable_cores

VISIBLE_CARDS = "CUDA_VISIBLE_DEVICES"

_NODE_CORES = 16
_STANDARD_LOOP_SECONDS = 0.00235  # On the machine that costs.yaml is stated for.


@dataclass(frozen=True)
class Host:
    cores: int
    cards: tuple[str, ...] = ()  # As CUDA names them. "" is a GPU that cannot be chosen by name.
    is_cluster: bool = False

    @property
    def has_gpu(self) -> bool:
        return self.is_cluster or bool(self.cards)


CLUSTER = Host(_NODE_CORES, is_cluster=True)


def here(cores: int | None = None) -> Host:
    return Host(cores or usable_cores(), _cards())


def slowness() -> float:
    """How many times as long as on the standard machine a job takes here, by a short trial."""
    loop = "for number in range(20_000): total = (total * 31 + number) % 1009"
    return (
        min(timeit.repeat(loop, "total = 0", time.process_time, number=1, repeat=60)) / _STANDARD_LOOP_SECONDS
    )


def _cards() -> tuple[str, ...]:
    if (platform.system(), platform.machine()) == ("Darwin", "arm64"):
        return ("",)
    if VISIBLE_CARDS in os.environ:
        named = (name.strip() for name in os.environ[VISIBLE_CARDS].split(","))
        return tuple(takewhile(lambda name: name not in ("", "-1"), named))  # As CUDA reads it.
    build = metadata.version("torch").partition("+")[2]
    return () if build == "cpu" else ("",) if build.startswith("rocm") else _listed_by_the_driver()


def _listed_by_the_driver() -> tuple[str, ...]:
    """By UUID, since CUDA and the driver may number the cards differently."""
    command = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    try:
        return tuple(
            subprocess.run(command, capture_output=True, text=True, check=True, timeout=30).stdout.split()
        )
    except (OSError, subprocess.SubprocessError):
        return ()
