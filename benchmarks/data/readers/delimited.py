"""CSV and TSV. pandas parses the rows. It would pad a short row and pass over a stray quote, and it
numbers no lines, so the rows are delimited and counted here first."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress

import numpy as np
import pandas as pd

from benchmarks.data.readers import cells, frames
from benchmarks.data.readers.dataset import Options
from benchmarks.data.readers.header import SAMPLE_ROWS, Header, find_header
from benchmarks.data.readers.limits import LONGEST_LINE
from benchmarks.data.readers.source import Line, Source, blocks
from benchmarks.errors import UserError

_BLOCK_CHARACTERS = 2**21
_SAVETXT = re.compile(r"#[^,]*|[-+.\dena ]+\n?")  # NumPy's default: numbers with spaces between them
# Before 3.1, pandas's default parser drops every digit after the 17th, leading zeros included.
_EXACT = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}


def read(source: Source, options: Options, words: set[str]) -> frames.Cells:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    lines = source.lines()
    head = next(blocks(itertools.islice(lines, SAMPLE_ROWS), _BLOCK_CHARACTERS), [])
    if head and (stated := re.fullmatch(r'"?sep=([^"\n\w ])"?\s*', head[0][1])):
        delimiter, head = stated[1], head[1:]
    else:
        delimiter = max(_candidates(source, head, options), key=lambda mark: _fit(source, head, mark))
    lines = itertools.chain(head, lines)
    if all(" " in line and _SAVETXT.fullmatch(line) for _, line in head):
        lines = ((number, ",".join(line.removeprefix("#").split()) + "\n") for number, line in lines)
    records = _records(source, lines, delimiter, keep_empty=options.like is not None)
    start = next(blocks(itertools.islice(records, SAMPLE_ROWS), _BLOCK_CHARACTERS), [])
    sample = [(number, _split(text, delimiter)) for number, text in start]
    header = find_header(source, sample, options)
    words = words | header.roles.verbatim
    places = {place for place, name in header.columns.items() if name not in words}
    mark = cells.decimal_mark(c.strip() for _, row in sample for p, c in enumerate(row) if p in places)
    rows = (record for record in itertools.chain(start, records) if record[0] >= header.first_row)
    if header.is_named and header.width > 1:
        rows = _without_repeats(source, rows, dict(start)[header.first_row - 1])
    if options.like and header.width == 1:
        rows = _minding_gaps(source, rows, header.first_row)
    # pandas pays for each column of each block, so a wide table gets long blocks.
    size = _BLOCK_CHARACTERS * min(1 + header.width // 5000, 8)
    parts = (_parse(source, block, header, delimiter, mark, words) for block in blocks(rows, size))
    format = "TSV" if delimiter == "\t" else "CSV"
    return frames.Cells(frames.joined(source, parts), header.roles, format, header.is_named, mark, delimiter)


def _split(record: str, delimiter: str) -> list[str]:
    """A record's cells. A csv.Error if a quote is out of place."""
    unpadded = re.sub(rf'" ++(?={re.escape(delimiter)}|$)', '"', record)
    return next(csv.reader([unpadded], delimiter=delimiter, skipinitialspace=True, strict=True))


def _records(source: Source, lines: Iterable[Line], delimiter: str, *, keep_empty: bool) -> Iterator[Line]:
    """Each row's text, which quotes may carry over several lines, with the line on which it starts."""
    mark = re.escape(delimiter)
    cell = rf'(?: *+"(?:[^"]++|"")*+" *+|(?! *")[^{mark}\n]*+)'
    whole = re.compile(rf"(?:{cell}{mark})*+{cell}\n?")
    unclosed = re.compile(rf'(?:{cell}{mark})*+ *+"(?:[^"]++|"")*+')
    lines = iter(lines)
    for number, line in lines:
        if delimiter == "\t" and '"' in line and not (whole.fullmatch(line) or unclosed.fullmatch(line)):
            # Many programs write TSV without quoting, so a text may simply start with a quotation.
            line = '"' + line.rstrip("\n").replace('"', '""').replace("\t", '"\t"') + '"\n'
        parts, size = [line], len(line)
        while '"' in line and not whole.fullmatch(line):
            if size > LONGEST_LINE or not unclosed.fullmatch(line) or not (more := next(lines, None)):
                message = 'expected each quoted cell to end with a quote and a delimiter, and "" inside it.'
                raise source.error(message, number)
            parts.append(more[1])
            line, size = f'"{more[1]}', size + len(more[1])
        text = "".join(parts)
        source.check_size("columns", text.count(delimiter) + 1, number)
        if len(parts) > 1 and delimiter == "\t" and all("\t" in part for part in parts):
            source.warn(f"A quote on line {number} joins {len(parts)} lines that look like rows into one.")
        if text.strip(" \n" if keep_empty else f' \t\n"{delimiter}'):
            yield number, text if text[-1] == "\n" else text + "\n"


def _without_repeats(source: Source, rows: Iterable[Line], header: str) -> Generator[Line, None, None]:
    """Files that were joined end to end each bring their header."""
    for number, text in rows:
        if text.lstrip("\ufeff") == header and re.search(r"[^\W\d]", header):
            source.warn(f"Line {number} is dropped, since it repeats the header.")
        else:
            yield number, text


def _minding_gaps(source: Source, rows: Iterable[Line], expected: int) -> Generator[Line, None, None]:
    """In a file of one column, a blank line may be an empty cell, and skipping it shifts the rows below."""
    for number, text in rows:
        if number > expected:
            source.warn('Blank lines are skipped. For a row whose only cell is empty, write "".')
        expected = number + text.count("\n")
        yield number, text


def _candidates(source: Source, head: list[Line], options: Options) -> str:
    """New rows may be one column of text, whose commas and semicolons must not pass for delimiters."""
    if not options.like or options.like["features"] or options.like["numbered"]:
        return ",\t;|"
    first = next((line for _, line in head if line.strip()), "") * options.like["named"]
    return ("," if source.plain_name.suffix == ".csv" else "") + "\t" + "".join(set(first) & set(",;|"))


def _fit(source: Source, head: list[Line], delimiter: str) -> tuple[int, bool, int]:
    """How well a delimiter explains the first lines. Decimal commas split the rows but not the header."""
    rows: list[list[str]] = []
    with suppress(UserError):
        records = _records(Source(source.name), head, delimiter, keep_empty=False)
        rows.extend(_split(text, delimiter) for _, text in records)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
    first = next((row for row in rows if len(row) == width), [])
    return count, not any(other in cell for cell in first for other in "\t;"), width


def _parse(
    source: Source, block: list[Line], header: Header, delimiter: str, mark: str | None, words: set[str]
) -> pd.DataFrame:
    """A block of rows. Columns in `words` stay as written, and any that turn out to hold words join them."""
    for number, text in block:
        if '"' in text or not text.count(delimiter) + 1 == header.width == len(header.columns):
            header.check(source, number, _split(text, delimiter))
    text = "".join(text for _, text in block).replace("\0", "\ufffd")  # pandas would end the cell there
    in_doubt = mark is None and delimiter != "," and "." in text
    verbatim = {place for place, name in header.columns.items() if in_doubt or name in words}
    missing = dict.fromkeys(header.columns.keys() - verbatim, cells.MISSING) if verbatim else cells.MISSING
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
    frame.columns, frame.index = list(header.columns.values()), [number for number, _ in block]
    words.update(name for name, dtype in frame.dtypes.items() if dtype.kind == "O" and not in_doubt)
    numbers = frame.select_dtypes("number")
    with np.errstate(over="ignore"):  # Half the memory, in one array. What overflows is refused later.
        narrow = pd.DataFrame(numbers.to_numpy(np.float32), frame.index, numbers.columns)
    return pd.concat([narrow, frame.drop(columns=numbers.columns)], axis=1)[frame.columns]
