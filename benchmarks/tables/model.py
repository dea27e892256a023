"""A table in no particular format."""

from dataclasses import dataclass, field
from functools import cached_property

from benchmarks.records.results import Entry


@dataclass(frozen=True)
class Note:
    """Shown once under the table. Its mark, if any, follows each value that carries it."""

    text: str
    mark: str = ""


@dataclass(frozen=True)
class Value:
    """What one cell of a table shows. All text is plain: each writer escapes it."""

    text: str = ""
    number: float | None = None  # What `text` rounds, in the same unit.
    spread: float | None = None  # The standard deviation over folds and seeds, likewise.
    merit: float | None = None  # Where it competes for bold type: `number`, signed so that more is better.
    bold: bool = False
    published: bool = False  # It is the paper's, not a measurement.
    gap: bool = False  # Nothing was measured, and `text` is the state.
    notes: tuple[Note, ...] = ()
    entries: tuple[Entry, ...] = field(default=(), repr=False)

    @property
    def spread_text(self) -> str:
        return "" if self.spread is None else f"{self.spread:.{len(self.text.partition('.')[2])}f}"

    @property
    def marks(self) -> str:
        return "".join(note.mark for note in self.notes)

    def __str__(self) -> str:
        """The text with its spread, and without its marks."""
        return self.text if self.spread is None else f"{self.text} ± {self.spread_text}"


Row = list[Value]


@dataclass(frozen=True)
class Block:
    """Rows under one heading, which is usually a dataset. A table without headings is one block."""

    rows: list[Row]
    heading: Value | None = None


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    blocks: list[Block]
    notes: list[str] = field(default_factory=list)
    has_total: bool = False  # Its last row sums up the others.

    @cached_property
    def rows(self) -> list[Row]:
        return [row for block in self.blocks for row in block.rows]

    @cached_property
    def columns(self) -> list[Row]:
        return [[row[place] for row in self.rows] for place in range(len(self.header))]

    @cached_property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers or the gaps left by them."""
        return [any(value.number is not None or value.gap for value in column) for column in self.columns]

    @cached_property
    def footnotes(self) -> list[Note]:
        """All that goes under the table, once each: its own notes, then the marks, then the rest."""
        rows = [row for block in self.blocks for row in ([block.heading or Value()], *block.rows)]
        carried = dict.fromkeys(note for row in rows for value in row for note in value.notes)
        return [*map(Note, self.notes), *sorted(carried, key=lambda note: not note.mark)]
