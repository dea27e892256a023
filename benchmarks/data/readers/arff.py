"""Mulan's and MEKA's ARFF, dense or sparse.

A block of ordinary rows goes through NumPy's parser. Any other is read cell by cell, which finds the line at
fault.
"""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from benchmarks.data.readers.dataset import Dataset, Matrix, Options
from benchmarks.data.readers.matrices import sparse_rows, stack_blocks
from benchmarks.data.readers.roles import assign_roles
from benchmarks.data.readers.table import Table, to_datasets
from benchmarks.data.readers.values import A_NUMBER, LARGEST, ON_OR_OFF, QUOTED, SWITCHES, number, parse_pairs
from benchmarks.data.source import Line, Source, listed, shown

_SPACED = re.compile(rf"""({QUOTED}|[^\s,'"][^\s,]*+)\s*+,?""")
_CELL = re.compile(rf"""\s*+({QUOTED}|[^\s,'"][^,]*+)\s*+(?:,|\Z)""")
_ENTRY = re.compile(rf"\s*+([0-9]{{1,18}})\s++{_SPACED.pattern}")
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s++({QUOTED}|[^\s{{'\"][^\s{{]*+)\s*+(.+)")
_BEFORE_COMMENT = re.compile(rf"(?:(?<![^\s,{{])(?:{QUOTED})|\\.|[^%])*+")
_MEKA_COUNT = re.compile(r"[\s:'\"]-C\s+(-?[0-9]{1,9})\b")
_WEIGHT = re.compile(r",\s*+\{\s*+([0-9.eE+-]++)\s*+\}\Z")
_MISSING = re.compile(r"(?<![^,])\s*+\?\s*+(?![^,])")
_NAN = re.compile(r"(?i)\bnan\b")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC = ("numeric", "real", "integer")


class Attribute(NamedTuple):
    name: str
    is_numeric: bool
    levels: list[str]  # of a nominal attribute


def read(sources: list[Source], options: Options) -> list[Dataset]:
    return to_datasets([_table(source, options) for source in sources], options)


def _table(source: Source, options: Options) -> Table:
    lines = _statements(source)
    relation, attributes = _read_header(source, lines)
    names = [attribute.name for attribute in attributes]
    meka = _MEKA_COUNT.search(relation)
    roles = assign_roles(source, names, options, default=int(meka[1]) if meka else None)
    known = options.like["features"] if options.like else {}
    words = roles.verbatim | {name for name in known if isinstance(known[name], list)}
    parser = _RowParser(source, attributes, set(roles.labels), words)
    values, numbers = stack_blocks(source, lines, parser.parse)
    return Table(
        source=source,
        format="MEKA ARFF" if meka else "Mulan ARFF",
        names=names,
        roles=roles,
        values=values,
        lines=numbers,
        levels={name: list(codes) for name, codes in parser.codes.items()},
        free_text={name for name, is_numeric, levels in attributes if not (is_numeric or levels)},
        switches={name for name, _, levels in attributes if levels and name not in parser.codes},
    )


def _statements(source: Source) -> Iterator[Line]:
    """The lines that say something, without their comments."""
    for line_number, line in source.lines():
        if "%" in line and (before := _BEFORE_COMMENT.match(line)):
            line = before[0]
        if line := line.strip():
            yield line_number, line


def _read_header(source: Source, lines: Iterator[Line]) -> tuple[str, list[Attribute]]:
    """The line of @relation, and the attributes. Consumes `lines` up to @data."""
    relation, attributes, line_number = "", [], None
    for line_number, line in lines:
        if match := _ATTRIBUTE.fullmatch(line):
            attributes.append(_attribute(source, line_number, _unquote(match[1]), match[2]))
            source.check_size("attributes", len(attributes), line_number)
        elif line.lower().startswith("@relation"):
            relation = line
        elif line.lower() == "@data" and attributes:
            return relation, attributes
        else:
            message = f"expected @relation, lines of '@attribute NAME TYPE', then @data; found {shown(line)}."
            raise source.error(message, line_number)
    raise source.error("expected @data and the rows, found the end of the file.", line_number)


def _attribute(source: Source, line: int, name: str, declared: str) -> Attribute:
    if declared[0] + declared[-1] == "{}":
        levels = map(_unquote, _values(source, line, declared[1:-1].strip()))
        return Attribute(name, False, list(dict.fromkeys(levels)))
    if (kind := declared.split()[0].lower()) not in (*_NUMERIC, "string", "date"):
        expected = f"the type of {shown(name)} (numeric, real, integer, string, date or {{values}})"
        raise source.error(f"expected {expected}, found {shown(declared)}.", line)
    return Attribute(name, kind in _NUMERIC, [])


def _values(source: Source, line: int, text: str) -> list[str]:
    """The values of a row or a declaration, still in their quotes."""
    has_commas = "," in re.sub(QUOTED, "", text).removesuffix(",")  # Weka also takes spaces between values.
    if (cells := _all_matches(_CELL if has_commas else _SPACED, text)) is None:
        message = f"expected a value before each comma, and a closing quote to each quote, in {shown(text)}."
        raise source.error(message, line)
    return [cell.rstrip() for cell in cells]


def _all_matches(pattern: re.Pattern[str], text: str) -> list[Any] | None:
    """The pattern's matches, if they make up the whole text."""
    return pattern.findall(text) if re.fullmatch(f"(?:{pattern.pattern})*+", text) else None


def _unquote(word: str) -> str:
    """Backslashes escape only inside quotes: bare, TAG_m\\'usica is a name as it stands."""
    if not word.startswith(("'", '"')):
        return word
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), word[1:-1])


def _number_or_switch(word: str) -> float:
    return SWITCHES[word.lower()] if word.lower() in SWITCHES else number(word)


def _are_right(values: np.ndarray, is_binary: np.ndarray) -> bool:
    binary = values[..., is_binary]
    return bool((np.abs(values) <= LARGEST).all() and ((binary == 0) | (binary == 1)).all())


class _RowParser:
    """Turns rows into numbers. A word becomes its position among the `codes` of its attribute."""

    def __init__(
        self, source: Source, attributes: list[Attribute], labels: set[str], words: set[str]
    ) -> None:
        self.source, self.attributes, self.labels, self.words = source, attributes, labels, words
        self.width = len(attributes)
        self.codes: dict[str, dict[str, int]] = {}
        self.converters = [self._converter(*attribute) for attribute in attributes]
        holds_numbers = np.array([attribute.name not in self.codes for attribute in attributes])
        self.is_binary = holds_numbers & [set(attribute.levels) == {"0", "1"} for attribute in attributes]
        self.is_plain = self.is_binary | (holds_numbers & [attribute.is_numeric for attribute in attributes])
        # What a sparse row omits is the attribute's first value, which is not always zero: {YES,NO}.
        self.defaults = {
            column: repr(attribute.levels[0])
            for column, attribute in enumerate(attributes)
            if attribute.levels and self.converters[column](attribute.levels[0])
        }

    def _converter(self, name: str, is_numeric: bool, levels: list[str]) -> Callable[[str], float]:
        is_switch = levels and all(level.lower() in SWITCHES for level in levels)
        if name in self.labels and not levels:
            return _number_or_switch
        if name in self.labels or (is_switch and name not in self.words):
            try:
                return {level: _number_or_switch(level) for level in levels}.__getitem__
            except ValueError:
                message = f"expected the label {shown(name)} to be {ON_OR_OFF}, found {listed(levels)}."
                raise self.source.error(message) from None
        if is_numeric and name not in self.words:
            return number
        omitted = "0" if is_numeric else ""
        codes = self.codes[name] = {level: code for code, level in enumerate(levels or [omitted])}
        return codes.__getitem__ if levels else lambda word: codes.setdefault(word, len(codes))

    def parse(self, block: list[Line]) -> Matrix:
        lines = [line for line, _ in block]
        rows = [row.removesuffix(",") for _, row in block]  # MOA ends each row with a comma.
        is_sparse = any(row.startswith("{") for row in rows)
        with suppress(ValueError):
            return self._sparse(lines, rows) if is_sparse else self._dense(rows)
        columns, values, counts = [], [], []
        for line, row in zip(lines, rows, strict=True):
            entries = self._entries(line, row.rstrip())
            columns += [column for column, _ in entries]
            values += [self._value(column, cell, line) for column, cell in entries]
            counts.append(len(entries))
        matrix = sparse_rows(self.source, np.array(columns), np.array(values), counts, lines, self.width)
        return matrix if is_sparse else matrix.toarray()

    def _dense(self, rows: list[str]) -> np.ndarray:
        def converter(column: int) -> Callable[[str], float]:
            @cache
            def convert(cell: str) -> float:
                [value] = _values(self.source, 0, cell.strip())  # NumPy cuts at a comma within quotes too.
                return math.nan if value == "nan" else self._value(column, value, 0)

            return convert

        if not all(rows) or any("nan" in row.lower() and _NAN.search(row) for row in rows):
            raise ValueError("not ordinary rows")
        rows = [_MISSING.sub("nan", row) if "?" in row else row for row in rows]
        converters: Any = {column: converter(column) for column in np.flatnonzero(~self.is_plain).tolist()}
        values = np.loadtxt(rows, delimiter=",", comments=None, converters=converters, ndmin=2)
        known = np.where(np.isnan(values), 0, values)
        if values.shape[1] != self.width or not _are_right(known, self.is_binary):
            raise ValueError("not ordinary rows")
        return values.astype(np.float32)

    def _sparse(self, lines: list[int], rows: list[str]) -> Matrix:
        if self.defaults or not all(row[:1] + row[-1:] == "{}" for row in rows):
            raise ValueError("not ordinary rows")
        bodies = [row[1:-1] for row in rows]
        pairs = parse_pairs(",".join(filter(None, bodies)).split(","), None)
        if pairs is None or (pairs[0] >= self.width).any():
            raise ValueError("not ordinary rows")
        columns, values = pairs
        if not (self.is_plain[columns].all() and _are_right(values, self.is_binary[columns])):
            raise ValueError("not ordinary rows")
        counts = [body.count(",") + bool(body) for body in bodies]
        return sparse_rows(self.source, columns, values, counts, lines, self.width)

    def _entries(self, line: int, row: str) -> list[tuple[int, str]]:
        if row.endswith("}") and (weight := _WEIGHT.search(row)):
            if not re.fullmatch(r"1(\.0*)?", weight[1]):
                message = f"the row has the weight {weight[1]}, and no method takes weights. Delete them."
                raise self.source.error(message, line)
            row = row[: weight.start()].rstrip()
        if not row.startswith("{"):
            if len(cells := _values(self.source, line, row)) != self.width:
                raise self.source.error(f"expected {self.width} values, found {len(cells)}.", line)
            return list(enumerate(cells))
        if row[-1] != "}":
            raise self.source.error("expected } at the end of a sparse row. Is the row cut off?", line)
        if (pairs := _all_matches(_ENTRY, row[1:-1].strip())) is None:
            raise self.source.error(f"expected an index and a value in each pair of {shown(row)}.", line)
        entries = [(int(column), cell) for column, cell in pairs]
        if (last := max(entries, default=[0])[0]) >= self.width:
            message = f"expected an index below {self.width}, the number of attributes; found {last}."
            raise self.source.error(message, line)
        return entries + [(column, self.defaults[column]) for column in self.defaults.keys() - dict(entries)]

    def _value(self, column: int, cell: str, line: int) -> float:
        try:
            return math.nan if cell == "?" else self.converters[column](_unquote(cell))
        except (ValueError, KeyError):
            name, _, levels = self.attributes[column]
        with suppress(ValueError):
            if self.is_binary[column] and number(cell) in (0, 1):
                return number(cell)
        what, expected = ("the label ", ON_OR_OFF) if name in self.labels else ("", A_NUMBER)
        expected = f"one of {listed(levels)}" if levels else expected
        raise self.source.error(f"expected {what}{shown(name)} to be {expected}, found {shown(cell)}.", line)
