"""The rules `fetch` and `prepare`. They do not fail: a dataset's trouble goes into its summary."""

from pathlib import Path

from benchmarks.dag.children import Child, JobFailed
from benchmarks.data import manifest
from benchmarks.planning.preparations import Preparation
from benchmarks.records import storage
from benchmarks.records.runs import Settings


def fetch(preparation: Preparation, log: Path) -> None:
    child = Child(f"fetch {preparation.name}", log, capture=False)
    fetched = _attempt(child, "fetch", preparation.name, preparation.entry)
    storage.write_json(preparation.fetched_file, fetched)


def prepare(
    preparation: Preparation,
    log: Path,
    *,
    threads: int,
    device: str | None = None,
    environment: dict[str, str] | None = None,
) -> None:
    found = storage.read_json(preparation.fetched_file)
    if "unavailable" not in found:
        child = Child(
            f"prepare {preparation.name}", log, threads, capture=False, environment=environment or {}
        )
        entry = preparation.entry | ({"device": device} if device else {})
        found = _attempt(child, "prepare", preparation.name, entry, found, preparation.folder)
    manifest.write_sealed(preparation.summary_file, preparation.described(found))


def _attempt(child: Child, step: str, *arguments: object) -> Settings:
    try:
        return child.call(f"benchmarks.jobs.prepare:{step}", *arguments)
    except JobFailed as error:
        return {"unavailable": f"Could not {child.label}. {error} See {child.log}.", "faulty": True}
