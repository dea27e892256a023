"""Single values, as programs, people and spreadsheets write them."""

import itertools
import math
import re
import warnings
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

SWITCHES = dict.fromkeys(["1", "true", "yes", "t", "y", "on", "wahr", "vrai"], 1.0)
SWITCHES |= dict.fromkeys(["0", "false", "no", "f", "n", "off", "falsch", "faux"], 0.0)
LARGEST = 3.4028235e38  # Of float32, as it is printed: a little above it, and rounded back to it.
A_NUMBER = "a finite number within float32's range"
ON_OR_OFF = "on or off (1 or 0, true or false, yes or no)"
QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""  # in either kind of quotes, with backslashes
FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)")

MISSING = frozenset(["", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "NaN", "nan", "\\N"])
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
DATE = re.compile(
    rf"(?i)(\d{{1,4}}([-./])\d\d?\2\d{{1,4}}|(\d\d?\W+{_MONTH}|{_MONTH}\W+\d\d?)\W+\d{{2,4}})([ T].*)?"
)

# Wider than what is accepted, so that "12%" or "inf" is an error and does not turn its column into words.
_NUMBER_LIKE = re.compile(r"(?i)\W{0,3}+(?:\d[\d.,'’\s]*+(?:e[-+]?[0-9]+)?\W{0,3}|nan|inf|infinity)")
_GROUPING = "'’ \xa0\u202f"
_WRITTEN_WITH = {
    mark: re.compile(
        rf"[-+−]?(?:[1-9][0-9]{{0,2}}(?:[{other}{_GROUPING}][0-9]{{3}})+|[0-9]*)"
        rf"(?:[{mark}][0-9]*)?(?:[eE][-+]?[0-9]+)?"
    )
    for mark, other in (".,", ",.")
}
_TO_PLAIN = {mark: str.maketrans(mark + "−", ".-", other + _GROUPING) for mark, other in (".,", ",.")}


def number(text: str) -> float:
    """`float`, without the NaN, infinities and underscores that it allows."""
    value = float(text)
    if "_" in text or math.isnan(value) or abs(value) > LARGEST:
        raise ValueError(text)
    return value


def parse_pairs(cells: list[str], delimiter: str | None) -> tuple[np.ndarray, np.ndarray] | None:
    """The indices and values of cells such as "3:0.5", or None if any cell is anything else."""
    first = f"0{delimiter or ' '}0"  # Without it, loadtxt warns where there is no cell.
    try:
        with warnings.catch_warnings(action="error"):  # An older NumPy only warns of an index such as 1.5.
            pairs = np.loadtxt([first, *cells], dtype="i8,f8", comments=None, delimiter=delimiter, ndmin=1)[
                1:
            ]
    except ValueError:
        return None
    indices, values = pairs["f0"], pairs["f1"]
    is_sound = len(pairs) == len(cells) and (indices >= 0).all() and (np.abs(values) <= LARGEST).all()
    return (indices, values) if is_sound else None


def looks_like_number(cell: str) -> bool:
    return bool(_NUMBER_LIKE.fullmatch(cell)) and not DATE.fullmatch(cell)


def looks_like_value(cell: str) -> bool:
    """Whether a cell is a number or a truth value. A single letter, such as y, is more likely a name."""
    return looks_like_number(cell) or cell.lower() in ("true", "false", "yes", "no")


def switch(cell: str) -> float | None:
    """1 for on, and 0 or -1 for off, in words or as a number. None for any other cell."""
    with suppress(ValueError):
        return value if (value := number(cell.replace(",0", ".0"))) in (1, 0, -1) else None
    return 1.0 if cell.lower() in ("x", "✓", "✔") else SWITCHES.get(cell.lower())


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that most cells need. 0,5 needs a comma, but 1,234 and 1.234 can do with either."""
    marked = itertools.islice((cell for cell in cells if "," in cell or "." in cell), 10_000)
    fits = Counter(mark for cell in marked for mark, form in _WRITTEN_WITH.items() if form.fullmatch(cell))
    return None if fits["."] == fits[","] else max(fits, key=fits.__getitem__)


def written_number(cell: str, mark: str) -> float:
    """A number that may have thousands separators. A ValueError if it is anything else."""
    if not _WRITTEN_WITH[mark].fullmatch(cell):
        raise ValueError(cell)
    return number(cell.translate(_TO_PLAIN[mark]))
