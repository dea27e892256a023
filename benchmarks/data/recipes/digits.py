"""Generated data: three handwritten digits side by side, labelled with the digits present.

The other labels follow from those ten, which are therefore a true Markov blanket.
"""

from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.datasets import load_digits

from benchmarks.data.catalogue import Entry
from benchmarks.data.rows import Rows

DIGITS_A_ROW, POOLS = 3, 150
DERIVED = {
    "even": (0, 2, 4, 6, 8),
    "odd": (1, 3, 5, 7, 9),
    "prime": (2, 3, 5, 7),
    "square": (0, 1, 4, 9),
    "cube": (0, 1, 8),
    "multiple of three": (3, 6, 9),
    "power of two": (1, 2, 4, 8),
    "below three": (0, 1, 2),
    "above six": (7, 8, 9),
    "with a loop": (0, 6, 8, 9),
}


def build(entry: Entry, files: dict[str, Path], work: Path) -> Rows:
    pixels, digits, pools = side_by_side(rows_a_pool=20)
    meanings = {f"digit {digit}": (digit,) for digit in range(10)} | DERIVED
    Y = np.column_stack([np.isin(digits, members).any(axis=1) for members in meanings.values()])
    return Rows(
        X=pixels.astype(np.float32) / 16,
        Y=sparse.csr_array(Y, dtype=np.float32),
        label_names=list(meanings),
        groups=pools,
        notes=["Generated from scikit-learn's handwritten digits."],
    )


def side_by_side(*, rows_a_pool: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's pixels (0 to 16), its digits and its pool.

    The source images are dealt into pools and a row draws on one pool, so a split by pool never
    has an image on two sides.
    """
    images, digits = load_digits(return_X_y=True)
    random = np.random.RandomState(0)
    pools = np.array_split(random.permutation(len(images)), POOLS)
    chosen = np.array([random.permutation(pool)[:DIGITS_A_ROW] for pool in pools for _ in range(rows_a_pool)])
    pixels = images[chosen].reshape(len(chosen), -1).astype(np.int64)
    return pixels, digits[chosen], np.repeat(np.arange(POOLS), rows_a_pool)
