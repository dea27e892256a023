"""Sentences come from the macros of `templates/*.txt`. "table4.main" is the macro `main` of `table4.txt`.

White space in a macro counts for nothing, except that a line that starts with "- " starts a new paragraph.
"""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from benchmarks.analysis import columns
from benchmarks.analysis.ranks import ENOUGH_DATASETS
from benchmarks.analysis.shareable import for_a_footnote
from benchmarks.records import formats
from benchmarks.tables import provenance
from benchmarks.tables.model import Block, Table


def paragraphs(macro: str, *arguments: Any) -> list[str]:
    file, name = macro.split(".")
    module = _environment().get_template(f"{file}.txt").module
    parts = re.split(r"(?m)^ *- ", getattr(module, name.replace("-", "_"))(*arguments))
    return [text for part in parts if (text := re.sub(r"[ \n]+", " ", part).strip())]


def say(macro: str, *arguments: Any) -> str:
    return " ".join(paragraphs(macro, *arguments))


def told(header: list[str], blocks: list[Block], macro: str, *arguments: Any) -> Table:
    """The macro's first paragraph is the table's title. The others are its notes."""
    title, *notes = paragraphs(macro, *arguments)
    entries = [entry for block in blocks for row in block.rows for value in row for entry in value.entries]
    notes += paragraphs("notes.origins", provenance.unequal_budgets(entries), provenance.releases(entries))
    return Table(title, header, blocks, notes)


def listed(names: Iterable[object]) -> str:
    *others, last = list(map(str, names)) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


@cache
def _environment() -> Environment:
    folders = sorted(Path(__file__).parents[1].glob("*/templates"))
    environment = Environment(
        loader=FileSystemLoader(folders), undefined=StrictUndefined, line_statement_prefix="%"
    )
    environment.filters |= {
        "listed": listed,
        "counted": counted,
        "percent": lambda share: f"{100 * share:g}%",
        "metric": columns.title,
        "name_in": lambda method, frame: frame.name_of(method),
        "shareable": for_a_footnote,
    }
    environment.tests["lacking_own_thresholds"] = formats.lacks_own_thresholds
    environment.globals |= {"provenance": provenance, "ENOUGH_DATASETS": ENOUGH_DATASETS}
    return environment
