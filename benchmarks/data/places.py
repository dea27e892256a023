"""The ways to a dataset's files, best first: `fetch` takes them, and `adios-bench plan` describes them.

An entry lists `sources`, each a set of files that is enough by itself. Nothing here touches the network,
changes a file or loads NumPy.
"""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.data import needs
from benchmarks.data.catalogue import Entry, own_files

DEFAULT_MIRROR = Path(__file__).resolve().parents[2].parent / "shared" / "data"
DOWNLOADS_ARE_OFF = "downloads are off (ADIOS_OFFLINE=1)"


@dataclass(frozen=True)
class Way:
    """One source, and what of it is on disk."""

    source: Entry
    found: dict[str, Path]
    lacking: str  # What must be installed to read it.

    @property
    def wanted(self) -> dict[str, Entry]:
        return {file: spec for file, spec in self.source["files"].items() if file not in self.found}

    @property
    def is_labels_only(self) -> bool:
        return self.source.get("incomplete", False)

    @property
    def is_public(self) -> bool:
        return all(spec.get("urls") for spec in self.wanted.values())

    @property
    def is_reachable(self) -> bool:
        return not self.wanted or (self.is_public and not is_offline())

    @property
    def is_open(self) -> bool:
        return self.is_reachable and not self.lacking


def ways(
    name: str, entry: Entry, cache: Path, is_sound: Callable[[Path, Entry], bool] = lambda *_: True
) -> list[Way]:
    """A source on disk comes before one to download, and labels alone come last.

    `is_sound` is given a copy of a file and its part of the entry. Without it, a file's name is trusted.
    """
    sources = entry["sources"] if "sources" in entry and not own_files(entry) else [{"files": {}}]
    folders = dict.fromkeys([name, entry.get("files_of", name)])
    every = []
    for source in sources:
        found = {}
        for file, spec in source["files"].items():
            copies = (path for folder in folders for path in _copies(folder, file, cache))
            if path := next((path for path in copies if is_sound(path, spec)), None):
                found[file] = path
        every.append(Way(source, found, needs.lacking(entry, source)))
    return sorted(every, key=lambda way: (way.is_labels_only, bool(way.wanted)))


def why_not(name: str, ways: list[Way], failures: list[str], *, folder: Path | None = None) -> str:
    """Why no way gives the whole dataset, and what would. Without `folder`, it names no local path."""
    whole = [way for way in ways if not way.is_labels_only]
    problems = [*failures, *(f"it {way.lacking}" for way in whole if way.lacking)]
    if any(way.is_public and not way.is_reachable for way in whole):
        problems.append(DOWNLOADS_ARE_OFF)
    reason = "; ".join(dict.fromkeys(problems)) or "its files are not here"
    if not failures and any(way.is_reachable for way in whole):
        return f"{reason}."
    choices = ", or ".join(_files_and_origin(way.source) for way in whole)
    cached = folder or f"data/downloads/{name}"
    return f"{reason}. To supply it, put {choices} in {cached}, or in {name}/ under ADIOS_DATA_MIRROR."


def is_offline() -> bool:
    return os.environ.get("ADIOS_OFFLINE") == "1"


def _copies(name: str, file: str, cache: Path) -> Iterator[Path]:
    mirrors = os.environ.get("ADIOS_DATA_MIRROR", str(DEFAULT_MIRROR)).split(os.pathsep)
    paths = [Path(folder, name, file) for folder in [str(cache), *filter(None, mirrors)]]
    if file.endswith(".pth"):  # Weights, which torch may have downloaded for another program.
        home = os.getenv("TORCH_HOME") or Path(os.getenv("XDG_CACHE_HOME", "~/.cache"), "torch")
        paths.append(Path(home, "hub", "checkpoints", file))
    return filter(Path.is_file, (path.expanduser().absolute() for path in paths))


def _files_and_origin(source: Entry) -> str:
    first, *others = files = source["files"]
    names = " and ".join(files) if len(others) < 3 else f"{first} and {len(others)} more"
    if "origin" in source:
        return f"{names} (from {source['origin']})"
    if urls := [url for spec in files.values() for url in spec.get("urls", [])]:
        return f"{names} (from {urls[0]}{' and so on' if others else ''})"
    return names
