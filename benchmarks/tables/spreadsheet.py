"""A table as CSV for a spreadsheet: numbers stay numbers, and no text becomes a formula."""

import csv
import io
from collections.abc import Iterator

from benchmarks.tables.model import Row, Table, Value


def render(table: Table) -> str:
    """A block's heading is the first column, a spread has a column of its own, and a row's notes the last."""
    headed = any(block.heading for block in table.blocks)
    spreads = [any(value.spread is not None for value in column) for column in table.columns]
    names = ["Block"] if headed else []
    for name, has_spread in zip(table.header, spreads, strict=True):
        names += [name, f"{name} sd"] if has_spread else [name]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(as_text, [*names, "Notes"]))
    for block in table.blocks:
        heading = block.heading or Value()
        for row in block.rows or [[Value()] * len(table.header)]:
            notes = dict.fromkeys(note.text for value in [heading, *row] for note in value.notes)
            first = [as_text(heading.text)] if headed else []
            writer.writerow([*first, *_fields(row, spreads), as_text(" ".join(notes))])
    return text.getvalue()


def as_text(text: str) -> str:
    """Put an apostrophe before whatever a spreadsheet would evaluate."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _fields(row: Row, spreads: list[bool]) -> Iterator[str]:
    for value, spread in zip(row, spreads, strict=True):
        yield as_text(value.text) if value.number is None else f"{value.number:.10g}"
        if spread:
            yield "" if value.spread is None else f"{value.spread:.10g}"
