"""Telling the titles, the header and the data apart in a CSV file or a sheet."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from benchmarks.data.readers.dataset import Options, as_list
from benchmarks.data.readers.roles import Roles, assign_roles, label_count, numbered_twice
from benchmarks.data.readers.values import MISSING, looks_like_value, switch
from benchmarks.data.source import Source, blocks, listed, shown

Row: TypeAlias = tuple[int, list[str]]

SAMPLE_ROWS = 200
_UNIT = re.compile(r"[-–—]+|\(.*\)|\[.*\]")
_TOTAL = re.compile(r"(?i)((grand )?totals?|sum|summe|gesamt|average|mean):?")


@dataclass(frozen=True, kw_only=True)
class Header:
    columns: dict[int, str]  # by position, without the empty ones
    is_named: bool
    roles: Roles
    first_row: int


def split_header(
    source: Source, rows: Iterator[Row], options: Options
) -> tuple[Header, list[Row], Iterator[Row]]:
    """The header, the first rows as a sample, and the rows of data."""
    rows = _filled(source, rows, are_new=options.like is not None)
    sample = next(blocks(itertools.islice(rows, SAMPLE_ROWS), 2**20), [])
    header = _find_header(source, sample, options)
    rows = _data(source, itertools.chain(sample, rows), header)
    return header, sample, rows if options.like else _without_total(source, rows, header)


def _without_total(source: Source, rows: Iterator[Row], header: Header) -> Iterator[Row]:
    """A spreadsheet's last row may sum up the others. It would pass for a row to which no label applies."""
    last = next(rows)
    for row in rows:
        yield last
        last = row
    number, cells = last
    labels = {header.roles.tags, *header.roles.labels}
    first = next(filter(None, map(str.strip, cells)))
    has_label = any(cells[place].strip() for place, name in header.columns.items() if name in labels)
    if _TOTAL.fullmatch(first) and not has_label and number > header.first_row:
        source.warn(f"{source.unit.title()} {number} is dropped, since it seems to sum up the others.")
    else:
        yield last


def _filled(source: Source, rows: Iterator[Row], *, are_new: bool) -> Iterator[Row]:
    """Without blank rows. New rows keep their places though every cell is empty."""
    has_started = has_gap = False
    for number, row in rows:
        source.check_size("columns", len(row), number)
        if any(map(str.strip, row)) or (row and are_new):
            if has_gap and are_new and len(row) == 1:
                source.warn('Blank lines are skipped. For a row whose only cell is empty, write "".')
            has_started = True
            yield number, row
        else:
            has_gap = has_started


def _data(source: Source, rows: Iterable[Row], header: Header) -> Iterator[Row]:
    """The rows below the header, each with a cell for each column and no other."""
    names, is_empty = None, True
    width, needed = len(header.columns), max(header.columns, default=0) + 1
    for number, row in rows:
        if number < header.first_row:
            names = row if header.is_named and len(row) > 1 and re.search(r"[^\W\d]", "".join(row)) else None
        elif row == names:  # Files that were joined end to end each bring their header.
            source.warn(f"{source.unit.title()} {number} is dropped, since it repeats the header.")
        else:
            stray = (cell.strip() for place, cell in enumerate(row) if place not in header.columns)
            if len(row) < needed or (len(row) > width and any(stray)):
                raise source.error(f"expected {width} cells, one for each column; found {len(row)}.", number)
            is_empty = False
            yield number, row
    if is_empty:
        raise source.error("expected rows of data, found none.")


def _find_header(source: Source, rows: list[Row], options: Options) -> Header:
    rows = [(number, [cell.strip() for cell in row]) for number, row in rows]
    start = _first_full_row(rows, options)
    titles, rows = rows[:start], rows[start:]
    if not rows:
        raise source.error("expected rows of data, found none.")
    number, names = rows[0]
    if len(names) < 2 and options.like is None:
        message = f"expected columns with commas, semicolons or tabs between them, found {shown(names[0])}."
        raise source.error(message, number)
    is_named = _is_header(source, rows, options)
    while titles and not is_named and _is_data(source, titles[-1], [row for _, row in rows], options):
        rows.insert(0, titles.pop())
    for number, row in titles:
        title = " ".join(filter(None, row))
        source.warn(f"{source.unit.title()} {number} is dropped as a title: {shown(title)}.")
    number, names = rows[0]
    if not is_named:
        source.note("The first row is read as data, since it does not look like a header.")
    elif names[0].startswith("#") and not any(name.startswith("#") for name in names[1:]):
        names[0] = names[0].lstrip("# ") or "#"  # numpy.savetxt makes a comment of the header
    used = {place for _, row in rows for place, cell in enumerate(row) if cell}
    columns = {place: name or f"Unnamed: {place}" for place, name in enumerate(names) if place in used}
    if not is_named:
        columns = dict(zip(columns, _by_position(source, list(columns), options), strict=True))
    elif numbered_twice(list(columns.values()), options):
        source.warn(f"{source.unit.title()} {number} is dropped, since it seems to number the columns.")
        columns |= {place: f"column{place + 1}" for place in columns if names[place]}
    elif columns.get(0) == "Unnamed: 0" and "Unnamed: 0" in names:
        columns[0] = ""  # pandas has saved it twice
    roles = assign_roles(source, list(columns.values()), options, lone_tags=True)
    tags = [place for place, name in columns.items() if name == roles.tags]
    if is_named and len(rows) > 2 and _holds_units(rows[1][1], [row for _, row in rows[2:]], tags):
        found = listed(filter(None, rows[1][1]))
        raise source.error(f"expected data, found what seems a row of units: {found}. Delete it.", rows[1][0])
    return Header(columns=columns, is_named=is_named, roles=roles, first_row=number + is_named)


def _first_full_row(rows: list[Row], options: Options) -> int:
    """The place of the first row that does not look like a title."""
    # Empty columns that a spreadsheet saves beside the table must not make the header look sparse.
    filled = [[cell for cell in row if cell] for _, row in rows]
    widths = Counter(len(row) for _, row in rows if len(row) > 1)
    fullest = min(max(widths, key=lambda w: (widths[w], w), default=1), max(map(len, filled), default=0))
    for place, (_, row) in enumerate(rows[:-1]):
        here, below = filled[place : place + 2]
        words_follow = len(below) > 1 and not any(map(looks_like_value, below))
        if any(map(looks_like_value, here[:1])) and not words_follow:
            return place
        is_sparse = len(here) <= fullest // 2
        is_short = bool(row[0]) and len(here) < len(below)
        is_comment = row[0].startswith("#") and not _recurs(row, [other for _, other in rows[place + 1 :]])
        if not (is_sparse or (words_follow and (is_short or is_comment))) or not _may_be_title(row, options):
            return place
    return max(len(rows) - 1, 0)


def _is_data(source: Source, sparse_row: Row, below: list[list[str]], options: Options) -> bool:
    """Whether a row with many gaps, above a table without a header, is its first row and no title."""
    number, row = sparse_row
    if len(row) < len(below[0]) or _words_above_values(row, below):
        return False
    labels = _label_places(row, below, options)
    if any(cell for place, cell in enumerate(row) if place in labels) or _recurs(row, below):
        return True
    raise source.error(
        f"{shown(' '.join(filter(None, row)))} may be a title or a row without labels. Delete a title, or "
        "put a header above the first row.",
        number,
    )


def _holds_units(row: list[str], below: list[list[str]], tags: list[int]) -> bool:
    """Whether a row describes the columns. Beside text, it would pass for a row without labels."""
    filled = {place: cell for place, cell in enumerate(row) if cell}
    if not filled or any(looks_like_value(cell) or len(cell.split()) > 3 for cell in row):
        return False
    if any(_holds_tags(filled.get(place, ""), _column(below, place)) for place in tags):
        return False
    return _words_above_values(row, below) or all(
        _UNIT.fullmatch(cell) and not any(map(_UNIT.match, _column(below, place)))
        for place, cell in filled.items()
    )


def _words_above_values(row: list[str], below: list[list[str]]) -> bool:
    words = (place for place, cell in enumerate(row) if cell not in MISSING and not _is_value(cell))
    columns = ({*_column(below, place)} - MISSING for place in words)
    return any(column and all(map(looks_like_value, column)) for column in columns)


def _recurs(row: list[str], below: list[list[str]]) -> bool:
    """Whether a cell of the row stands again in its column, in a row of the same length."""
    alike = (other for other in below if len(other) == len(row))
    return any(cell and cell == again for other in alike for cell, again in zip(row, other, strict=True))


def _is_value(cell: str) -> bool:
    return looks_like_value(cell) or switch(cell) is not None


def _label_places(first: list[str], below: list[list[str]], options: Options) -> list[int]:
    """Where a count, or names such as column2, put the labels."""
    if (count := label_count(options.labels)) is None:
        return [int(number) - 1 for number in re.findall(r"column([1-9]\d{0,8})", str(options.labels))]
    places = [place for place, cell in enumerate(first) if cell or any(_column(below, place))]
    return places[:count] if count > 0 else places[count:]


def _may_be_title(row: list[str], options: Options) -> bool:
    """Whether the options leave room for this row to be a title: it is none if it names what they name."""
    if like := options.like:
        return like["named"] and not {*like["features"], *as_list(like["text"])} <= {*row}
    return not (len(row) > 1 and all(row) and options.labels in [row[0].lstrip("# "), *row])


def _is_header(source: Source, rows: list[Row], options: Options) -> bool:
    first, below = rows[0][1], [row for _, row in rows[1:]]
    if options.like:
        return options.like["named"] or {*first} <= {*options.like["columns"]}
    if label_count(options.labels) is None:
        return options.labels in first or not re.fullmatch(r"column\d+(,\s*column\d+)*", str(options.labels))

    places = _label_places(first, below, options)
    labels = [first[place] for place in places] or [""]
    others = [cell for place, cell in enumerate(first) if cell and place not in places]
    has_tags = len(places) == 1 and _holds_tags(labels[0], _column(below, places[0]))
    is_value = list(map(looks_like_value, labels))
    if _numbered([*filter(None, first)], 3) or (_numbered(others, 3) and _numbered(labels, 1)):
        return True
    if _numbered(others, 2) and not (any(is_value) or has_tags or {*labels} <= MISSING):
        return True
    is_on_or_off = any(labels) and all(switch(cell) is not None for cell in labels if cell)
    # They may yet be names, such as y and n, or pandas's 0 and 1.
    cannot_be_names = "" in labels or (all(is_value) and labels != ["0", "1"])
    if is_on_or_off and (cannot_be_names or any(map(looks_like_value, others))):
        return False
    if below and any(map(_names_a_value, first, below[0])):
        return True
    if has_tags or {*labels} <= MISSING - {""}:
        return False

    if len(labels) > 1 or not labels[0] or any(is_value):
        return not any(looks_like_value(cell) or len(cell.split()) > 3 for cell in first)
    if not below or re.fullmatch(r"(?i)(tag|label|target)s?", labels[0]):
        return True
    raise source.error(
        f"this may be a header or a row of data. Give --labels {shown(labels[0])} for a header, or --labels "
        f"column{places[0] + 1} for data.",
        rows[0][0],
    )


def _column(rows: list[list[str]], place: int) -> list[str]:
    return [row[place] for row in rows if place < len(row)]


def _holds_tags(cell: str, column: list[str]) -> bool:
    """Whether a cell is a list, or shares a word with the cells below it."""
    words = set(re.findall(r"\w+", " ".join(column)))
    return cell.startswith("[") or not words.isdisjoint(re.findall(r"\w+", cell))


def _names_a_value(cell: str, below: str) -> bool:
    is_word = cell not in MISSING and cell[0] not in "[({" and not looks_like_value(cell)
    return is_word and looks_like_value(below)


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
