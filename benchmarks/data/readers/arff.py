"""Mulan's and MEKA's ARFF, dense or sparse.

A block of ordinary rows goes through NumPy's parser. Any other block is read cell by cell, which handles
quotes and missing values and finds the line at fault.
"""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from benchmarks.data.readers.dataset import Dataset, Matrix, Options
from benchmarks.data.readers.matrices import sparse_rows, stack
from benchmarks.data.readers.roles import Roles, assign_roles
from benchmarks.data.readers.table import Table, to_datasets
from benchmarks.data.readers.values import (
    A_NUMBER,
    ON_OR_OFF,
    QUOTED,
    SWITCHES,
    in_range,
    number,
    number_or_switch,
    parse_pairs,
)
from benchmarks.data.source import Line, Source, blocks, listed, shown

_ATTRIBUTE = re.compile(rf"(?i)@attribute\s++({QUOTED}|[^\s{{'\"][^\s{{]*+)\s*+(.+)")
_BEFORE_COMMENT = re.compile(rf"(?:(?<![^\s,{{])(?:{QUOTED})|\\.|[^%])*+")
_CELL = re.compile(rf"\s*+((?:[0-9]++\s++)?(?:{QUOTED})|(?!['\"])[^,]*+)\s*+(,|\Z)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC = ("numeric", "real", "integer")
_MEKA_COUNT = re.compile(r"[\s:'\"]-C\s+(-?[0-9]{1,9})\b")
_WEIGHT = re.compile(r",\s*+\{\s*+[0-9.eE+-]++\s*+\}\Z")
_ENTRY = re.compile(rf"([0-9]{{1,18}})\s++({QUOTED}|[^\s'\"]\S*+)")
_SPACED = re.compile(rf"(?:{_ENTRY.pattern}\s*+)++")


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str  # numeric, nominal or text
    levels: tuple[str, ...] = ()


def read(sources: list[Source], options: Options) -> list[Dataset]:
    return to_datasets([_table(source, options) for source in sources], options)


def _table(source: Source, options: Options) -> Table:
    lines = _statements(source.lines())
    relation, attributes = _read_header(source, lines)
    names = [attribute.name for attribute in attributes]
    meka = _MEKA_COUNT.search(f" {relation}")
    roles = assign_roles(source, names, options, default=int(meka[1]) if meka else None)
    known = options.like["features"] if options.like else {}
    parser = RowParser(source, attributes, roles, {name for name in known if isinstance(known[name], list)})
    parts, numbers, stored = [], [], 0
    for block in blocks(lines):
        parts.append(parser.parse(block))
        numbers += [line for line, _ in block]
        stored += parts[-1].size
        source.check_size("rows", len(numbers))
        source.check_size("stored values", stored)
    if not parts:
        raise source.error("expected rows of data, found none.")
    return Table(
        source=source,
        format="MEKA ARFF" if meka else "Mulan ARFF",
        names=names,
        roles=roles,
        values=stack(parts),
        lines=np.array(numbers),
        levels={name: list(codes) for name, codes in parser.codes.items()},
        free_text={attribute.name for attribute in attributes if attribute.kind == "text"},
        switches={a.name for a in attributes if a.levels and a.name not in parser.codes},
    )


def _statements(lines: Iterator[Line]) -> Iterator[Line]:
    """The lines that say something, without their comments."""
    for line_number, line in lines:
        if "%" in line and (before := _BEFORE_COMMENT.match(line)):
            line = before[0]
        if line := line.strip():
            yield line_number, line


def _read_header(source: Source, lines: Iterator[Line]) -> tuple[str, list[Attribute]]:
    """The relation's name and the attributes. Consumes `lines` up to @data."""
    relation, attributes, line_number = "", [], None
    for line_number, line in lines:
        keyword = line.split(maxsplit=1)[0].lower()
        if keyword == "@relation":
            relation = line[len(keyword) :].strip()
        elif keyword == "@attribute":
            attributes.append(_attribute(source, line_number, line))
            source.check_size("attributes", len(attributes), line_number)
        elif line.lower() == "@data" and attributes:
            return relation, attributes
        else:
            raise source.error(
                f"expected @relation, @attribute lines, then @data; found {shown(line)}.", line_number
            )
    raise source.error("expected @data and the rows, found the end of the file.", line_number)


def _attribute(source: Source, line_number: int, line: str) -> Attribute:
    if not (match := _ATTRIBUTE.fullmatch(line)):
        raise source.error(f"expected '@attribute NAME TYPE', found {shown(line)}.", line_number)
    name, declared = _unquote(match[1]), match[2]
    if declared[0] + declared[-1] == "{}":
        body = declared[1:-1].strip().removesuffix(",")
        if "," in re.sub(QUOTED, "", body):
            cells = _split_cells(source, line_number, body)
        else:  # Weka also takes {0 1}
            cells = re.findall(rf"{QUOTED}|\S+", body) or [""]
        levels = map(_unquote, cells)
        return Attribute(name, "nominal", tuple(dict.fromkeys(levels)))
    kind = declared.split()[0].lower()
    if kind not in (*_NUMERIC, "string", "date"):
        expected = "numeric, real, integer, string, date or {values}"
        raise source.error(
            f"expected the type of {shown(name)} ({expected}), found {shown(declared)}.", line_number
        )
    return Attribute(name, "numeric" if kind in _NUMERIC else "text")


def _split_cells(source: Source, line_number: int, text: str) -> list[str]:
    """The pieces between commas, still in their quotes."""
    if "'" not in text and '"' not in text:
        return [cell.strip() for cell in text.split(",")]
    cells, position = [], 0
    while match := _CELL.match(text, position):
        cells.append(match[1].rstrip())
        if not match[2]:
            return cells
        position = match.end()
    raise source.error(f"expected a closing quote and then a comma in {shown(text[position:])}.", line_number)


def _unquote(word: str) -> str:
    """Backslashes escape only inside quotes: bare, TAG_m\\'usica is a name as it stands."""
    if len(word) < 2 or word[0] not in "'\"" or word[-1] != word[0]:
        return word
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), word[1:-1])


class RowParser:
    def __init__(self, source: Source, attributes: list[Attribute], roles: Roles, words: set[str]) -> None:
        self.source, self.attributes, self.width = source, attributes, len(attributes)
        self.labels, self.verbatim = set(roles.labels), roles.verbatim | words
        self.codes: dict[str, dict[str, int]] = {}
        self.converters = [self._converter(attribute) for attribute in attributes]
        # NumPy reads a plain column unaided, and a binary one needs only a check afterwards.
        numbers = np.array([attribute.name not in self.codes for attribute in attributes])
        self.binary = numbers & [set(attribute.levels) == {"0", "1"} for attribute in attributes]
        self.plain = self.binary | (numbers & [attribute.kind == "numeric" for attribute in attributes])
        # What a sparse row omits is the attribute's first value, which is not always zero: {YES,NO}.
        self.defaults = {
            column: first
            for column, attribute in enumerate(attributes)
            if attribute.levels and (first := self.converters[column](attribute.levels[0]))
        }

    def _converter(self, attribute: Attribute) -> Callable[[str], float]:
        name, levels = attribute.name, attribute.levels
        switch = levels and all(level.lower() in SWITCHES for level in levels)
        if name in self.labels or (switch and name not in self.verbatim):
            if not levels:
                return number_or_switch
            try:
                return {level: number_or_switch(level) for level in levels}.__getitem__
            except ValueError:
                message = f"expected the label {shown(name)} to be {ON_OR_OFF}, found {listed(levels)}."
                raise self.source.error(message) from None
        if attribute.kind == "numeric" and name not in self.verbatim:
            return number
        omitted = "0" if attribute.kind == "numeric" else ""
        codes = self.codes[name] = {level: code for code, level in enumerate(levels or [omitted])}
        return codes.__getitem__ if levels else lambda word: codes.setdefault(word, len(codes))

    def parse(self, block: list[Line]) -> Matrix:
        numbers, rows = [line for line, _ in block], [row.removesuffix(",") for _, row in block]
        text = "".join(rows)
        if not any(mark in text for mark in "'\"?"):
            with suppress(ValueError, KeyError):
                return self._sparse(numbers, rows) if "{" in text else self._dense(rows)
        return self.parse_slowly(block)

    def _dense(self, rows: list[str]) -> np.ndarray:
        if self.plain.all() and (digits := _parse_digits(rows, self.width)) is not None:
            if (digits.max(axis=0)[self.binary] > 1).any():
                raise ValueError("not ordinary rows")
            return digits.astype(np.float32)

        def converter(column: int) -> Callable[[str], float]:
            return lambda cell: self._value(column, cell.strip(), None)

        others = np.flatnonzero(~self.plain).tolist()
        converters: dict[int | str, Callable[[str], float]] = {column: converter(column) for column in others}
        values = np.loadtxt(rows, delimiter=",", comments=None, converters=converters, ndmin=2)
        if (
            values.shape != (len(rows), self.width)
            or not in_range(values)
            or not _binary(values[:, self.binary])
        ):
            raise ValueError("not ordinary rows")
        return values.astype(np.float32)

    def _sparse(self, numbers: list[int], rows: list[str]) -> Matrix:
        if self.defaults or not all(row[0] == "{" and row[-1] == "}" for row in rows):
            raise ValueError("not ordinary rows")
        bodies = [row[1:-1] for row in rows]
        text = ",".join(filter(None, bodies))
        indices, values = parse_whole_pairs(text) or parse_pairs(text.split(","), None)
        matrix = self._rows(indices, values, [body.count(",") + bool(body) for body in bodies], numbers)
        if not self.plain.take(indices).all() or self.binary[indices[(values != 0) & (values != 1)]].any():
            raise ValueError("not ordinary rows")
        return matrix

    def parse_slowly(self, block: list[Line]) -> Matrix:
        rows = [self._entries(line, row) for line, row in block]
        indices = np.array([column for row in rows for column in row], dtype=np.int64)
        values = np.array([value for row in rows for value in row.values()])
        matrix = self._rows(indices, values, list(map(len, rows)), [line for line, _ in block])
        return matrix if any(row[0] == "{" for _, row in block) else matrix.toarray()

    def _rows(
        self, indices: np.ndarray, values: np.ndarray, counts: list[int], lines: list[int]
    ) -> sparse.csr_matrix:
        what = f"an index below {self.width}"
        return sparse_rows(
            self.source, indices, values, counts=counts, lines=lines, width=self.width, what=what
        )

    def _entries(self, line: int, row: str) -> dict[int, float]:
        row = row.removesuffix(",").rstrip() or row  # MOA ends each row with a comma
        if row[-1] == "}" and (weight := _WEIGHT.search(row)):
            self.source.note("The rows' weights are ignored.")
            row = row[: weight.start()].rstrip()
        if row.startswith("{"):
            return self.defaults | self._sparse_entries(line, row)
        cells = _split_cells(self.source, line, row)
        if len(cells) == 1 < self.width:
            cells = re.findall(rf"{QUOTED}|\S+", row)  # Weka also takes tabs and spaces between values
        if len(cells) != self.width:
            raise self.source.error(f"expected {self.width} values, found {len(cells)}.", line)
        return {column: self._value(column, cell, line) for column, cell in enumerate(cells)}

    def _sparse_entries(self, line: int, row: str) -> dict[int, float]:
        if row[-1] != "}":
            raise self.source.error("expected } at the end of a sparse row. Is the row cut off?", line)
        entries: dict[int, float] = {}
        body = row[1:-1].strip().removesuffix(",")
        if "," not in body and _SPACED.fullmatch(body):  # Weka also takes spaces between the pairs
            body = ",".join(pair[0] for pair in _ENTRY.finditer(body))
        for cell in _split_cells(self.source, line, body) if body else ():
            if not (match := _ENTRY.fullmatch(cell)):
                raise self.source.error(f"expected an index and a value, found {shown(cell)}.", line)
            if (column := int(match[1])) >= self.width:
                message = f"expected an index below {self.width}, the number of attributes; found {column}."
                raise self.source.error(message, line)
            if column in entries:
                raise self.source.error(f"expected each index once in a row, found {column} twice.", line)
            entries[column] = self._value(column, match[2], line)
        return entries

    def _value(self, column: int, cell: str, line: int | None) -> float:
        if cell == "?":
            return math.nan
        try:
            return self.converters[column](_unquote(cell))
        except (ValueError, KeyError):
            name, levels = self.attributes[column].name, self.attributes[column].levels
        with suppress(ValueError):
            if self.binary[column] and (value := number(cell)) in (0, 1):
                return value
        what, expected = shown(name), A_NUMBER
        if name in self.labels:
            what, expected = f"the label {shown(name)}", ON_OR_OFF
        if levels:
            expected = f"one of {listed(levels)}"
        raise self.source.error(f"expected {what} to be {expected}, found {shown(cell)}.", line)


def _binary(values: np.ndarray) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def parse_whole_pairs(text: str) -> tuple[np.ndarray, np.ndarray] | None:
    """The indices and values of "3 1,17 2", as most sparse ARFF rows are written. None for any other text."""
    characters = np.frombuffer(f",{text},".encode(), np.uint8)
    digits = characters - np.uint8(ord("0"))
    breaks = np.flatnonzero(digits > 9)
    marks, lengths = characters.take(breaks), np.diff(breaks) - 1
    if marks.tobytes() != b", " * (len(marks) // 2) + b"," or not 0 < lengths.min() <= lengths.max() < 10:
        return None
    numbers = []
    for ends, sizes in (breaks[1::2], lengths[::2].copy()), (breaks[2::2], lengths[1::2].copy()):
        total = np.zeros(len(ends), np.int32)
        for place in range(sizes.max()):
            total += digits.take(ends - (place + 1), mode="clip") * (sizes > place) * np.int32(10**place)
        numbers.append(total)
    return numbers[0], numbers[1]


def _parse_digits(rows: list[str], width: int) -> np.ndarray | None:
    """The values of rows such as "0,1,0", as most dense bags of words are written. None for any others."""
    if any(len(row) != 2 * width - 1 for row in rows):
        return None
    characters = np.frombuffer(",".join([*rows, ""]).encode("ascii", "replace"), np.uint8)
    digits = characters[::2] - np.uint8(ord("0"))
    return digits.reshape(-1, width) if digits.max() < 10 and (characters[1::2] == ord(",")).all() else None
