"""Where each dataset's fetched and prepared files lie, and whether they are current."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks.data import catalogue
from benchmarks.planning import fingerprints
from benchmarks.planning.request import Request
from benchmarks.records import storage
from benchmarks.records.runs import Settings

DOWNLOADS = Path("data/downloads")
PREPARED = Path("data/prepared")


@dataclass(frozen=True)
class Preparation:
    name: str
    entry: Settings  # Its entry in the catalogue.
    workdir: Path

    @cached_property
    def recipe(self) -> str:
        """Changes with the entry, the code that prepares it, and the user's files."""
        code = fingerprints.code("benchmarks.data.prepare", catalogue.recipe_module(self.entry))
        files = [_signature(path) for path in catalogue.own_files(self.entry)]
        return fingerprints.digest([self.entry, code.files, code.versions, files])

    @property
    def folder(self) -> Path:
        """Relative to the working folder. Each recipe has its own, so a job never sees its data change."""
        return PREPARED / self.name / self.recipe

    @property
    def summary_file(self) -> Path:
        return self.folder / "summary.json"

    def summary(self) -> Settings | None:
        path = self.workdir / self.summary_file
        return storage.read_json(path) if path.exists() else None

    def described(self, summary: Settings) -> Settings:
        """`summary` with what is known of the dataset whether or not it could be had."""
        entry = catalogue.with_defaults(self.entry)
        known = {
            "name": self.name,
            "task": entry["task"],
            "role": entry["role"],
            "folder": self.folder.as_posix(),
        }
        return known | summary

    def begin(self) -> None:
        """Store what the steps read, and have them try again for what could not be had, or only in part."""
        folder, summary = self.workdir / self.folder, self.summary()
        if summary is None or "unavailable" in summary or summary["incomplete"]:
            storage.write_json(folder / "entry.json", {"entry": self.entry, "summary": self.described({})})
            (folder / "fetched.json").unlink(missing_ok=True)
            (folder / "summary.json").unlink(missing_ok=True)


def refusals(request: Request) -> list[str]:
    """Why the datasets that were asked for by name cannot be had, for those that cannot."""
    entries = request.config["datasets"]
    summaries = [
        Preparation(name, entries[name], request.workdir).summary() for name in request.named("datasets")
    ]
    return [summary["unavailable"] for summary in summaries if summary and "unavailable" in summary]


def _signature(path: Path) -> list[int] | None:
    # A touched file is only prepared again: results hang on the prepared content, not on this.
    if not path.exists():
        return None
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
