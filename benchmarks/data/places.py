"""Where a dataset's files may be, and how a user puts them there."""

import os
from pathlib import Path

from benchmarks.data.catalogue import Entry

DEFAULT_MIRROR = Path(__file__).resolve().parents[2].parent / "shared" / "data"
DOWNLOADS_ARE_OFF = "downloads are off (ADIOS_OFFLINE=1)"


def is_offline() -> bool:
    return os.environ.get("ADIOS_OFFLINE") == "1"


def mirrors() -> list[Path]:
    named = os.environ.get("ADIOS_DATA_MIRROR")
    if named is None:
        return [DEFAULT_MIRROR] if DEFAULT_MIRROR.is_dir() else []
    return [Path(folder).expanduser().absolute() for folder in named.split(os.pathsep) if folder]


def copies(name: str, file: str, cache: Path) -> list[Path]:
    """The files of this name that are on disk: the cache's, and then the mirrors'."""
    paths = [folder / name / file for folder in [cache.absolute(), *mirrors()]]
    if file.endswith(".pth"):  # Weights, which torch may have downloaded for another program.
        home = os.getenv("TORCH_HOME") or Path(os.getenv("XDG_CACHE_HOME", "~/.cache"), "torch")
        paths.append(Path(home, "hub", "checkpoints", file).expanduser())
    return [path for path in paths if path.is_file()]


def how_to_supply(name: str, sources: list[Entry], cache: Path | None = None) -> str:
    choices = []
    for source in sources:
        files = source["files"]
        first_url = next((spec["urls"][0] for spec in files.values() if spec.get("urls")), None)
        first, *others = files
        origin = source.get("origin")
        if not origin and first_url:
            origin = f"{first_url} and so on" if others else first_url
        names = " and ".join(files) if len(others) < 3 else f"{first} and {len(others)} more"
        choices.append(f"{names} (from {origin})" if origin else names)
    if cache:
        return f"To supply it, put {', or '.join(choices)} in {cache / name}."
    return (
        f"To supply it, put {', or '.join(choices)} in the folder {name}/ of the download cache, "
        "or of a folder named by ADIOS_DATA_MIRROR."
    )
