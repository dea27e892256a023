"""Finding the header among the first rows of a CSV file or a sheet."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import TypeAlias

from benchmarks.data.readers.cells import MISSING, looks_like_value, switch
from benchmarks.data.readers.dataset import Options
from benchmarks.data.readers.roles import Roles, assign_roles, label_count, numbered_twice
from benchmarks.data.readers.source import Source, shown

Row: TypeAlias = tuple[int, list[str]]

SAMPLE_ROWS = 200


@dataclass(frozen=True, kw_only=True)
class Header:
    columns: dict[int, str]  # by position, without the empty ones
    width: int
    is_named: bool
    roles: Roles
    first_row: int

    def check(self, source: Source, number: int, row: list[str]) -> None:
        whole = len(row) == self.width == len(self.columns)
        stray = (cell.strip() for place, cell in enumerate(row) if place not in self.columns)
        if not whole and (len(row) <= max(self.columns) or any(stray)):
            message = f"expected {len(self.columns)} cells, one for each column; found {len(row)}."
            raise source.error(message, number)


def find_header(source: Source, rows: list[Row], options: Options) -> Header:
    rows = _without_title(source, [(number, [cell.strip() for cell in row]) for number, row in rows], options)
    if not rows:
        raise source.error("expected rows of data, found none.")
    number, names = rows[0][0], list(rows[0][1])
    if len(names) < 2 and options.like is None:
        message = f"expected columns with commas, semicolons or tabs between them, found {shown(names[0])}."
        raise source.error(message, number)
    is_named = _is_header(source, rows, options)
    data = rows[is_named:]
    if not is_named:
        source.note("The first row is read as data, since it does not look like a header.")
    elif names[0].startswith("#") and not any(name.startswith("#") for name in names[1:]):
        names[0] = names[0].lstrip("# ") or "#"  # numpy.savetxt makes a comment of the header
    used = {place for _, row in data for place, cell in enumerate(row) if cell}
    columns = {p: name or f"Unnamed: {p}" for p, name in enumerate(names) if name or p in used}
    if not is_named:
        columns = dict(zip(columns, _by_position(source, list(columns), options), strict=True))
    elif numbered_twice(list(columns.values()), options):
        source.warn(f"{source.unit.title()} {number} is dropped, since it seems to number the columns.")
        columns |= {place: f"column{place + 1}" for place in columns if names[place]}
    elif columns.get(0) == "Unnamed: 0" and "Unnamed: 0" in names:
        columns[0] = ""  # pandas has saved it twice
    return Header(
        columns=columns,
        width=len(names),
        is_named=is_named,
        roles=assign_roles(source, list(columns.values()), options, lone_tags=True),
        first_row=number + is_named,
    )


def _without_title(source: Source, rows: list[Row], options: Options) -> list[Row]:
    # Empty columns that a spreadsheet saves beside the table must not make the header look sparse.
    filled = [[cell for cell in row if cell] for _, row in rows]
    widths = Counter(len(row) for _, row in rows if len(row) > 1)
    fullest = min(max(widths, key=lambda w: (widths[w], w), default=1), max(map(len, filled), default=0))
    for place, (number, row) in enumerate(rows[:-1]):
        here, below = filled[place : place + 2]
        words_follow = len(below) > 1 and not any(map(looks_like_value, below))
        narrow = words_follow and ((len(here) < len(below) and row[0]) or row[0].startswith("#"))
        is_data = any(map(looks_like_value, here[:1])) and not words_follow
        if is_data or not (len(here) <= fullest // 2 or narrow) or not _may_be_title(row, options):
            return rows[place:]
        source.warn(f"{source.unit.title()} {number} is dropped as a title: {shown(' '.join(here))}.")
    return rows[-1:]


def _may_be_title(row: list[str], options: Options) -> bool:
    """Whether the options leave room for this row to be a title: it is none if it names what they name."""
    if like := options.like:
        return like["named"] and not {*like["features"], like["text"]} - {None} <= {*row}
    return not (len(row) > 1 and all(row) and options.labels in [row[0].lstrip("# "), *row])


def _is_header(source: Source, rows: list[Row], options: Options) -> bool:
    first, below = rows[0][1], [row for _, row in rows[1:]]
    if options.like:
        return options.like["named"] or {*first} <= {*options.like["columns"]}
    if (count := label_count(options.labels)) is None:
        return options.labels in first or not re.fullmatch(r"column\d+(,\s*column\d+)*", str(options.labels))
    places = [place for place, cell in enumerate(first) if cell or any(any(r[place:][:1]) for r in below)]
    labels = places[:count] if count > 0 else places[count:]
    others = [first[place] for place in places if place not in labels and first[place]]
    marks = [first[place] for place in labels] or [""]
    tags = {tag for row in below for p in labels for cell in row[p:][:1] for tag in re.findall(r"\w+", cell)}
    is_tags = len(marks) == 1 and (marks[0][:1] == "[" or not tags.isdisjoint(re.findall(r"\w+", marks[0])))
    values = list(map(looks_like_value, marks))
    if _numbered([*filter(None, first)], 3) or (_numbered(others, 3) and _numbered(marks, 1)):
        return True
    if _numbered(others, 2) and not (any(values) or is_tags or {*marks} <= MISSING):
        return True
    is_on_or_off = all(switch(mark) is not None for mark in marks)
    if is_on_or_off and (any(map(looks_like_value, others)) or (all(values) and marks != ["0", "1"])):
        return False
    pairs = zip(first, below[0] if below else [], strict=False)
    above_values = (name for name, cell in pairs if looks_like_value(cell) and name not in MISSING)
    has_names = any(name[0] not in "[({" and not looks_like_value(name) for name in above_values)
    if has_names or is_tags or {*marks} <= MISSING - {""}:
        return has_names
    is_named = not any(looks_like_value(cell) or len(cell.split()) > 3 for cell in first)
    if len(marks) == 1 and marks[0] and not any(values):
        if re.fullmatch(r"(?i)(tag|label|target)s?", marks[0]):
            return True
        column = f"column{labels[0] + 1}"
        taken, other = ("the header", column) if is_named else ("data", marks[0])
        source.warn(f"The first row is taken for {taken}, by a guess. If it is not, give --labels {other}.")
    return is_named


def _numbered(cells: list[str], fewest: int) -> bool:
    """Whether the cells are 0, 1, 2 and so on, as pandas calls the columns that have no names."""
    return cells == list(map(str, range(max(len(cells), fewest))))


def _by_position(source: Source, places: list[int], options: Options) -> list[str]:
    """Names for a file without a header. New rows may lack the labels' columns."""
    if not (like := options.like):
        return [f"column{place + 1}" for place in places]
    inputs = [name for name in like["columns"] if name not in like["labels"]]
    if len(places) not in (len(inputs), len(like["columns"])):
        expected = f"{len(like['columns'])} columns, or {len(inputs)} without the labels"
        raise source.error(f"has no header, so expected {expected}; found {len(places)}.")
    return inputs if len(places) == len(inputs) else like["columns"]
