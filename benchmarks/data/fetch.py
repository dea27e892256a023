"""Getting a dataset's files by the first way that gives them all, and holding each to its hash."""

import errno
import logging
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.data import keys, needs, places
from benchmarks.data.catalogue import Entry, own_files
from benchmarks.data.download import BUSY, DownloadError, TryLater, download
from benchmarks.errors import Unavailable, UserError
from benchmarks.records import storage

logger = logging.getLogger(__name__)


def fetch(name: str, entry: Entry, cache: Path) -> dict[str, Any]:
    """Locate and verify all that `prepare` reads.

    Raises `Unavailable` if it cannot be had here, and another `UserError` for a fault, such as a bad entry,
    a wrong file, a full disk or a host that is too busy.
    """
    keys.check(name, entry)
    if missing := [path for path in own_files(entry) if not path.is_file()]:
        raise UserError(f"{name} needs {missing[0]}, which is not a file.")
    fetched = _Search(name, entry, cache.absolute()).fetched()
    keys.check(name, entry, fetched["settings"])
    if encoder := needs.network_of(entry):
        fetched["settings"]["weights"] = weights_of(encoder, cache)
    return fetched


def weights_of(encoder: str, cache: Path, *, revision: str | None = None) -> str:
    """GoogLeNet's file, or a model's folder: the user's own, or one in Hugging Face's cache."""
    if encoder == "googlenet":
        found = _Search(needs.GOOGLENET_FOLDER, {"sources": [needs.GOOGLENET]}, cache.absolute()).fetched()
        return found["files"][needs.GOOGLENET_WEIGHTS]
    if Path(encoder).is_dir():
        return str(Path(encoder).absolute())
    if Path(encoder).is_absolute():
        raise UserError(f"There is no folder {encoder}, which is named as the encoder.")
    from huggingface_hub import snapshot_download

    offline = places.is_offline()
    try:
        files = needs.MODEL_FILES
        return str(
            snapshot_download(encoder, revision=revision, allow_patterns=files, local_files_only=offline)
        )
    # The hub's errors are of these two kinds, and a name that cannot be a model's is of the second.
    except (OSError, ValueError) as error:
        reason = places.DOWNLOADS_ARE_OFF if offline else str(error).partition("\n")[0]
        answer = getattr(error, "response", getattr(error.__cause__, "response", None))
        is_full = any(os.strerror(number) in str(error) for number in (errno.ENOSPC, errno.EDQUOT))
        failure = UserError if is_full or getattr(answer, "status_code", None) in BUSY else Unavailable
        hint = "" if "/" in encoder else f" Those that need none are {' and '.join(needs.FITTED_ENCODERS)}."
        reason = reason.rstrip(".")
        raise failure(f"The weights of the encoder {encoder} cannot be had: {reason}.{hint}") from error


@dataclass
class _Search:
    """One search for one dataset, remembering what it found and what went wrong."""

    name: str
    entry: Entry
    cache: Path
    hashes: dict[Path, str] = field(default_factory=dict)
    corrupt: dict[Path, str] = field(default_factory=dict)
    failures: list[DownloadError] = field(default_factory=list)

    def fetched(self) -> dict[str, Any]:
        ways = places.ways(self.name, self.entry, self.cache, self._is_sound)
        for way in ways:
            if not way.is_labels_only and self._complete(way):
                return self._described(way)
        self._raise_any_fault()
        failures = list(map(str, self.failures))
        for way in ways:
            if way.is_labels_only and self._complete(way):
                reason = places.why_not(self.name, ways, failures)  # This goes into the results.
                return self._described(way) | {"incomplete": f"Only the labels could be had: {reason}"}
        self._raise_any_fault()
        reason = places.why_not(self.name, ways, failures, folder=self.cache / self.name)
        raise Unavailable(f"{self.name} is not available: {reason}")

    def _raise_any_fault(self) -> None:
        if self.corrupt:
            raise UserError(" ".join(self.corrupt.values()))
        if any(isinstance(failure, TryLater) for failure in self.failures):
            reasons = "; ".join(map(str, self.failures))
            raise UserError(f"Could not download {self.name}: {reasons}. Run again later.")

    def _is_sound(self, path: Path, spec: Entry) -> bool:
        expected = self._expected(path.name, spec)
        actual = self.hashes[path] = storage.sha256(path)
        if expected in (None, actual):
            return True
        mend = f"That hash was recorded on first use; to accept this file, delete {self._record(path.name)}."
        if "sha256" in spec:
            mend = "Replace or delete it."
        self.corrupt[path] = f"Wrong checksum: {path} has SHA-256 {actual}, not {expected}. {mend}"
        logger.warning("%s", self.corrupt[path])
        return False

    def _complete(self, way: places.Way) -> bool:
        if not way.is_open:
            return False
        if way.wanted and "cost" in self.entry and not way.is_labels_only:
            logger.warning("Downloading %s. %s", self.name, self.entry["cost"])
        return all(self._download(way, file, spec) for file, spec in way.wanted.items())

    def _download(self, way: places.Way, file: str, spec: Entry) -> bool:
        target, sha256 = self.cache / self.name / file, self._expected(file, spec)
        spare_mb = (self.entry.get("expected", {}) | way.source.get("expected", {})).get("disk_mb", 0)
        for url in spec["urls"]:
            try:
                self.hashes[target] = download(url, target, sha256=sha256, spare_mb=spare_mb)
                self.corrupt.pop(target, None)
                way.found[file] = target
                return True
            except DownloadError as error:
                logger.warning("%s", error)
                self.failures.append(error)
        return False

    def _record(self, file: str) -> Path:
        return self.cache / self.name / f"{file}.sha256"

    def _expected(self, file: str, spec: Entry) -> str | None:
        if "sha256" not in spec and self._record(file).is_file():
            return self._record(file).read_text(encoding="utf-8").strip()
        return spec.get("sha256")

    def _described(self, way: places.Way) -> dict[str, Any]:
        files = way.source["files"]
        sha256 = {file: self.hashes[way.found[file]] for file in files}
        unpinned = [file for file, spec in files.items() if "sha256" not in spec]
        return {
            "files": {file: str(way.found[file]) for file in files},
            "sha256": sha256,
            "first_use": {str(self._record(file)): sha256[file] for file in unpinned},
            "settings": dict(way.source.get("settings", {})),
        }
