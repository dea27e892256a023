"""Generated data for the binary task: are most of three handwritten digits odd?"""

from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.data.catalogue import Entry
from benchmarks.data.recipes.digits import side_by_side
from benchmarks.data.rows import Rows
from benchmarks.data.split import grouped_split

SHADES = 4


def build(entry: Entry, files: dict[str, Path], work: Path) -> Rows:
    pixels, digits, pools = side_by_side(rows_a_pool=28)
    # One binary feature for each pixel and shade of ink, and none for blank paper.
    shade = np.ceil(pixels * SHADES / 16)
    inked = shade[:, :, None] == np.arange(1, SHADES + 1)
    return Rows(
        X=sparse.csr_array(inked.reshape(len(pixels), -1), dtype=np.float32),
        Y=(digits % 2).mean(axis=1) > 0.5,
        split=grouped_split(pools, cuts=[0.4, 0.7]),
        groups=pools,
        notes=["Generated from scikit-learn's handwritten digits."],
    )
