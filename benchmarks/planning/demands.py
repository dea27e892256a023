"""What a job asks of the machine or the cluster, and whether it could finish there."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from benchmarks.data import needs
from benchmarks.data.outlook import outlook
from benchmarks.jobs.task import Task
from benchmarks.planning import sizes
from benchmarks.planning.costs import Cost
from benchmarks.planning.host import Host
from benchmarks.planning.preparations import DOWNLOADS, Preparation
from benchmarks.planning.request import Request
from benchmarks.records.runs import Settings

_WORTH_THREADS = 1e9  # Below this size, several jobs of one thread each use the cores better.
_THREADS, _THREADS_TO_PREPARE = 4, 8
_PARALLEL_SHARE = 0.75  # Of a job's work. Assumed, as are the next two.
_GPU_SPEED_UP = 5  # Over one core: a guess between the networks' own gains, which docs/speed.md gives.
_MARGIN = 4  # Of the time asked of a cluster over the estimate.
_FIRST = 10**7  # A priority above any task's seconds.


@dataclass(frozen=True)
class Demand:
    threads: int
    gpus: int
    device: str  # As its settings name it.
    seconds: float  # From start to end, with those threads and GPUs.
    peak_mb: float
    minutes: int  # To ask of a cluster, generously.
    priority: int = 0
    imports: tuple[str, ...] = ()  # Worth loading beforehand.
    is_guess: bool = False

    @property
    def is_kept_to_cpu(self) -> bool:
        """Whether it must be told so: a Mac's GPU cannot be hidden from a job."""
        return self.device == "auto" and not self.gpus

    @property
    def mem_mb(self) -> int:
        """To ask of a cluster, generously."""
        return int(2000 + 2 * self.peak_mb)


NONE = Demand(threads=1, gpus=0, device="cpu", seconds=0, peak_mb=0, minutes=15)
TO_EVALUATE = Demand(threads=1, gpus=0, device="cpu", seconds=1, peak_mb=1000, minutes=60)


def of_task(task: Task, cost: Cost, summary: Settings, request: Request, host: Host) -> Demand:
    threads = min(_THREADS, host.cores) if sizes.of_summary(summary) >= _WORTH_THREADS else 1
    usual = request.config["networks"].get("device", "auto") if cost.is_network else "cpu"
    device = str(task.settings.get("device") or usual)
    gpus = _gpus(device, request, host)
    on_cpu = cost.seconds * _share_left(threads)
    seconds = cost.seconds / _GPU_SPEED_UP if gpus else on_cpu
    imports = list(cost.imports)
    if task.is_own and cost.is_network:
        imports.append("torch._dynamo")  # PyTorch's optimisers load it, which takes seconds.
    others_wait = not task.is_fit or task.search is not None
    return Demand(
        threads=threads,
        gpus=gpus,
        device=device,
        seconds=seconds,
        peak_mb=cost.mb,
        # By the CPU's time, since a card may turn out to be of no use.
        minutes=_minutes(on_cpu * (4 if cost.is_guess else 1), request.config["limits"]["job_minutes"]),
        # What others wait for goes first, then the longest, so that no core idles at the end.
        priority=int(seconds) + _FIRST * (others_wait + (not task.is_fit)),
        imports=tuple(imports),
        is_guess=cost.is_guess,
    )


def of_preparation(preparation: Preparation, request: Request, host: Host) -> Demand:
    entry = preparation.entry
    seen = outlook(preparation.name, entry, Path(preparation.workdir, DOWNLOADS))
    usual = request.config["networks"].get("device", "auto") if needs.network_of(entry) else "cpu"
    device = entry.get("device", usual)
    gpus = _gpus(device, request, host)
    threads = min(_THREADS_TO_PREPARE, host.cores) if "cost" in entry and not seen.labels_only else 1
    # Of the preparations, only the encoding of pictures gains much from threads.
    share = _share_left(threads) if needs.network_of(entry) else 1
    seconds = seen.prepare_seconds * (1 / _GPU_SPEED_UP if gpus else share)
    return Demand(threads, gpus, device, seconds, seen.prepare_mb, _minutes(seen.prepare_seconds, 24 * 60))


def obstacle(task: Task, demand: Demand, request: Request) -> str:
    """Why a task is not started, if it is not. A guess is no ground for that."""
    method = request.methods.get(task.run.method)
    for package in method.needs if method and method.name not in request.named("methods") else ():
        if not find_spec(package):
            return f"{task.run.method} needs the package {package}, which is not installed."
    limit = request.config["limits"]["job_minutes"]
    if demand.is_guess or demand.seconds <= 60 * limit:
        return ""
    what = "The tuning" if task.search else "A fit" if task.is_fit else "The partition"
    return (
        f"{what} of {task.run.method} on {task.run.dataset} is estimated to take longer than the "
        f"{limit:g} minutes of `limits.job_minutes`."
    )


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def _gpus(device: str, request: Request, host: Host) -> int:
    if device == "cpu":
        return 0
    asked = request.config["gpus"]
    if host.is_cluster or not asked:
        return asked
    cards = len(host.cards())
    # A card's number means something only to a job that sees them all.
    return cards if device.startswith("cuda:") else min(asked, cards)


def _share_left(threads: int) -> float:
    return 1 - _PARALLEL_SHARE + _PARALLEL_SHARE / threads


def _minutes(seconds: float, most: float) -> int:
    return int(min(15 + _MARGIN * seconds / 60, max(most, 15)))
