"""Where each fold of a dataset is prepared, and whether what lies there can be used."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from benchmarks.data import catalogue, manifest, needs
from benchmarks.errors import UserError
from benchmarks.planning import memory
from benchmarks.records import usage
from benchmarks.records.runs import Settings
from benchmarks.records.storage import digest

PREPARED = Path("data/prepared")
DOWNLOADS = Path("data/downloads")
ONE_SPLIT = {"folds": 1, "standard": False}

_SINGLE = [0, 5]  # The one split is fold 0 of five.
_BINARY_IN_FOLDS = ("dorothea", "one_label", "url_reputation_sample")  # Recipes.
_DESCRIPTIVE = ("credit", "cost", "expected", "family", "sources", "standard_split")


@dataclass(frozen=True)
class Preparation:
    """One fold of a dataset. Its paths are relative to the working folder."""

    name: str
    entry: Settings  # Its entry in the catalogue, with the fold.
    workdir: Path

    @cached_property
    def given(self) -> str:
        """Changes with what the user gave: the entry's settings, and what their own files hold."""
        settings = {key: value for key, value in self._portable.items() if key not in _DESCRIPTIVE}
        files = [usage.file_hash(path) for path in catalogue.own_files(self.entry) if path.is_file()]
        if "images" in self.entry:
            reading = {key: value for key, value in self.entry.items() if key != "fold"}
            pictures = _pictures(json.dumps(reading), tuple(files))
            files += [usage.file_hash(path) if path.is_file() else "absent" for path in pictures]
        if (encoder := Path(self.entry.get("encoder", ""))).is_absolute():
            files += map(usage.file_hash, needs.model_files(encoder))
        return digest([settings, files])

    @cached_property
    def folder(self) -> Path:
        return PREPARED / self.name / digest([self._portable, self.given])

    @property
    def missing_files(self) -> list[Path]:
        return [path for path in catalogue.own_files(self.entry) if not path.is_file()]

    @property
    def summary_file(self) -> Path:
        return self.folder / "summary.json"

    @property
    def fetched_file(self) -> Path:
        """Shared by the folds."""
        return PREPARED / self.name / f"fetched-{digest(self._portable | {'fold': None})}.json"

    def summary(self) -> Settings | None:
        """None if it is missing or damaged, or if the code that prepared it has changed."""
        try:
            summary = manifest.read_sealed(self.workdir / self.summary_file)
        except (OSError, ValueError):
            return None
        used = summary.pop("used", None)
        return None if used and usage.changes(used, self.workdir) else summary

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
        known |= {"folder": self.folder.as_posix(), "made_from": self.given}
        return known | ({"is_absent": True} if self.missing_files else {}) | summary

    @property
    def _portable(self) -> Settings:
        return memory.portable(self.entry, self.workdir)


@cache
def _pictures(entry: str, hashes_of_its_files: tuple[str, ...]) -> list[Path]:
    from benchmarks.data.recipes.files import picture_files  # Here, since it loads pandas.

    try:
        return picture_files(json.loads(entry))
    except UserError:
        return []  # Preparing the dataset says what is wrong with it.


def of_dataset(name: str, entry: Settings, splitting: Settings, workdir: Path) -> list[Preparation]:
    """One for each fold."""
    if splitting["standard"]:
        entry = entry | entry.get("standard_split", {})
    if splitting.get("stratified"):
        entry = entry | {"stratified": True}
    folds = [[fold, splitting["folds"]] for fold in range(splitting["folds"])]
    return [
        Preparation(name, entry if fold in (_SINGLE, [0, 1]) else entry | {"fold": fold}, workdir)
        for fold in folds
    ]


def has_its_own_split(entry: Settings) -> bool:
    if entry.get("task") == "binary":
        return entry.get("recipe") not in _BINARY_IN_FOLDS
    return not {"test", "test_rows"}.isdisjoint(entry)
