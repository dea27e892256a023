"""The papers' numbers, digit for digit as printed: so the ADIOS scores are in percent."""

import csv
from pathlib import Path


def printed_table(name: str) -> list[dict[str, str]]:
    """The rows of `<name>.csv` in this folder, as text by column."""
    with (Path(__file__).parent / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
