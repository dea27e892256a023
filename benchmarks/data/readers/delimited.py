"""CSV and TSV.

pandas converts the cells. It would pad a short row and pass over a stray quote, and it numbers no lines,
so the rows are first delimited and counted here.
"""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.data.readers import frames
from benchmarks.data.readers.dataset import Options
from benchmarks.data.readers.header import SAMPLE_ROWS, Header, find_header
from benchmarks.data.readers.values import MISSING, decimal_mark
from benchmarks.data.source import LONGEST_LINE, Line, Source, blocks
from benchmarks.errors import UserError

_BLOCK_CHARACTERS = 2**21
_SAVETXT = re.compile(r"#[^,]*|[-+.\dena ]+\n?")  # NumPy's default: numbers with spaces between them
# Before 3.1, pandas's default parser drops every digit after the 17th, leading zeros included.
_EXACT = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}


class _Record(NamedTuple):
    """One row, which quotes may carry over several lines."""

    number: int  # of the line on which it starts
    text: str
    quoted_cells: list[str] | None  # Most rows have no quotes, and need not be split to be counted.

    def cells(self, delimiter: str) -> list[str]:
        return self.quoted_cells or _split(self.text, delimiter) or []


def read(source: Source, options: Options, words: set[str]) -> frames.Cells:
    """`words` names the columns that the dataset's earlier files have shown to hold words."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    delimiter, lines = _delimiter_and_lines(source, options)
    records = _records(source, lines, delimiter, keep_empty=options.like is not None)
    start = next(blocks(itertools.islice(records, SAMPLE_ROWS), _BLOCK_CHARACTERS), [])
    sample = [(record.number, record.cells(delimiter)) for record in start]
    header = find_header(source, sample, options)
    words = words | header.roles.verbatim
    places = {place for place, name in header.columns.items() if name not in words}
    mark = decimal_mark(
        cell.strip() for _, row in sample for place, cell in enumerate(row) if place in places
    )

    rows: Iterator[_Record] = (
        row for row in itertools.chain(start, records) if row.number >= header.first_row
    )
    if header.is_named and header.width > 1:
        names = next(record.text for record in start if record.number == header.first_row - 1)
        rows = _without_repeats(source, rows, names)
    if options.like and header.width == 1:
        rows = _minding_gaps(source, rows, header.first_row)
    # pandas pays for each column of each block, so a wide table gets long blocks.
    size = _BLOCK_CHARACTERS * min(1 + header.width // 5000, 8)
    parts = (_parse(source, block, header, delimiter, mark, words) for block in blocks(rows, size))
    format = "TSV" if delimiter == "\t" else "CSV"
    return frames.Cells(frames.joined(source, parts), header.roles, format, header.is_named, mark, delimiter)


def _delimiter_and_lines(source: Source, options: Options) -> tuple[str, Iterator[Line]]:
    lines = source.lines()
    head = next(blocks(itertools.islice(lines, SAMPLE_ROWS), _BLOCK_CHARACTERS), [])
    if head and (stated := re.fullmatch(r'"?sep=([^"\n\w ])"?\s*', head[0][1])):
        delimiter, head = stated[1], head[1:]
    else:
        delimiter = max(_candidates(source, head, options), key=lambda mark: _fit(source, head, mark))
    lines = itertools.chain(head, lines)
    if all(" " in line and _SAVETXT.fullmatch(line) for _, line in head):
        lines = ((number, ",".join(line.removeprefix("#").split()) + "\n") for number, line in lines)
    return delimiter, lines


def _split(text: str, delimiter: str) -> list[str] | None:
    """A row's cells, or None if a quote is out of place or still open."""
    unpadded = re.sub(rf'" ++(?={re.escape(delimiter)}|$)', '"', text)
    try:
        return next(csv.reader([unpadded], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return None


def _ends_in_quotes(text: str, delimiter: str) -> bool:
    return _split(text + '"', delimiter) is not None


def _records(source: Source, lines: Iterator[Line], delimiter: str, *, keep_empty: bool) -> Iterator[_Record]:
    for number, text in lines:
        cells = None
        if '"' in text:
            text, cells = _quoted_row(source, (number, text), lines, delimiter)
        source.check_size("columns", text.count(delimiter) + 1, number)
        if text.strip(" \n" if keep_empty else f' \t\n"{delimiter}'):
            yield _Record(number, text if text[-1] == "\n" else text + "\n", cells)


def _quoted_row(
    source: Source, first: Line, lines: Iterator[Line], delimiter: str
) -> tuple[str, list[str] | None]:
    """The text and cells of the row that starts on the line `first`, with as many of `lines` as it needs."""
    number, line = first
    if (cells := _split(line, delimiter)) is not None:
        return line, cells
    if delimiter == "\t" and not _ends_in_quotes(line, delimiter):
        # Many programs write TSV without quoting, so a text may simply start with a quotation.
        cells = line.rstrip("\n").split("\t")
        return "\t".join('"' + cell.replace('"', '""') + '"' for cell in cells), cells

    parts, size = [line], len(line)
    while _split(line, delimiter) is None:
        if size > LONGEST_LINE or not _ends_in_quotes(line, delimiter) or not (more := next(lines, None)):
            message = 'expected each quoted cell to end with a quote and a delimiter, and "" inside it.'
            raise source.error(message, number)
        parts.append(more[1])
        size += len(more[1])
        line = f'"{more[1]}'  # As if the open cell began here, so that no line is judged again.
    if delimiter == "\t" and all("\t" in part for part in parts):
        source.warn(f"A quote on line {number} joins {len(parts)} lines that look like rows into one.")
    text = "".join(parts)
    return text, _split(text, delimiter)


def _without_repeats(source: Source, rows: Iterable[_Record], header: str) -> Iterator[_Record]:
    """Files that were joined end to end each bring their header."""
    for row in rows:
        if row.text.lstrip("\ufeff") == header and re.search(r"[^\W\d]", header):
            source.warn(f"Line {row.number} is dropped, since it repeats the header.")
        else:
            yield row


def _minding_gaps(source: Source, rows: Iterable[_Record], expected: int) -> Iterator[_Record]:
    """In a file of one column, a blank line may be an empty cell, and skipping it shifts the rows below."""
    for row in rows:
        if row.number > expected:
            source.warn('Blank lines are skipped. For a row whose only cell is empty, write "".')
        expected = row.number + row.text.count("\n")
        yield row


def _candidates(source: Source, head: list[Line], options: Options) -> str:
    """New rows may be one column of text, whose commas and semicolons must not pass for delimiters."""
    if not options.like or options.like["features"] or options.like["numbered"]:
        return ",\t;|"
    candidates = ",\t" if source.plain_name.suffix == ".csv" else "\t"
    if options.like["named"]:
        header = next((line for _, line in head if line.strip()), "")
        candidates += "".join(mark for mark in ",;|" if mark in header)
    return candidates


def _fit(source: Source, head: list[Line], delimiter: str) -> tuple[int, bool, int]:
    """How well a delimiter explains the first lines. Decimal commas split the rows but not the header."""
    rows: list[list[str]] = []
    with suppress(UserError):
        records = _records(Source(source.name), iter(head), delimiter, keep_empty=False)
        rows.extend(record.cells(delimiter) for record in records)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
    first = next((row for row in rows if len(row) == width), [])
    return count, not any(other in cell for cell in first for other in "\t;"), width


def _parse(
    source: Source, block: list[_Record], header: Header, delimiter: str, mark: str | None, words: set[str]
) -> pd.DataFrame:
    """A block of rows. Columns in `words` stay as written, and any that turn out to hold words join them."""
    for row in block:
        if row.quoted_cells or not row.text.count(delimiter) + 1 == header.width == len(header.columns):
            header.check(source, row.number, row.cells(delimiter))
    text = "".join(row.text for row in block).replace("\0", "\ufffd")  # pandas would end the cell there
    in_doubt = mark is None and delimiter != "," and "." in text
    verbatim = {place for place, name in header.columns.items() if in_doubt or name in words}
    missing = dict.fromkeys(header.columns.keys() - verbatim, MISSING) if verbatim else MISSING
    frame = pd.read_csv(
        io.BytesIO(text.encode()),
        sep=delimiter,
        header=None,
        names=range(max(header.columns) + 1),
        usecols=list(header.columns),
        index_col=False,
        dtype=dict.fromkeys(verbatim, object),
        na_values=missing,
        keep_default_na=False,
        decimal=mark if mark and mark != delimiter else ".",
        skipinitialspace=True,
        skip_blank_lines=False,
        low_memory=False,
        **_EXACT,
    )
    frame.columns = list(header.columns.values())
    frame.index = [row.number for row in block]
    words.update(name for name, dtype in frame.dtypes.items() if dtype.kind == "O" and not in_doubt)
    numbers = frame.select_dtypes("number")
    with np.errstate(over="ignore"):  # Half the memory, in one array. What overflows is refused later.
        narrow = pd.DataFrame(numbers.to_numpy(np.float32), frame.index, numbers.columns)
    return pd.concat([narrow, frame.drop(columns=numbers.columns)], axis=1)[frame.columns]
