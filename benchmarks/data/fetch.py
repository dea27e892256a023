"""Finding a dataset's files: in the cache, then the mirrors, then on the network.

A catalogue entry lists `sources`, each a set of files that is enough by itself. A source that is
already on disk wins over one to download, and an `incomplete` one is the last resort.
"""

import errno
import logging
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.data import keys, needs, places
from benchmarks.data.catalogue import Entry, own_files
from benchmarks.data.download import BUSY, DownloadError, TryLater, download, sha256_of
from benchmarks.errors import Unavailable, UserError

logger = logging.getLogger(__name__)

MODEL_FILES = ["config.json", "preprocessor_config.json", "model*.safetensors*"]


def fetch(name: str, entry: Entry, cache: Path) -> dict[str, Any]:
    """Locate and verify all that `prepare` reads.

    Raises `Unavailable` if it cannot be had here, and another `UserError` for a fault, such as a bad entry,
    a wrong file or a host that is too busy.
    """
    keys.check(name, entry)
    fetched = _files(name, entry, Path(cache))
    from_source = fetched.get("settings", {})
    keys.check(name, entry, from_source)
    if encoder := needs.encoder_of(entry):
        weights = _googlenet(name, Path(cache)) if encoder == "googlenet" else _hugging_face(encoder)
        fetched["settings"] = from_source | {"weights": weights}
    return fetched


def _files(name: str, entry: Entry, cache: Path) -> dict[str, Any]:
    if missing := [path for path in own_files(entry) if not path.is_file()]:
        raise UserError(f"{name} needs {missing[0]}, which is not a file.")
    if own_files(entry) or "sources" not in entry:
        if lacking := needs.lacking(entry):
            raise Unavailable(f"{name} {lacking}.")
        return {"files": {}}

    search = _Search(name, entry, cache)
    whole = [source for source in entry["sources"] if not source.get("incomplete")]
    if fetched := search.first_of(whole):
        return fetched
    if search.corrupt:
        raise UserError(" ".join(search.corrupt.values()))
    problems = "; ".join(search.problems) or "its files are not here"
    reason = f"{problems}. {places.how_to_supply(name, whole)}"
    partial = [source for source in entry["sources"] if source.get("incomplete")]
    if not search.may_pass and (fetched := search.first_of(partial)):
        # This goes into the results, so it names no local path.
        return fetched | {"incomplete": f"Only the labels could be had: {reason}"}
    if search.may_pass:
        raise UserError(f"Could not download {name}: {'; '.join(search.problems)}. Run again later.")
    raise Unavailable(f"{name} is not available: {reason} Its folder in the cache is {cache / name}.")


def _googlenet(name: str, cache: Path) -> str:
    return _files(name, {"sources": [needs.GOOGLENET]}, cache)["files"][needs.GOOGLENET_WEIGHTS]


def _hugging_face(encoder: str) -> str:
    """The model's folder: the user's own, or one in Hugging Face's cache."""
    if Path(encoder).is_dir():
        return str(Path(encoder).absolute())
    from huggingface_hub import snapshot_download

    offline = places.is_offline()
    try:
        return str(snapshot_download(encoder, allow_patterns=MODEL_FILES, local_files_only=offline))
    # The hub's errors are of these two kinds, and a name that cannot be a model's is of the second.
    except (OSError, ValueError) as error:
        reason = places.DOWNLOADS_ARE_OFF if offline else str(error).partition("\n")[0]
        answer = getattr(error, "response", getattr(error.__cause__, "response", None))
        is_full = any(os.strerror(number) in str(error) for number in (errno.ENOSPC, errno.EDQUOT))
        failure = UserError if is_full or getattr(answer, "status_code", None) in BUSY else Unavailable
        raise failure(f"The weights of the encoder {encoder} cannot be had: {reason}") from error


@dataclass
class _Search:
    """One search for one dataset, remembering what it found and what went wrong."""

    name: str
    entry: Entry
    cache: Path
    found: dict[str, tuple[Path, str]] = field(default_factory=dict)
    corrupt: dict[Path, str] = field(default_factory=dict)
    problems: dict[str, None] = field(default_factory=dict)  # an ordered set
    may_pass: bool = False  # A host was busy, so the files are not known to be absent.

    @property
    def folder(self) -> Path:
        return self.cache.absolute() / self.name

    def first_of(self, sources: list[Entry]) -> dict[str, Any] | None:
        for source in sources:
            for file, spec in source["files"].items():
                self._look_on_disk(file, spec)
        on_disk_first = sorted(sources, key=lambda source: not source["files"].keys() <= self.found.keys())
        return next((self._describe(source) for source in on_disk_first if self._complete(source)), None)

    def _look_on_disk(self, file: str, spec: Entry) -> None:
        if file in self.found:
            return
        expected = self._expected(file, spec)
        for path in places.copies(self.name, file, self.cache):
            actual = sha256_of(path)
            if expected in (None, actual):
                self.found[file] = path, actual
                return
            mend = "Replace or delete it."
            if "sha256" not in spec:
                mend = (
                    f"That hash was recorded on first use; to accept this file, delete {self._record(file)}."
                )
            self.corrupt[path] = f"Wrong checksum: {path} has SHA-256 {actual}, not {expected}. {mend}"
            logger.warning("%s", self.corrupt[path])

    def _complete(self, source: Entry) -> bool:
        """Download what the source still lacks, if that would make it usable."""
        wanted = {file: spec for file, spec in source["files"].items() if file not in self.found}
        if not all(spec.get("urls") for spec in wanted.values()):
            return False
        if lacking := needs.lacking(self.entry, source):
            self.problems[f"it {lacking}"] = None
        if wanted and places.is_offline():
            self.problems[places.DOWNLOADS_ARE_OFF] = None
            return False
        if lacking:
            return False
        if wanted and "cost" in self.entry and not source.get("incomplete"):
            logger.warning("Downloading %s. %s", self.name, self.entry["cost"])
        spare_mb = (self.entry.get("expected", {}) | source.get("expected", {})).get("disk_mb", 0)
        return all(self._download(file, spec, spare_mb) for file, spec in wanted.items())

    def _download(self, file: str, spec: Entry, spare_mb: float) -> bool:
        target, sha256 = self.folder / file, self._expected(file, spec)
        for url in spec["urls"]:
            try:
                self.found[file] = target, download(url, target, sha256=sha256, spare_mb=spare_mb)
                self.corrupt.pop(target, None)
                return True
            except DownloadError as error:
                logger.warning("%s", error)
                self.problems[str(error)] = None
                self.may_pass |= isinstance(error, TryLater)
        return False

    def _record(self, file: str) -> Path:
        return self.folder / f"{file}.sha256"

    def _expected(self, file: str, spec: Entry) -> str | None:
        if "sha256" not in spec and self._record(file).is_file():
            return self._record(file).read_text(encoding="utf-8").strip()
        return spec.get("sha256")

    def _describe(self, source: Entry) -> dict[str, Any]:
        found = {file: self.found[file] for file in source["files"]}
        unpinned = [file for file, spec in source["files"].items() if "sha256" not in spec]
        return {
            "files": {file: str(path) for file, (path, _) in found.items()},
            "sha256": {file: sha256 for file, (_, sha256) in found.items()},
            "first_use": {str(self._record(file)): found[file][1] for file in unpinned},
            "settings": source.get("settings", {}),
        }
