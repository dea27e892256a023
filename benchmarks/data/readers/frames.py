"""From a DataFrame, whichever format it came from, to a table of numbers and words."""

import itertools
import json
import math
import operator
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from benchmarks.data.readers.roles import Roles
from benchmarks.data.readers.table import IDENTIFIER, Table
from benchmarks.data.readers.values import (
    A_NUMBER,
    DATE,
    MISSING,
    ON_OR_OFF,
    SWITCHES,
    decimal_mark,
    looks_like_number,
    switch,
    written_number,
)
from benchmarks.data.source import Source, normal, shown

Kinds: TypeAlias = dict[str, str]  # What the first file of a dataset settles for a column holds for the rest.
Written: TypeAlias = tuple[int, np.ndarray, list[Any]]  # a column's place, codes and distinct cells

_SAMPLE = 500
_LONGEST_CATEGORY = 60


def to_table(
    source: Source,
    frame: pd.DataFrame,
    roles: Roles,
    kinds: Kinds,
    format: str,
    mark: str | None = None,
    delimiter: str = "",
) -> Table:
    """`frame` is indexed by the numbers of its lines. `kinds` gains the columns that it lacks."""
    lines = frame.index.to_numpy()
    kinds |= dict.fromkeys(roles.labels, "label") | dict.fromkeys(roles.verbatim, "verbatim")
    values = np.zeros(frame.shape, np.float32)
    written: dict[str, Written] = {}
    typed = []
    for place, (name, dtype) in enumerate(frame.dtypes.items()):
        if name in roles.unread:
            continue
        if dtype.kind in "biuf" and kinds.setdefault(name, "number") in ("number", "switch", "label"):
            typed.append(place)
        else:
            codes, distinct = _distinct(source, frame[name])
            written[name] = place, codes, distinct
            kinds.setdefault(name, _kind(name, (distinct[code] for code in codes)))
    with np.errstate(over="ignore"):
        values[:, typed] = frame.iloc[:, typed].to_numpy(np.float32, na_value=np.nan)
    for row, place in np.argwhere(np.isinf(values))[:1]:
        message = f"expected {shown(frame.columns[place])} to be {A_NUMBER}, found {frame.iat[row, place]}."
        raise source.error(message, lines[row])

    numeric = [column for name, column in written.items() if kinds[name] == "number"]
    mark = mark or _decimal_mark(source, numeric, lines, delimiter)
    if mark == ",":
        source.note("Numbers are read with decimal commas.")
    levels: dict[str, list[str]] = {}
    for name, (place, codes, distinct) in written.items():
        if kinds[name] in ("number", "switch", "label"):
            meanings = [_value(cell, kinds[name], mark) for cell in distinct]
            if None in meanings:
                wrong = meanings.index(None)
                expected, cell = _expected(kinds[name], mark), shown(_text(distinct[wrong]))
                line = lines[codes == wrong][0]
                raise source.error(f"expected {shown(name)} to be {expected}, found {cell}.", line)
        else:
            missing = {""} if kinds[name] == "verbatim" else MISSING
            texts = list(map(_text, distinct))
            levels[name] = list(dict.fromkeys(text for text in texts if text not in missing))
            position = {text: code for code, text in enumerate(levels[name])}
            meanings = [position.get(text, math.nan) for text in texts]
        values[:, place] = np.array(meanings)[codes]
    return Table(
        source=source,
        format=format,
        names=list(frame.columns),
        roles=roles,
        values=values,
        lines=lines,
        levels=levels,
        free_text={name for name in levels if kinds[name] == "text"},
        switches={name for name in written if kinds[name] == "switch"},
        blank_may_be_off=True,
    )


def _expected(kind: str, mark: str) -> str:
    if kind != "number":
        return ON_OR_OFF
    return f"{A_NUMBER}, with a decimal {'comma' if mark == ',' else 'point'} (or empty)"


def _distinct(source: Source, column: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """Each row's position among the column's distinct cells: numbers, or text with "" for no value."""
    objects = (
        column.to_numpy(object, na_value="", copy=True) if column.dtype.kind != "M" else column.astype(str)
    )
    try:
        codes, distinct = pd.factorize(objects, use_na_sentinel=False)
    except TypeError:  # lists cannot be hashed
        source.check_size("values in a row", max(map(operator.length_hint, objects)))
        codes, distinct = pd.factorize(np.array(list(map(_text, objects)), object))
    is_number = (int, float, np.number)
    return codes, [cell if isinstance(cell, is_number) and cell == cell else _text(cell) for cell in distinct]


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return normal(cell.strip())
    if pd.api.types.is_list_like(cell):
        return normal(json.dumps(cell, ensure_ascii=False, skipkeys=True, default=_for_json))
    if isinstance(cell, float | np.floating) and cell % 1 == 0:
        return str(int(cell))  # a missing cell turns a column of whole numbers into floats
    return "" if pd.isna(cell) else str(cell)


def _for_json(item: Any) -> Any:
    if hasattr(item, "tolist"):
        return item.tolist()
    return list(item) if isinstance(item, Iterable) else str(item)


def _kind(name: str, column: Iterable[Any]) -> str:
    filled = (cell for cell in map(_text, column) if cell not in MISSING)
    sample = list(itertools.islice(filled, _SAMPLE))
    numbers = sum(cell[0] not in "[{" and looks_like_number(cell) for cell in sample)
    if numbers < len(sample) and all(cell.lower() in SWITCHES for cell in sample):
        return "switch"
    # A stray word among numbers is an error to report, not a reason to make them categories.
    if numbers == len(sample) or (numbers >= len(sample) / 2 and not IDENTIFIER.fullmatch(name)):
        return "number"
    is_text = (len(cell) > _LONGEST_CATEGORY or cell[0] in "[{" or DATE.fullmatch(cell) for cell in sample)
    return "text" if any(is_text) else "category"


def _decimal_mark(source: Source, columns: list[Written], lines: np.ndarray, delimiter: str) -> str:
    written = (cell for *_, distinct in columns for cell in distinct if isinstance(cell, str))
    marked = list(itertools.islice((cell for cell in written if "," in cell or "." in cell), 10_000))
    marked = list(filter(looks_like_number, marked))
    if mark := decimal_mark(marked) or decimal_mark(marked[:1]):
        return mark
    # Points are the rule, except where semicolons suggest a country that writes 1.234 for 1234.
    if not (doubtful := [cell for cell in marked if "," in cell or delimiter == ";"]):
        return "."
    _, codes, distinct = next(column for column in columns if doubtful[0] in column[2])
    raise source.error(
        f"{shown(doubtful[0])} is ambiguous: its mark may start decimals or separate thousands. Save the "
        "file without thousands separators, and with more or fewer than three decimals.",
        lines[codes == distinct.index(doubtful[0])][0],
    )


def _value(cell: Any, kind: str, mark: str) -> float | None:
    """A cell's number, NaN if it is missing, or None if it is not of this kind."""
    if not isinstance(cell, str):
        cell, mark = str(cell + 0), "."
    if cell in MISSING:
        return math.nan
    if kind != "number" and (value := switch(cell)) is not None:
        return value
    try:
        return written_number(cell, mark)
    except ValueError:
        return SWITCHES[cell.lower()] if cell.lower() in ("true", "false") else None
