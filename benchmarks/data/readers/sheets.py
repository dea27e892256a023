"""CSV, TSV and Excel: rows of written cells, whose header has to be found."""

import csv
import itertools
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.data.readers import frames
from benchmarks.data.readers.dataset import Options
from benchmarks.data.readers.header import SAMPLE_ROWS, Header, Row, split_header
from benchmarks.data.readers.matrices import stack_blocks
from benchmarks.data.readers.table import Table
from benchmarks.data.readers.values import MISSING, decimal_mark
from benchmarks.data.source import LONGEST_LINE, Line, Source, blocks, listed, normal, shown
from benchmarks.errors import UserError

_BLOCK_CELLS = 2**17
_STATED_DELIMITER = re.compile(r'"?sep=([^"\n\w ])"?\s*')
_SAVETXT = re.compile(r"#[^,]*|[-+.\dena ]+\n?")  # NumPy's default: numbers with spaces between them


def read_csv(source: Source, options: Options, kinds: frames.Kinds) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    head = [line for _, line in next(blocks(itertools.islice(source.lines(), SAMPLE_ROWS), 2**21), [])]
    stated = _STATED_DELIMITER.fullmatch("".join(head[:1]))
    candidates = stated[1] if stated else _candidates(source, head, options)
    delimiter = max(candidates, key=lambda candidate: _fit(head, candidate))
    is_savetxt = all(" " in line and _SAVETXT.fullmatch(line) for line in head)
    # The csv module refuses spaces after a closing quote. Quotes within a cell come in pairs.
    mark = re.escape(delimiter)
    padded_quote = re.compile(rf'(?<!")((?:"")*+"|(?<![^ {mark}])"") ++(?=[{mark}]|$)')

    def lines() -> Iterator[str]:
        for number, line in source.lines():
            if (stated and number == 1) or not line.strip(" \n"):
                line = "\n"
            elif is_savetxt:
                line = ",".join(line.removeprefix("#").split())
            elif '" ' in line:
                line = padded_quote.sub(r"\1", line)
            if "\0" in line:  # An export of fixed width pads its cells so. pandas would end a cell there.
                line = re.sub(rf'\0+(?=[{mark}"]|$)', "", line).replace("\0", "\ufffd")
            yield line

    try:
        return _csv_table(source, _split(source, lines(), delimiter), options, kinds, delimiter)
    except _MisquotedError as error:
        if delimiter != "\t":
            message = 'expected each quoted cell to end with a quote and a delimiter, and "" inside it.'
            raise source.error(message, error.args[0]) from None
        # Many programs write TSV without quoting, so a text may simply start with a quotation.
        source.warnings.clear()
        source.warn(f"Quotes are read as plain text, since line {error.args[0]} has one out of place.")
        rows = csv.reader(lines(), delimiter="\t", quoting=csv.QUOTE_NONE)
        return _csv_table(source, enumerate(rows, 1), options, kinds, delimiter)


class _MisquotedError(Exception):
    """Holds the number of the line on which the row starts."""


def _split(source: Source, lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for row in reader:
            spanned = reader.line_num + 1 - number
            if spanned > 1 and delimiter == "\t" and any("\t" in cell for cell in row):
                source.warn(f"A quote on line {number} joins {spanned} lines that look like rows into one.")
            yield number, row
            number += spanned
    except csv.Error:
        raise _MisquotedError(number) from None


def _candidates(source: Source, head: list[str], options: Options) -> str:
    """New rows may be one column of text, whose commas and semicolons must not pass for delimiters."""
    if not options.like or options.like["features"] or options.like["numbered"] or len(options.texts) > 1:
        return ",\t;|"
    candidates = ",\t" if source.plain_name.suffix == ".csv" else "\t"
    header = next(filter(str.strip, head), "") if options.like["named"] else ""
    if not options.like["named"] and len(options.like["columns"]) - len(options.like["labels"]) > 1:
        return ",\t;|"
    return candidates + "".join(mark for mark in ",;|" if mark in header)


def _fit(head: list[str], delimiter: str) -> tuple[int, bool, int]:
    """How well a delimiter explains the first lines. Decimal commas split the rows but not the header."""
    rows = [row for row in csv.reader(head, delimiter=delimiter, skipinitialspace=True) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
    first = next((row for row in rows if len(row) == width), [])
    return count, not any(other in cell for cell in first for other in "\t;"), width


def _csv_table(
    source: Source, rows: Iterator[Row], options: Options, kinds: frames.Kinds, delimiter: str
) -> Table:
    header, sample, rows = split_header(source, rows, options)
    words = header.roles.verbatim | {name for name, kind in kinds.items() if kind in ("category", "text")}
    words |= header.roles.unread
    places = {place for place, name in header.columns.items() if name not in words}
    mark = decimal_mark(cell.strip() for _, row in sample for i, cell in enumerate(row) if i in places)
    # Where the sample leaves the mark in doubt, only whole numbers are plain.
    plain_mark = mark or ("." if delimiter == "," else "")
    may_be_numbers = plain_mark == "." and not words and len(header.columns) > 1
    frame = _all_numbers(source, header, delimiter) if may_be_numbers else None
    if frame is None:
        frame = _any_cells(source, header, rows, words, plain_mark)
    format = "TSV" if delimiter == "\t" else "CSV"
    table = frames.to_table(source, frame, header.roles, kinds, format, mark, delimiter)
    return replace(table, is_named=header.is_named)


def _all_numbers(source: Source, header: Header, delimiter: str) -> pd.DataFrame | None:
    """The quick way, which makes no object for each cell. None unless every line is a full row of numbers."""

    def parse(block: list[Line]) -> np.ndarray:
        return np.loadtxt(
            [line for _, line in block], np.float32, comments=None, delimiter=delimiter, ndmin=2
        )

    lines = (line for line in source.lines() if line[0] >= header.first_row and line[1] != "\n")
    with suppress(ValueError):
        values, numbers = stack_blocks(source, lines, parse)
        return pd.DataFrame(values, numbers, list(header.columns.values()))
    return None


def _any_cells(
    source: Source, header: Header, rows: Iterator[Row], words: set[str], mark: str
) -> pd.DataFrame:
    """`words` are the columns to keep as written. Any that turns out to hold more than numbers joins them."""
    parts = []
    # pandas pays for each column of each block, so a wide table gets long blocks.
    for block in blocks(rows, max(_BLOCK_CELLS, 50 * len(header.columns))):
        lines, cells = zip(*block, strict=True)
        numbers, is_plain = _plain_numbers(cells, max(header.columns) + 1, mark)
        words.update(name for place, name in header.columns.items() if not is_plain[place])
        columns = {
            name: np.array([row[place] for row in cells], object) if name in words else numbers[:, place]
            for place, name in header.columns.items()
        }
        parts.append(pd.DataFrame(columns, list(lines)))
        source.check_table(sum(map(len, parts)), len(columns))
    return pd.concat(parts)


def _plain_numbers(rows: Sequence[list[str]], width: int, mark: str) -> tuple[np.ndarray, list[bool]]:
    """The rows as numbers, and which columns hold nothing else. `to_table` judges the other columns."""
    cells = pa.array([row[:width] for row in rows], pa.list_(pa.string())).flatten()
    cells = pc.ascii_trim_whitespace(cells)
    digits = rf"[0-9]+[{mark}]?[0-9]*|[{mark}][0-9]+" if mark else "[0-9]+"
    is_number = pc.match_substring_regex(cells, rf"^-?(?:{digits})(?:[eE][-+]?[0-9]+)?$")
    is_plain = pc.or_(is_number, pc.is_in(cells, pa.array(MISSING)))
    numbers = pc.if_else(is_number, pc.replace_substring(cells, ",", ".") if mark == "," else cells, "nan")
    with np.errstate(over="ignore"):  # What overflows is refused later.
        values = np.array(numbers.cast(pa.float64()), np.float32)
    return values.reshape(-1, width), [column.all() for column in np.array(is_plain).reshape(-1, width).T]


def read_excel(source: Source, options: Options, kinds: frames.Kinds) -> Table:
    """The one sheet that has the columns that are asked for."""
    sheets, fitting, errors = _visible_sheets(source), [], []
    for name, sheet in sheets.items():
        trial = Source(source.name)
        trial.unit = f"sheet {shown(name)}, row"
        try:
            split_header(trial, _written(sheet), options)
            fitting.append(name)
        except UserError as error:
            errors.append((sheet.size, error))
    if not fitting:
        raise max(errors, key=lambda pair: pair[0])[1] if errors else source.error("is empty.")
    if len(fitting) > 1:
        raise source.error(f"the sheets {listed(fitting)} may each hold rows. Save each as its own file.")
    if len(sheets) > 1:
        source.note(f"Only the sheet {shown(fitting[0])} has the columns that are asked for, and is read.")
    source.unit = "row"
    return _sheet_table(source, sheets[fitting[0]], options, kinds)


def _written(sheet: pd.DataFrame) -> Iterator[Row]:
    rows = sheet.to_numpy(object, na_value="", copy=True)
    return enumerate(([normal(str(cell)) for cell in row] for row in rows), 1)


def _visible_sheets(source: Source) -> dict[str, pd.DataFrame]:
    with source.unpacked() as file, warnings.catch_warnings(action="ignore"):  # of styles that are not read
        if zipfile.is_zipfile(file):
            members = zipfile.ZipFile(file).infolist()
            source.check_unpacked(sum(m.file_size for m in members), sum(m.compress_size for m in members))
        file.seek(0)
        try:
            book = pd.ExcelFile(file)
        except ImportError:
            message = "reading Excel needs the `excel` extra: pip install openpyxl xlrd"
            raise source.error(message) from None
        worksheets = getattr(book.book, "worksheets", ())
        hidden = {sheet.title for sheet in worksheets if sheet.sheet_state != "visible"}
        names = [name for name in book.sheet_names if name not in hidden]
        sheets = book.parse(names, header=None, dtype=object, na_filter=False)
    return {name: sheet for name, sheet in sheets.items() if sheet.size}


def _sheet_table(source: Source, sheet: pd.DataFrame, options: Options, kinds: frames.Kinds) -> Table:
    source.check_table(*sheet.shape)
    if (errors := sheet.isna().any(axis=1)).any():
        source.warn(f"Cells that show an error, as in row {errors.argmax() + 1}, are read as missing.")
    header, _, rows = split_header(source, _written(sheet), options)
    # Not the cells as written: a typed number has no decimal mark to doubt.
    frame = sheet.set_axis(range(1, len(sheet) + 1)).loc[[number for number, _ in rows], list(header.columns)]
    frame = frame.mask(frame == "").infer_objects().rename(columns=header.columns)
    return replace(frames.to_table(source, frame, header.roles, kinds, "Excel"), is_named=header.is_named)
