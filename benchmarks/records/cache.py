"""Keeping a results folder's predictions within their cap."""

from collections.abc import Collection
from pathlib import Path


def trim(folder: Path, cap_mb: float, *, in_use: Collection[Path], favoured: Collection[Path]) -> None:
    """Delete the oldest, and the `favoured` last. Those `in_use` stay, even above the cap."""
    files = {path: path.stat() for path in folder.glob("scores/*/*/fit-*.npz")}
    excess = sum(status.st_size for status in files.values()) - 1e6 * cap_mb
    for path in sorted(files, key=lambda path: (path in favoured, files[path].st_mtime)):
        if excess > 0 and path not in in_use:
            path.unlink()
            excess -= files[path].st_size
