"""A user's pictures, each known by its content."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from tqdm import tqdm

from benchmarks.errors import UserError

UNREADABLE = (OSError, SyntaxError, ValueError, Image.DecompressionBombError)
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


def checked(paths: list[Path | None]) -> list[Picture | None]:
    """An error names the pictures that cannot be read, before any time is spent on the others."""
    found: dict[Path | None, Picture | None] = {None: None}
    faults = []
    for path in tqdm(dict.fromkeys(filter(None, paths)), desc="Checking pictures", mininterval=1, delay=2):
        try:
            with Image.open(path) as picture:
                picture.draft("RGB", (1, 1))  # A JPEG is decoded to its end, but at an eighth of its size.
                picture.load()
            found[path] = Picture(path, hashlib.sha256(path.read_bytes()).hexdigest())
        except UNREADABLE as error:
            faults.append(f"{path} ({getattr(error, 'strerror', None) or 'damaged, or no picture'})")
    if faults:
        more = f", and {len(faults) - _NAMED:,} more" if len(faults) > _NAMED else ""
        raise UserError(
            f"Cannot read {len(faults):,} picture(s): {', '.join(faults[:_NAMED])}{more}. "
            "Paths count from the folder of the file that lists them."
        )
    return [found[path] for path in paths]
