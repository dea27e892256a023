"""What each drawing in a folder was made from, so that only what has changed is drawn again."""

import hashlib
import importlib.metadata
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from benchmarks.records import formats, locations, storage, written
from benchmarks.records.results import Results

NOTES = ".adios-bench-cache.json"  # Apart from the list of our files, since it holds for one machine only.


class Drawings:
    """A drawing has a name and some files. It stands while they, its results and our code are unchanged."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._earlier: dict[str, dict] = {}
        self._now: dict[str, dict] = {}
        self._digests: dict[int, tuple[Results, str]] = {}
        with suppress(OSError, ValueError, TypeError, AttributeError):
            self._earlier = {name: dict(note) for name, note in storage.read_json(folder / NOTES).items()}

    def is_current(self, name: str, results: Results) -> bool:
        earlier = self._earlier.get(name, {})
        if self._digest(results) != earlier.get("made_from"):
            return False
        return all(written.hash_of(self._folder / file) == held for file, held in earlier["files"].items())

    def copy(self, name: str, out: Path) -> None:
        for file in self._earlier[name]["files"]:
            (out / file).parent.mkdir(exist_ok=True)
            shutil.copy(self._folder / file, out / file)
        self._now[name] = self._earlier[name]

    def note(self, name: str, results: Results, files: dict[str, str]) -> None:
        self._now[name] = {"made_from": self._digest(results), "files": files}

    def save(self) -> None:
        storage.write_json(self._folder / NOTES, self._now)

    def _digest(self, results: Results) -> str:
        """Taken once, before the drawing, so that an edit in the meantime is not missed."""
        if id(results) not in self._digests:
            sources: list[object] = [self._tools, _contents(results)]
            if results.narrowed_from:
                sources.append(self._digest(results.narrowed_from))
            # Holding the results keeps their id from being used again.
            self._digests[id(results)] = results, hashlib.sha256(repr(sources).encode()).hexdigest()
        return self._digests[id(results)][1]

    @cached_property
    def _tools(self) -> list[object]:
        """Our code, the library that draws, and the reference run, which the page shows too."""
        code = [path for path in locations.PACKAGE.rglob("*.*") if path.parent.name != "__pycache__"]
        reference = locations.reference()
        files = [*code, reference / formats.INDEX, *reference.glob("records/*.*")]
        if reference.resolve() != self._folder.resolve():
            files.append(reference / written.LIST)  # It changes with the reference's drawings.
        return [importlib.metadata.version("matplotlib"), _versions(files)]


def _contents(results: Results) -> list[object]:
    """A result's `repr` leaves out its record, for which the record's files stand."""
    folders = {entry.path.parent for entry in results.entries}
    stems = {entry.path.stem for entry in results.entries}
    files = [path for folder in folders for path in folder.glob("*") if path.stem in stems]
    return [results, _versions([*files, *results.folder.glob("records/*.*")])]


def _versions(paths: Iterable[Path]) -> list[tuple[str, int, int]]:
    """Unlike the time of modification, that of the last change cannot be set back."""
    statuses = {str(path): path.stat() for path in paths if path.is_file()}
    return sorted((path, status.st_size, status.st_ctime_ns) for path, status in statuses.items())
