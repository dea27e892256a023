"""A user's pictures, each known by its content."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image, ImageOps
from tqdm import tqdm

from benchmarks.errors import UserError
from benchmarks.records.storage import sha256

_NAMED = 5


@dataclass(frozen=True)
class Picture:
    path: Path = field(compare=False, repr=False)  # A copy under another name is the same picture.
    sha256: str

    def open(self) -> Image.Image:
        """Upright, as a viewer shows it."""
        with Image.open(self.path) as stored:
            picture = ImageOps.exif_transpose(stored)
        if picture.mode.startswith("I;16"):  # `convert` would turn all above 255 to white.
            picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
        if picture.has_transparency_data:  # The colour of a clear pixel is arbitrary.
            picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
        return picture.convert("RGB")


def fault_of(file: Path | IO[bytes]) -> str | None:
    try:
        with Image.open(file) as picture:
            picture.draft("RGB", (1, 1))  # A JPEG is decoded to its end, but at an eighth of its size.
            picture.load()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        return getattr(error, "strerror", None) or "damaged, or no picture"
    return None


def checked(paths: list[Path | None]) -> list[Picture | None]:
    """An error names the pictures that cannot be read, before any time is spent on the others."""
    found: dict[Path | None, Picture | None] = {None: None}
    faults = []
    for path in tqdm(dict.fromkeys(filter(None, paths)), desc="Checking pictures", mininterval=1, delay=2):
        if fault := fault_of(path):
            faults.append(f"{path} ({fault})")
        else:
            found[path] = Picture(path, sha256(path))
    if faults:
        more = f", and {len(faults) - _NAMED:,} more" if len(faults) > _NAMED else ""
        raise UserError(
            f"Cannot read {len(faults):,} picture(s): {', '.join(faults[:_NAMED])}{more}. "
            "Paths count from the folder of the file that lists them."
        )
    return [found[path] for path in paths]
