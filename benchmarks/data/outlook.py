"""What fetching and preparing a dataset would come to, for `adios-bench plan`.

It touches no network, changes nothing and loads no NumPy. So it trusts a file by its name, and a host
to answer; `fetch` checks both.
"""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.data import needs, places
from benchmarks.data.catalogue import Entry, own_files

# A user's file, of which only the size is known.
SECONDS_TO_START, MB_TO_START = 2.0, 200.0
MB_READ_A_SECOND, MEMORY_PER_MB = 8.0, 4.0


@dataclass(frozen=True)
class Shape:
    """None stands for what only reading the files can tell."""

    rows: int | None
    features: int | None
    labels: int | None
    values_a_row: float | None  # features that are not zero
    labels_a_row: float | None
    unlabelled_rows: int = 0


@dataclass(frozen=True)
class Outlook:
    available: bool  # true also where `labels_only`
    labels_only: bool
    source: str  # "cache", "mirror", a host's name, "your files" or "built in"; empty if not available
    reason: str  # why it is not available, or not whole, and the step that supplies it; else empty
    # Where it is not available, these say what it would cost once supplied.
    download_mb: float
    disk_mb: float  # at the peak of preparing, without the download
    prepare_seconds: float  # on one core
    prepare_mb: float  # peak memory
    shape: Shape


def outlook(name: str, entry: Entry, cache: Path) -> Outlook:
    """`cache` is the download cache, as for `fetch`."""
    if own := own_files(entry):
        return _of_own_files(name, entry, own, Path(cache))
    if "sources" not in entry:
        return _outlook(entry, source="built in")

    whole = [source for source in entry["sources"] if not source.get("incomplete")]
    partial = [source for source in entry["sources"] if source.get("incomplete")]
    ways = [_Way(name, entry, source, Path(cache)) for source in whole]
    if way := _first_open(ways):
        reason = _why_no_encoder(name, entry, Path(cache))
        return _outlook(entry, source="" if reason else way.origin(), reason=reason, way=way)

    problems = "; ".join(dict.fromkeys(problem for way in ways for problem in way.problems()))
    reason = f"{problems or 'its files are not here'}."
    if not any(way.is_reachable() for way in ways):
        reason += f" {places.how_to_supply(name, whole, Path(cache))}"
    reason = reason[0].upper() + reason[1:]
    if way := _first_open([_Way(name, entry, source, Path(cache)) for source in partial]):
        return _outlook(entry, source=way.origin(), reason=reason, way=way)
    return _outlook(entry, source="", reason=reason, way=min(ways, key=_Way.is_absent, default=None))


class _Way:
    """One source of a dataset, and what of it is on disk."""

    def __init__(self, name: str, entry: Entry, source: Entry, cache: Path) -> None:
        self.source, self.folder = source, cache.absolute() / name
        self.lacking = needs.lacking(entry, source)
        copies = {file: places.copies(name, file, cache) for file in source["files"]}
        self.found = [paths[0] for paths in copies.values() if paths]
        self.wanted = [source["files"][file].get("urls", []) for file, paths in copies.items() if not paths]

    def is_absent(self) -> bool:
        return bool(self.wanted)

    def is_reachable(self) -> bool:
        return all(self.wanted) and not (self.wanted and places.is_offline())

    def problems(self) -> list[str]:
        offline = [places.DOWNLOADS_ARE_OFF] if all(self.wanted) and not self.is_reachable() else []
        return ([f"it {self.lacking}"] if self.lacking else []) + offline

    def origin(self) -> str:
        if self.wanted:
            return urlsplit(self.wanted[0][0]).hostname or ""
        return "cache" if all(path.parent == self.folder for path in self.found) else "mirror"


def _first_open(ways: list[_Way]) -> _Way | None:
    return min(
        (way for way in ways if way.is_reachable() and not way.lacking), key=_Way.is_absent, default=None
    )


def expected_shape(entry: Entry) -> Shape:
    """Of the whole dataset, whatever is on disk."""
    return _outlook(entry, source="").shape


def _why_no_encoder(name: str, entry: Entry, cache: Path) -> str:
    encoder = needs.encoder_of(entry)
    if encoder is None or not places.is_offline() or Path(encoder).is_dir():
        return ""
    if encoder == "googlenet":
        is_here = bool(places.copies(name, needs.GOOGLENET_WEIGHTS, cache))
        step = places.how_to_supply(name, [needs.GOOGLENET], cache)
    else:
        from huggingface_hub import try_to_load_from_cache

        is_here = not Path(encoder).is_absolute() and bool(try_to_load_from_cache(encoder, "config.json"))
        step = f"To supply them: hf download {encoder}"
    return "" if is_here else f"The weights of {encoder} are not here, and {places.DOWNLOADS_ARE_OFF}. {step}"


def _of_own_files(name: str, entry: Entry, files: list[Path], cache: Path) -> Outlook:
    if missing := [path for path in files if not path.is_file()]:
        reason = f"{missing[0]} is missing."
    else:
        reason = (
            f"It {lacking}." if (lacking := needs.lacking(entry)) else _why_no_encoder(name, entry, cache)
        )
    size = sum(path.stat().st_size for path in files if path not in missing) / 1e6
    by_size = {
        "disk_mb": size,
        "prepare_seconds": SECONDS_TO_START + size / MB_READ_A_SECOND,
        "prepare_mb": MB_TO_START + MEMORY_PER_MB * size,
    }
    entry = entry | {"expected": by_size | entry.get("expected", {})}
    return _outlook(entry, source="" if reason else "your files", reason=reason)


def _outlook(entry: Entry, *, source: str, reason: str = "", way: _Way | None = None) -> Outlook:
    from_source = way.source if way else {}
    known = entry.get("shape", {}) | entry.get("expected", {}) | from_source.get("expected", {})
    labels_only = bool(from_source.get("incomplete"))
    features = None if labels_only else entry.get("dimensions", known.get("features"))
    absent = len(way.wanted) / len(way.source["files"]) if way else 0
    return Outlook(
        available=bool(source),
        labels_only=labels_only,
        source=source,
        reason=reason,
        download_mb=absent * known.get("download_mb", 0),
        disk_mb=known.get("disk_mb", 0),
        prepare_seconds=known.get("prepare_seconds", SECONDS_TO_START),
        prepare_mb=known.get("prepare_mb", MB_TO_START),
        shape=Shape(
            rows=entry.get("rows", known.get("rows")),
            features=features,
            labels=known.get("labels"),
            values_a_row=features and known.get("values_a_row", features),
            labels_a_row=known.get("labels_a_row"),
            unlabelled_rows=known.get("unlabelled_rows", 0),
        ),
    )
