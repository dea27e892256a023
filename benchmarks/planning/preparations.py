"""Where each fold of a dataset is prepared, and whether what lies there can be used."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks.data import catalogue, manifest
from benchmarks.errors import UserError
from benchmarks.planning import fingerprints
from benchmarks.records.runs import Settings

PREPARED = Path("data/prepared")
DOWNLOADS = Path("data/downloads")
ONE_SPLIT = {"folds": 1, "standard": False}

_SINGLE = [0, 5]  # The one split is fold 0 of five.
_DESCRIPTIVE = ("credit", "cost", "expected", "family", "sources", "standard_split")


@dataclass(frozen=True)
class Preparation:
    """One fold of a dataset. Its paths are relative to the working folder."""

    name: str
    entry: Settings  # Its entry in the catalogue, with the fold.
    workdir: Path

    @cached_property
    def given(self) -> str:
        """Changes with what the user gave: the entry's settings and their own files."""
        settings = {key: value for key, value in self.entry.items() if key not in _DESCRIPTIVE}
        return fingerprints.digest([settings, list(map(_signature, catalogue.own_files(self.entry)))])

    @cached_property
    def folder(self) -> Path:
        """New for any change to the entry, the files or the code, so that no job sees its data change."""
        code = fingerprints.code(
            "benchmarks.data.prepare", catalogue.recipe_module(self.entry), harness="data/"
        )
        return PREPARED / self.name / fingerprints.digest([self.entry, self.given, code.fingerprint])

    @property
    def summary_file(self) -> Path:
        return self.folder / "summary.json"

    @property
    def fetched_file(self) -> Path:
        """Shared by the folds."""
        return PREPARED / self.name / f"fetched-{fingerprints.digest(self.entry | {'fold': None})}.json"

    def summary(self) -> Settings | None:
        try:
            return manifest.read_sealed(self.workdir / self.summary_file)
        except (OSError, ValueError):
            return None

    def is_ready(self) -> bool:
        """Whether it is whole and undamaged. This reads every array."""
        summary = self.summary()
        if summary is None or "unavailable" in summary or summary["incomplete"]:
            return False
        try:
            return bool(manifest.verified(self.workdir / self.folder))
        except UserError:
            return False

    def described(self, summary: Settings) -> Settings:
        """`summary` with what is known of the dataset whether or not it could be had."""
        entry = catalogue.with_defaults(self.entry)
        known = {"name": self.name, "task": entry["task"], "role": entry["role"]}
        return known | {"folder": self.folder.as_posix(), "given": self.given} | summary


def of_dataset(name: str, entry: Settings, splitting: Settings, workdir: Path) -> list[Preparation]:
    """One for each fold."""
    if splitting["standard"]:
        entry = entry | entry.get("standard_split", {})
    folds = [[fold, splitting["folds"]] for fold in range(splitting["folds"])]
    return [
        Preparation(name, entry if fold in (_SINGLE, [0, 1]) else entry | {"fold": fold}, workdir)
        for fold in folds
    ]


def has_its_own_split(entry: Settings) -> bool:
    return entry.get("task") == "binary" or not {"test", "test_rows"}.isdisjoint(entry)


def _signature(path: Path) -> list[int] | None:
    # A touched file is only prepared again: results hang on the prepared content, not on this.
    if not path.exists():
        return None
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
