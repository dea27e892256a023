"""Mulan's and MEKA's ARFF, dense or sparse.

A block of ordinary rows goes through NumPy's parser. Any other block is read cell by cell, which handles
quotes and missing values and finds the line at fault.
"""

import math
import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from scipy import sparse

from benchmarks.data.readers.arff_header import (
    QUOTED,
    Attribute,
    read_header,
    split_cells,
    statements,
    unquote,
)
from benchmarks.data.readers.dataset import Dataset, Matrix, Options
from benchmarks.data.readers.roles import Roles, assign_roles
from benchmarks.data.readers.source import Line, Source, blocks, listed, shown
from benchmarks.data.readers.table import Table, stack, to_datasets
from benchmarks.data.readers.values import (
    A_NUMBER,
    ON_OR_OFF,
    SWITCHES,
    in_range,
    number,
    number_or_switch,
    parse_digits,
    parse_pairs,
    parse_whole_pairs,
    sparse_rows,
)

_MEKA_COUNT = re.compile(r"[\s:'\"]-C\s+(-?[0-9]{1,9})\b")
_WEIGHT = re.compile(r",\s*+\{\s*+[0-9.eE+-]++\s*+\}\Z")
_ENTRY = re.compile(rf"([0-9]{{1,18}})\s++({QUOTED}|[^\s'\"]\S*+)")
_SPACED = re.compile(rf"(?:{_ENTRY.pattern}\s*+)++")


def read(sources: list[Source], options: Options) -> list[Dataset]:
    return to_datasets([_table(source, options) for source in sources], options)


def _table(source: Source, options: Options) -> Table:
    lines = statements(source.lines())
    relation, attributes = read_header(source, lines)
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
    return Table(
        source=source,
        format="MEKA ARFF" if meka else "Mulan ARFF",
        names=names,
        roles=roles,
        values=stack(source, parts),
        lines=np.array(numbers),
        levels={name: list(codes) for name, codes in parser.codes.items()},
        free_text={attribute.name for attribute in attributes if attribute.kind == "text"},
        switches={a.name for a in attributes if a.levels and a.name not in parser.codes},
    )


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
        if self.plain.all() and (digits := parse_digits(rows, self.width)) is not None:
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
        cells = split_cells(self.source, line, row)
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
        for cell in split_cells(self.source, line, body) if body else ():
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
            return self.converters[column](unquote(cell))
        except (ValueError, KeyError):
            name, levels = self.attributes[column].name, self.attributes[column].levels
        with suppress(ValueError):
            if self.binary[column] and (value := number(cell)) in (0, 1):
                return value
        what, expected = (
            (f"the label {shown(name)}", ON_OR_OFF) if name in self.labels else (shown(name), A_NUMBER)
        )
        if levels:
            expected = f"one of {listed(levels)}"
        raise self.source.error(f"expected {what} to be {expected}, found {shown(cell)}.", line)


def _binary(values: np.ndarray) -> bool:
    return bool(((values == 0) | (values == 1)).all())
