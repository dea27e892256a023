"""Where the jobs will run: its cores and its GPUs. Nothing here imports PyTorch."""

import os
import platform
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from itertools import takewhile

VISIBLE_CARDS = "CUDA_VISIBLE_DEVICES"

_NODE_CORES = 16
_SECONDS_TO_ANSWER = 120
# A card counts as available even if this build of PyTorch has no code for it. Only a product shows that.
_PROBE = "import sys, torch; ones = torch.ones(8, 8, device=sys.argv[1]); (ones @ ones).sum().item()"


@dataclass(frozen=True)
class Host:
    cores: int
    # As CUDA names them; "" is a GPU that cannot be chosen by name. It is slow, and only networks ask.
    cards: Callable[[], tuple[str, ...]] = tuple
    is_cluster: bool = False


CLUSTER = Host(_NODE_CORES, is_cluster=True)


def here(cores: int | None = None) -> Host:
    return Host(cores or usable_cores(), usable_cards)


def usable_cores() -> int:
    import joblib  # Here, because it loads NumPy. It knows a container's limits.

    return joblib.cpu_count()


@cache
def usable_cards() -> tuple[str, ...]:
    """Those that PyTorch can compute on. The terminal is told of the others."""
    listed = _listed()
    with ThreadPoolExecutor() as pool:
        faults = dict(zip(listed, pool.map(_fault, listed), strict=True))
    for card, fault in faults.items():
        if fault:
            name = f"the GPU {card}".strip()
            os.write(2, f"Going without {name}, since PyTorch cannot run on it: {fault}\n".encode())
    return tuple(card for card in listed if not faults[card])


def _is_mac() -> bool:
    return (platform.system(), platform.machine()) == ("Darwin", "arm64")


def _listed() -> tuple[str, ...]:
    if _is_mac():
        return ("",)
    build = metadata.version("torch").partition("+")[2]
    if build == "cpu":
        return ()
    if VISIBLE_CARDS in os.environ:
        named = (name.strip() for name in os.environ[VISIBLE_CARDS].split(","))
        return tuple(takewhile(lambda name: name not in ("", "-1"), named))  # As CUDA reads it.
    if build.startswith("rocm"):
        return ("",)
    # By UUID, since CUDA and the driver may number the cards differently.
    command = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=_SECONDS_TO_ANSWER)
    except (OSError, subprocess.SubprocessError):
        return ()
    return tuple(done.stdout.split())


def _fault(card: str) -> str:
    command = [sys.executable, "-P", "-c", _PROBE, "mps" if _is_mac() else "cuda"]
    environment = os.environ | ({VISIBLE_CARDS: card} if card else {})
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, env=environment, timeout=_SECONDS_TO_ANSWER
        )
    except subprocess.TimeoutExpired:
        return "it gave no answer."
    if done.returncode == 0:
        return ""
    errors = [line for line in done.stderr.splitlines() if "Error: " in line]
    return errors[-1] if errors else f"the trial ended with status {done.returncode}."
