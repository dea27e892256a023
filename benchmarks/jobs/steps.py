"""The commands behind the Snakemake rules: `python -m benchmarks.jobs.steps STEP LOG ARGUMENT...`.

Each step imports what it needs when it runs, since a run starts a hundred of these processes.
"""

import logging
import signal
import sys
import time
from pathlib import Path

from benchmarks.errors import Unavailable, UserError, plain_errors
from benchmarks.jobs import logs as progress
from benchmarks.records import storage

logger = logging.getLogger(__name__)

_CRASHED = "It ended without a message, as a job does that runs out of memory."


def fetch(log: Path, folder: str) -> None:
    from benchmarks.data.fetch import fetch
    from benchmarks.planning.preparations import DOWNLOADS

    given = storage.read_json(Path(folder, "entry.json"))
    name = given["summary"]["name"]
    progress.begin(log, f"fetch {name}", capture=False)
    try:
        fetched = fetch(name, given["entry"], DOWNLOADS)
    except UserError as error:
        fetched = _refusal(error)
    storage.write_json(Path(folder, "fetched.json"), fetched)


def prepare(log: Path, folder: str) -> None:
    given, fetched = (storage.read_json(Path(folder, name)) for name in ("entry.json", "fetched.json"))
    name, last_try = given["summary"]["name"], Path(folder, "last-try.json")
    progress.begin(log, f"prepare {name}", capture=False)
    if "unavailable" in fetched:
        summary = fetched
    elif last_try.exists() and storage.read_json(last_try)["fetched"] == fetched:
        summary = storage.read_json(last_try)["summary"]  # An incomplete dataset, and no more of it has come.
    else:
        from benchmarks.data.prepare import prepare

        try:
            summary = prepare(name, given["entry"], fetched, Path(folder))
            logger.warning("%s rows.", f"{summary['rows']:,}")
        except UserError as error:
            summary = _refusal(error)
        if summary.get("incomplete"):
            storage.write_json(last_try, {"fetched": fetched, "summary": summary})
    storage.write_json(Path(folder, "summary.json"), given["summary"] | summary)


def run(log: Path, folder: str, order_file: str, retries_left: str) -> None:
    from benchmarks.jobs import worker
    from benchmarks.records.tasks import Order

    order, started = Order.load(Path(order_file)), time.perf_counter()
    progress.begin(log, order.label)
    try:
        worker.carry_out(order, Path(folder))
        logger.warning("done in %.0f s.", time.perf_counter() - started)
    except Exception as error:
        logger.exception("Failed.")
        if isinstance(error, MemoryError) and int(retries_left):
            sys.exit(1)
        message = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
        logger.warning("failed; see %s.", log)
        worker.record_failure(order, Path(folder), message.strip().partition("\n")[0].rstrip(".") + ".", log)


def crashed(log: Path, folder: str, order_file: str, retries_left: str) -> None:
    """After `run` died: let Snakemake try again with more memory, or else record the failure."""
    from benchmarks.jobs import worker
    from benchmarks.records.tasks import Order

    if int(retries_left):
        sys.exit(1)
    order = Order.load(Path(order_file))
    progress.begin(log, order.label)
    logger.warning(_CRASHED)
    worker.record_failure(order, Path(folder), _CRASHED, log)


def draw(log: Path, folder: str, kind: str, name: str = "") -> None:
    from benchmarks.records.results import Results
    from benchmarks.report import draw

    progress.begin(log, f"draw {name or kind}", capture=False)
    results = Results.load(Path(folder))
    if kind == "metrics":
        from benchmarks.report.long_table import write_metrics

        write_metrics(results, results.folder)
    elif kind == "table":
        draw.write_tables(results, name, results.folder)
    elif kind == "figure":
        draw.write_figure(results, name, results.folder)
    else:
        from benchmarks.report import page

        page.write(results, results.folder)


def conclude(log: Path, folder: str) -> None:
    from benchmarks.dag.conclusion import conclude
    from benchmarks.planning.request import Request, last_changes

    sys.exit(conclude(Request.build(last_changes(Path(folder, ".work")), Path.cwd())))


def _refusal(error: UserError) -> dict[str, object]:
    """Why a dataset is not run. Its absence is no fault, but a bad file is."""
    logger.info("%s", error)
    return {"unavailable": str(error), "faulty": not isinstance(error, Unavailable)}


if __name__ == "__main__":
    step, log_path, *arguments = sys.argv[1:]
    try:
        with plain_errors():
            globals()[step](Path(log_path), *arguments)
    except KeyboardInterrupt:
        # Dying of the signal tells the rule's shell to stop too, and not to record a crash.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
