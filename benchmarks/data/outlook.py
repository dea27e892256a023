"""What fetching and preparing a dataset would come to, for `adios-bench plan`.

It touches no network, changes nothing and loads no NumPy. So it trusts a file by its name, and a host
to answer; `fetch` checks both.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from benchmarks.data import needs, places
from benchmarks.data.catalogue import Entry, own_files

# A user's file, of which only the size is known.
SECONDS_TO_START, MB_TO_START = 2.0, 200.0
# Seconds, and MB of memory. A table that lists pictures has about 25 bytes for each.
COSTS_A_MB = {"numbers": (1 / 8, 4), "text": (3, 40), "text by a network": (80, 10), "pictures": (8000, 1000)}
MB_FOR_A_NETWORK = 1500.0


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
    counts: dict[str, Any]


def outlook(name: str, entry: Entry, cache: Path) -> Outlook:
    """`cache` is the download cache, as for `fetch`."""
    ways = places.ways(name, entry, cache)
    way = next((way for way in ways if way.is_open), ways[0])
    missing = [path for path in own_files(entry) if not path.is_file()]
    if missing:
        reason = f"{missing[0]} is missing."
    elif way.is_open and not way.is_labels_only:
        reason = _why_no_encoder(name, entry, cache)
    else:
        reason = _why_not(name, ways, cache)
    labels_only = way.is_open and way.is_labels_only
    available = labels_only or not reason

    own_mb = sum(path.stat().st_size for path in own_files(entry) if path not in missing) / 1e6
    known = entry.get("expected", {}) | way.source.get("expected", {})
    seconds_a_mb, memory_a_mb = COSTS_A_MB[_content(entry)]
    least_mb = MB_FOR_A_NETWORK if needs.network_of(entry) else 0
    share_absent = len(way.wanted) / max(len(way.source["files"]), 1)
    return Outlook(
        available=available,
        labels_only=labels_only,
        source=_origin(way, entry, cache.absolute() / name) if available else "",
        reason=reason,
        download_mb=share_absent * known.get("download_mb", 0),
        disk_mb=known.get("disk_mb", own_mb),
        prepare_seconds=known.get("prepare_seconds", SECONDS_TO_START + own_mb * seconds_a_mb),
        prepare_mb=max(known.get("prepare_mb", MB_TO_START + memory_a_mb * own_mb), least_mb),
        counts=expected_counts(entry | {"expected": known}, has_features=not labels_only),
    )


def expected_counts(entry: Entry, *, has_features: bool = True) -> dict[str, Any]:
    """By their names in a summary. What only reading the files can tell is 0 or None."""
    known = entry.get("shape", {}) | entry.get("expected", {})
    rows = entry.get("rows", known.get("rows", 0))
    features = entry.get("dimensions", known.get("features")) if has_features else None
    return {
        "rows": rows,
        "labelled_rows": rows - known.get("unlabelled_rows", 0),
        "features": features,
        "values_a_row": features and known.get("values_a_row", features),
        "labels": known.get("labels", 0),
        "cardinality": known.get("labels_a_row"),
    }


def _content(entry: Entry) -> str:
    if "images" in entry:
        return "pictures"
    if needs.network_of(entry):
        return "text by a network"
    return "text" if entry.keys() & {"text", "encoder"} else "numbers"


def _origin(way: places.Way, entry: Entry, cached: Path) -> str:
    if not way.source["files"]:
        return "your files" if own_files(entry) else "built in"
    if urls := [url for spec in way.wanted.values() for url in spec["urls"]]:
        return urlsplit(urls[0]).hostname or ""
    return "cache" if all(path.parent == cached for path in way.found.values()) else "mirror"


def _why_not(name: str, ways: list[places.Way], cache: Path) -> str:
    reason = places.why_not(name, ways, [], folder=cache / name)
    return reason[0].upper() + reason[1:]


def _why_no_encoder(name: str, entry: Entry, cache: Path) -> str:
    encoder = needs.network_of(entry)
    if encoder is None or not places.is_offline() or Path(encoder).is_dir():
        return ""
    if encoder == "googlenet":
        name = needs.GOOGLENET_FOLDER
        ways = places.ways(name, {"sources": [needs.GOOGLENET]}, cache)
        return "" if ways[0].is_open else f"GoogLeNet's weights are not here. {_why_not(name, ways, cache)}"
    from huggingface_hub import try_to_load_from_cache

    if not Path(encoder).is_absolute() and try_to_load_from_cache(encoder, "config.json"):
        return ""
    return f"The weights of {encoder} are not here, and {places.DOWNLOADS_ARE_OFF}: hf download {encoder}"
