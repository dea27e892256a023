"""Fetching and preparing a dataset. What goes wrong is put in its summary, so that the others go on."""

import logging
from pathlib import Path

from benchmarks.data import manifest
from benchmarks.errors import Unavailable, UserError
from benchmarks.jobs.observer import Observer
from benchmarks.records import storage, usage
from benchmarks.records.runs import Settings

logger = logging.getLogger(__name__)

_DOWNLOADS = Path("data/downloads")


def fetch(name: str, entry: Settings) -> Settings:
    from benchmarks.data.fetch import fetch

    try:
        return fetch(name, entry, _DOWNLOADS)
    except UserError as error:
        return _refusal(error)


def prepare(name: str, entry: Settings, fetched: Settings, folder: Path) -> Settings:
    """Returns the summary."""
    if summary := fetched.get("incomplete") and _of_last_try(folder, fetched):
        return summary
    # The data's own files are known beforehand, and name the folder.
    observer = Observer(lambda file: file.startswith("benchmarks/data/"))
    try:
        with observer:
            from benchmarks.data.prepare import prepare

            summary = prepare(name, entry, fetched, folder)
    except UserError as error:
        return _refusal(error)
    summary["used"] = observer.usage(with_foundations=False)
    manifest.write_sealed(folder / "last-try.json", {"fetched": fetched, "summary": summary})
    storage.write_json(folder / "fetched.json", fetched)
    return summary


def _of_last_try(folder: Path, fetched: Settings) -> Settings | None:
    """An incomplete dataset is sought in every run, but prepared again only if more of it has come."""
    try:
        manifest.verified(folder)
        last_try = manifest.read_sealed(folder / "last-try.json")
    except (OSError, ValueError):
        return None
    is_same = last_try["fetched"] == fetched and not usage.changes(last_try["summary"]["used"], Path.cwd())
    return last_try["summary"] if is_same else None


def _refusal(error: UserError) -> Settings:
    """Why a dataset is not run. Its absence is no fault, but a bad file is."""
    logger.info("%s", error)
    return {"unavailable": str(error), "faulty": not isinstance(error, Unavailable)}
