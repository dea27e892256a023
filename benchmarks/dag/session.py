"""What the Snakefile asks of the harness. Its paths are relative to the working folder."""

import hashlib
import shlex
import sys
from functools import cached_property
from pathlib import Path

import filelock

from benchmarks.errors import UserError
from benchmarks.planning import demands, fingerprints
from benchmarks.planning.demands import Demand
from benchmarks.planning.plan import Plan
from benchmarks.planning.preparations import Preparation, refusals
from benchmarks.planning.request import Request
from benchmarks.records import formats, locations, storage
from benchmarks.records.runs import Settings
from benchmarks.records.tasks import Order
from benchmarks.report import draw

# -P keeps the working folder, which may hold a user's `baselines`, off the import path.
STEP = f"{shlex.quote(sys.executable)} -P -m benchmarks.jobs.steps"


def lock(workdir: Path) -> filelock.FileLock:
    """Hold the folder. The system lets go when the process ends, however it ends."""
    (workdir / "results").mkdir(parents=True, exist_ok=True)
    held = filelock.FileLock(workdir / "results" / ".lock", blocking=False, thread_local=False)
    try:
        held.acquire()
    except filelock.Timeout:
        raise UserError(
            f"Another run is at work in {workdir}. Wait for it, or give another --workdir."
        ) from None
    return held


class Session:
    """One call of Snakemake. Only the leading process of a real run changes the results folder."""

    def __init__(self, changes: Settings, *, leading: bool, dry_run: bool) -> None:
        self.request = Request.build(changes, Path.cwd())
        self.folder = Path("results") / self.request.suite
        self._leading, self._writes = leading, leading and not dry_run
        self._preparations = {
            name: Preparation(name, self.request.config["datasets"][name], self.request.workdir)
            for name in [*self.request.datasets, *self.request.fallbacks]
        }
        self.prepared_marker = self.folder / ".work" / f"prepared-{fingerprints.digest(self.summaries)}"
        if self._writes:
            self._lock = lock(self.request.workdir)
            self.request.remember(self.request.folder / ".work")
            for preparation in self._preparations.values():
                preparation.begin()
        if leading and not all(Path(path).exists() for path in self.summaries):
            self.prepared_marker.unlink(missing_ok=True)

    @property
    def summaries(self) -> list[str]:
        return [str(preparation.summary_file) for preparation in self._preparations.values()]

    def preparation_demand(self, dataset: str) -> Demand:
        return demands.of_preparation(self._preparations[dataset].entry)

    def targets(self) -> list[str]:
        """Every file of the run, since Snakemake would not remake one that only lies on the way."""
        if refusals(self.request):
            return []
        return [
            *self.records(),
            *self.drawings(),
            *(str(self.folder / f) for f in ("metrics.csv", "report.html")),
        ]

    def records(self) -> list[str]:
        return [str(self.folder / record) for record in self._plan.orders]

    def order_file(self, record: str) -> Path:
        return self.folder / ".work" / "orders" / record.removeprefix("records/")

    def needs(self, record: str) -> list[str]:
        order = self._order(record)
        return [str(Path(order.data) / "summary.json"), *(str(self.folder / need) for need in order.needs)]

    def demand(self, record: str) -> Demand:
        order = self._order(record)
        summary = self._preparations[order.run.dataset].summary() or {}
        return demands.of_order(order, summary, self.request.config["gpus"])

    def retries(self, given: int) -> int:
        """Snakemake tells a cluster's jobs that there are none, so the leader leaves them the number."""
        path = self.folder / ".work" / "retries.json"
        if self._writes and not (path.exists() and storage.read_json(path) == given):
            storage.write_json(path, given)
        return given if self._leading else storage.read_json(path)

    def drawings(self) -> list[str]:
        names = self._plan.index["experiments"]
        tables = [self.folder / "tables" / f"{name}.md" for name in names]
        figures = [self.folder / "figures" / f"{name}.png" for name in draw.figure_names(names)]
        return [str(path) for path in tables + figures]

    def stamp(self, module: str) -> list[str]:
        """A file that changes with a drawing's code and with the index, also where `.snakemake/` is gone."""
        code = fingerprints.code(f"benchmarks.{module.replace('-', '_')}", "benchmarks.report.draw")
        read = [*(locations.PACKAGE / "experiments/printed").glob("*.csv")]
        if module == "report.page":
            read += [
                *locations.PACKAGE.glob("report/templates/*.*"),
                *locations.reference().glob(formats.INDEX),
            ]
        contents = sorted(hashlib.sha256(path.read_bytes()).hexdigest() for path in read)
        text = fingerprints.digest([code.files, code.versions, contents, self._plan.index])
        path = self.folder / ".work" / "stamps" / module
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path = path if self._writes else path.with_name(f"{module}.dry-run")
            storage.write_text(path, text)
        return [str(path)]

    def _order(self, record: str) -> Order:
        # A cluster's job reads its order, since the plan may have moved on since it was sent.
        return self._plan.orders[record] if self._leading else Order.load(self.order_file(record))

    @cached_property
    def _plan(self) -> Plan:
        plan = Plan(self.request)
        if self._writes:
            for record, order in plan.orders.items():
                if not self._stands(self.folder / record):
                    order.save(self.order_file(record))
            plan.write()
            self.request.remember()
        return plan

    def _stands(self, path: Path) -> bool:
        """Whether a record holds a result. One that does not makes way for another try."""
        try:
            if "failure" not in formats.read_record(path):
                return True
            path.unlink()
        except FileNotFoundError:
            pass
        except formats.Damaged as error:
            print(f"{error} It is kept as {path.stem}.damaged, and run again.", flush=True)
            path.replace(path.with_suffix(".damaged"))
        return False
