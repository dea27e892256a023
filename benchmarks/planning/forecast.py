"""What a run would do and what it would cost, without doing any of it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from benchmarks.data.outlook import Outlook
from benchmarks.jobs.task import Task
from benchmarks.planning import demands, sizes
from benchmarks.planning.assumed import Foresight
from benchmarks.planning.demands import Demand
from benchmarks.planning.host import Host
from benchmarks.planning.request import Request
from benchmarks.planning.work import Work
from benchmarks.records.formats import folds_of
from benchmarks.records.runs import Settings

# On the standard machine: starting Snakemake, then the libraries, and drawing one experiment.
_TO_START, _TO_IMPORT, _TO_DRAW = 4.0, 8.0, 2.0
_MB_TO_DRAW = 250


@dataclass(frozen=True)
class Share:
    """One dataset's part in a run."""

    name: str
    summary: Settings  # Measured or foreseen. It holds `unavailable` if the dataset cannot be had.
    outlook: Outlook
    preparations: list[Demand]  # Of the folds that are not prepared.
    tasks: dict[str, Demand]  # Those still to do, by record.
    to_do: Counter[str]  # The same, counted by rule.
    fits_done: int
    cuts: dict[str, int]  # What the size rule lowers, and to what.

    @property
    def is_available(self) -> bool:
        return "unavailable" not in self.summary

    @property
    def jobs(self) -> list[Demand]:
        return [*self.preparations, *self.tasks.values()]

    @property
    def peak_mb(self) -> float:
        return max((job.peak_mb for job in self.jobs), default=0)


class Forecast:
    def __init__(self, request: Request, host: Host, slowness: float = 1) -> None:
        self.request, self.host, self._slowness = request, host, slowness
        self._foresight = Foresight(request)
        self._work = Work(request, host, self._foresight.summary)
        self._plan = self._work.plan
        self._due: dict[str, Task] = self._work.to_do | self._work.to_refit
        self.shares = [self._share(name) for name in [*request.datasets, *self._plan.datasets.filling_in]]

    @property
    def to_do(self) -> Counter[str]:
        return sum((share.to_do for share in self.shares), Counter())

    @property
    def fits_done(self) -> int:
        return sum(share.fits_done for share in self.shares)

    @property
    def left_out(self) -> list[str]:
        """Why each method that could not finish is not started."""
        return self._plan.obstacles

    @property
    def guessed(self) -> list[str]:
        """The methods whose cost is not known."""
        return sorted({task.run.method for record, task in self._due.items() if self._job(record).is_guess})

    @property
    def not_asked_for(self) -> list[str]:
        """The methods that run only when they are named."""
        tasks = {self.request.task_of(name) for name in self._plan.datasets.in_use}
        running = {cell["run"]["method"] for cell in self._plan.index["cells"]}
        optional = [
            m for m in self.request.methods.values() if m.on_request or not self.request.wants(m.name)
        ]
        idle = [method.name for method in optional if method.task in tasks and method.name not in running]
        return [] if self.request.named("methods") else idle

    @property
    def peak_mb(self) -> float:
        """Of the largest job."""
        return max(_MB_TO_DRAW, *(share.peak_mb for share in self.shares))

    @cached_property
    def seconds(self) -> float:
        """Without downloads. Every dataset is prepared before the first fit starts."""
        preparations = [job for share in self.shares for job in share.preparations]
        longest = max((job.seconds for job in preparations), default=0)
        seconds = _TO_START + max(longest, self._side_by_side(preparations))
        rescored = [r for r in self._work.to_evaluate if r in self._plan.tasks and r not in self._due]
        seconds += sum(self._job(record).seconds_to_score for record in rescored) / self.host.cores
        longest = max(map(self._with_its_needs, self._due), default=0)
        seconds += max(longest, self._side_by_side(list(map(self._job, self._due))))
        if self._plan.datasets.in_use and (self._due or rescored or not self._work.is_drawn):
            seconds += _TO_IMPORT + _TO_DRAW * (1 + len(self._plan.index["experiments"]) / self.host.cores)
        return seconds * self._slowness

    def seconds_of(self, jobs: list[Demand]) -> float:
        """One after another."""
        return self._slowness * sum(job.seconds + job.seconds_to_score for job in jobs)

    def _side_by_side(self, jobs: list[Demand]) -> float:
        on_cores = sum(job.seconds * job.threads + job.seconds_to_score for job in jobs) / self.host.cores
        cards = len(self.host.cards)
        return max(on_cores, sum(job.seconds * job.gpus for job in jobs) / cards if cards else 0)

    def _with_its_needs(self, record: str) -> float:
        waited = (self._with_its_needs(need) for need in self._due[record].needs if need in self._due)
        return max(waited, default=0) + self._job(record).seconds + self._job(record).seconds_to_score

    def _job(self, record: str) -> Demand:
        return self._plan.demand(record)

    def _share(self, name: str) -> Share:
        summary, folds = self._plan.datasets.prepared[name], self.request.preparations(name)
        unprepared = [f for f in folds if "unavailable" not in summary and not self._foresight.is_prepared(f)]
        tasks = [task for task in self._plan.tasks.values() if task.run.dataset == name]
        due = [task for task in tasks if task.record in self._due]
        return Share(
            name=name,
            summary=summary,
            outlook=self._foresight.outlook(folds[0]),
            preparations=[demands.of_preparation(fold, self.request, self.host) for fold in unprepared],
            tasks={task.record: self._job(task.record) for task in due},
            to_do=Counter(task.rule for task in due),
            fits_done=sum(task.rule == "fit" and task.record not in self._due for task in tasks),
            cuts=self._cuts(name, summary) if tasks else {},
        )

    def _cuts(self, name: str, summary: Settings) -> dict[str, int]:
        request = self.request
        most = request.allowance(sizes.of_summary(summary))
        n_folds = len(folds_of(summary))
        asked_and_given = {
            "candidates": (request.config["tuning"]["candidates"] * request.tune, most.candidates),
            "seeds": (max(len(request.seeds(each, n_folds)) for each in request.experiments), most.seeds),
            "folds": (request.folds_asked(name), n_folds),
        }
        return {what: given for what, (asked, given) in asked_and_given.items() if given and given < asked}
