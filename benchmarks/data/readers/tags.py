"""Labels written in one column: as lists, as 0/1 vectors, or as names with a separator."""

import ast
import itertools
import json
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from benchmarks.data.readers.dataset import option_name
from benchmarks.data.readers.values import MISSING, ON_OR_OFF, QUOTED, switch
from benchmarks.data.source import Source, listed, normal, shown

Column: TypeAlias = tuple[Source, np.ndarray, list[str]]  # one file's lines and cells
Tags: TypeAlias = dict[str, list[str]]  # by the text of a cell
Refusal: TypeAlias = Callable[[str, str], Exception]  # from a cell and what was expected of it

# In order of precedence: a tag may hold a comma or a space, as "Administration, Oral" does.
_SEPARATORS = {";": "semicolons", "|": "bars", "\n": "line breaks", ",": "commas", " ": "spaces"}
_OPENS_A_LIST = re.compile(r"""[\[({]\s*['"{]|\[[\d\s,.]*$""")
_NUMBER = re.compile(r"-?\d+\.?\d*(e[-+]?\d+)?")
# Lists, as JSON, Python, NumPy, R and PostgreSQL write them.
_CALL = re.compile(r"(?s)(?:np\.)?(?:array|tensor|frozenset|set|list)\((.*?)(?:,\s*dtype=[^()]*)?\)")
_NAME = re.compile(rf"(?s)(?<![^\s,:(\[{{])[ub]?(?:{QUOTED})")
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)|np\.(True|False)_")
# The patterns below see a list in which each quoted name has become a lone _SLOT.
_SLOT = "\0"
_LITERAL = re.compile(rf"{_SLOT}|[-+]?[\d.]++(?:e[-+]?\d+)?|[Tt]rue|[Ff]alse|None|null|nan|NaN")
_OTHER_FORMS = {
    "a list cut short by '...'": r"(?:^|[\s,])\.\.\.(?:[\s,]|$)",
    "a list of objects": r"^\s*\{",
    "an object with keys and values": rf"^\s*(?:{_SLOT}\s*:|\w+:\s*(?:{_SLOT}|[\d.]++\s*+(?:,|$)))",
    "a list of lists": rf"^\s*(?:\[|\(\s*+(?:{_SLOT}|\d+\s*,))",
    "a list whose quotes or brackets do not match": r"""[\[\]{}]|(?:^|,)\s*+['"]""",
}
_NOTHING = ("None", "null", "nan", "NaN")


def read_tags(
    name: str, columns: list[Column], separator: str | None
) -> tuple[list[str], list[sparse.csr_matrix]]:
    """The labels of all files, and each file's label matrix."""

    def refusal(cell: str, message: str) -> Exception:
        source, lines, cells = next(column for column in columns if cell in column[2])
        return source.error(message, lines[cells.index(cell)])

    first = columns[0][0]
    every = list(dict.fromkeys(cell for *_, cells in columns for cell in cells))
    filled = [cell for cell in every if cell not in MISSING and cell != "None"]
    if separator is None and _is_one_label(filled):
        return [name], _matrices(columns, _one_label(name, every, refusal), 1)
    tags, how = _lists(name, filled, separator, refusal) or _separated(first, name, filled, separator)
    if vectors := _vectors(name, tags, refusal):
        width = len(tags[next(iter(vectors))])
        first.note(f"Each cell of the column {shown(name)} is a vector of {width:,} labels, on or off.")
        return list(map(str, range(width))), _matrices(columns, vectors, width)
    if not (names := sorted({tag for row in tags.values() for tag in row})):
        raise first.error(f"expected tags in the column {shown(name)}, found none.")
    for source, *_ in columns:
        source.check_size("labels", len(names))
        source.note(f"The labels are the tags in the column {shown(name)}, {how}.")
    note_spellings(first, name, names)
    if both := [cell for cell in every if cell in names and cell not in tags]:
        first.warn(
            f"{listed(both)} is a tag beside others, but alone in a cell it means a row without labels."
        )
    if separator is None:
        _warn_of_a_separator(first, names, several=any(len(row) > 1 for row in tags.values()))
    position = {tag: column for column, tag in enumerate(names)}
    return names, _matrices(
        columns, {cell: set(map(position.get, row)) for cell, row in tags.items()}, len(names)
    )


def note_spellings(source: Source, name: str, words: list[str]) -> None:
    """Warn of words such as "Red" and "red.", which may be one thing typed twice."""
    spellings: dict[str, list[str]] = {}
    for word in words:
        spellings.setdefault(unicodedata.normalize("NFKC", word).casefold().rstrip(". "), []).append(word)
    if alike := [word for group in spellings.values() if len(group) > 1 for word in group]:
        source.warn(f"Kept apart in the column {shown(name)}, though spelt nearly alike: {listed(alike)}.")


def _is_one_label(cells: list[str]) -> bool:
    """Whether a column is on or off, perhaps with faults. 0, 1 and 2, or y, n and z, may well be tags."""
    others = [cell for cell in cells if switch(cell) is None or re.fullmatch(r"0\d+|\d,\d", cell)]
    sure = {switch(cell) for cell in cells if len(cell) > 1 or cell.isdigit()}
    faults = {0, 1} <= sure and len(others) < 3 and all(cell.isalpha() for cell in others)
    return bool(cells) and (not others or faults)


def _one_label(name: str, cells: list[str], refusal: Refusal) -> dict[str, list[int]]:
    values = {cell: switch(cell) for cell in cells}
    blank_is_off = {*values.values()} <= {1, None}
    for cell, value in values.items():
        is_unknown = value is None and not (blank_is_off and cell in MISSING)
        if is_unknown or (value == -1 and 0 in values.values()):
            raise refusal(cell, f"expected the label {shown(name)} to be {ON_OR_OFF}, found {shown(cell)}.")
    return {cell: [0] for cell, value in values.items() if value == 1}


def _matrices(columns: list[Column], on: dict[str, Any], width: int) -> list[sparse.csr_matrix]:
    """Each file's labels, from the positions that each cell turns on."""
    matrices = []
    for *_, cells in columns:
        rows = [sorted(on.get(cell, ())) for cell in cells]
        indices = np.fromiter(itertools.chain.from_iterable(rows), np.int32)
        entries = np.ones_like(indices), indices, np.cumsum([0, *map(len, rows)])
        matrices.append(sparse.csr_matrix(entries, shape=(len(rows), width)))
    return matrices


def _lists(name: str, cells: list[str], separator: str | None, refusal: Refusal) -> tuple[Tags, str] | None:
    bodies = {cell: _list_body(cell) for cell in cells}
    wrapped = sum(body is not None for body in bodies.values())
    if wrapped <= len(cells) / 2 and not any(map(_OPENS_A_LIST.match, cells)):
        return None
    tags = {}
    for cell, body in bodies.items():
        try:
            if body is None and re.search(r"[\[\]{}(),;|]", cell):
                raise ValueError("a cell that is no whole list")
            pieces = [cell] if body is None else _list_items(body, separator)
        except ValueError as form:
            message = f"expected the column {shown(name)} to hold lists of names or numbers, found {form}"
            raise refusal(cell, f'{message}: {shown(cell)}. Save the names alone, as ["a", "b"].') from None
        tags[cell] = _tidied(pieces)
    outside_quotes = (_NAME.sub("", cell) for cell in cells)
    # A list has commas or spaces by itself.
    if separator and separator.strip(", ") and not any(separator in text for text in outside_quotes):
        message = f"would have no effect, since the column {shown(name)} holds lists such as"
        raise refusal(cells[0], f"{option_name('tag_separator')} {message} {shown(cells[0])}.")
    return tags, "as lists in brackets"


def _separated(source: Source, name: str, cells: list[str], separator: str | None) -> tuple[Tags, str]:
    if not separator and all(re.fullmatch(r"(<[^<>]+>)+", cell) for cell in cells):
        return {cell: _tidied(cell[1:-1].split("><")) for cell in cells}, "each in angle brackets"
    if not separator and all(re.fullmatch("[01]+", cell) for cell in cells):
        lengths = {len(cell) for cell in cells}
        if 1 not in lengths and any(cell[0] == "0" for cell in cells):
            return {cell: list(cell) for cell in cells}, "a digit each"
        if len(lengths) > 1 and max(lengths) > 2:
            raise source.error(
                f"the column {shown(name)} seems to hold vectors such as 0010 without their leading zeros. "
                "Save it as text; or, if each cell is one tag, give --tag-separator ';'."
            )
    found = separator or next((mark for mark in _SEPARATORS if any(mark in cell for cell in cells)), None)
    if found is None:
        return {cell: [cell] for cell in cells}, "one in a row"
    if separator and not any(separator in cell for cell in cells):
        source.warn(f"No cell of the column {shown(name)} holds the --tag-separator {shown(separator)}.")
    if not separator and found == " " and any(re.search(r"[^\d\s.-]", cell) for cell in cells):
        source.warn(
            f"The tags in {shown(name)} are split on spaces. "
            "Confirm that with --tag-separator ' ', or name another, such as ';', to keep spaces in a tag."
        )
    tags = {cell: _tidied(cell.split(found)) for cell in cells}
    return tags, f"split on {_SEPARATORS.get(found, shown(found))}"


def _tidied(pieces: list[str]) -> list[str]:
    return list(filter(None, map(str.strip, pieces)))


def _vectors(name: str, tags: Tags, refusal: Refusal) -> dict[str, list[int]] | None:
    """Each cell's labels by position, if the cells hold on and off instead of names."""
    rows = {cell: row for cell, row in tags.items() if row}
    values = {word: switch(word) for word in set().union(*rows.values())}
    lengths = Counter(map(len, rows.values()))
    if max(lengths, default=0) < 2:
        return None
    width, count = lengths.most_common(1)[0]
    repeats = sum(len({*row}) < len(row) for row in rows.values())
    # Words such as x and y may be tags, which no row would repeat.
    switches = {word for word, value in values.items() if value is not None and repeats}
    if not all(
        _NUMBER.fullmatch(word) or word.lower() in ("true", "false") for word in values.keys() - switches
    ):
        return None
    fractions = all(value is not None or 0 < float(word) < 1 for word, value in values.items())
    # Numbers of labels come in lists of any length and do not repeat; positions are alike in length.
    repeating, alike = repeats > len(rows) / 2, count > len(rows) / 2
    if not ((fractions and (repeating or count == len(rows))) or (repeating and alike)):
        return None
    allowed = (1, 0) if 0 in values.values() else (1, -1)
    wrong = {word for word, value in values.items() if value not in allowed}
    for cell, row in rows.items():
        if len(row) != width or not wrong.isdisjoint(row):
            message = f"expected each vector in the column {shown(name)} to hold {width:,} values of 0 or 1"
            raise refusal(cell, f"{message}, found {shown(cell)}.")
    on = {word for word, value in values.items() if value == 1}
    return {cell: [place for place, word in enumerate(row) if word in on] for cell, row in rows.items()}


def _warn_of_a_separator(source: Source, names: list[str], *, several: bool) -> None:
    """Where names look like combinations: their parts are labels too, or no row has two labels."""
    between = Counter(mark for name in names for mark in {*re.findall(r"(?<=\w)(?:\W+|_+)(?=\w)", name)})
    for mark, _ in between.most_common(5):
        mark = mark.strip() or mark
        joined = [name for name in names if mark in name]
        known, parts = {*names}, Counter(part for name in names for part in {*_tidied(name.split(mark))})
        made_of_labels = [name for name in joined if known.issuperset(_tidied(name.split(mark)))]
        recurring = [name for name in joined if all(parts[part] > 1 for part in _tidied(name.split(mark)))]
        unusual = joined if mark not in " -_.'’" else []
        if several and (mark in " -_" or len(made_of_labels) < len(joined) / 2):
            continue
        if suspects := made_of_labels if several else recurring or unusual:
            source.warn(
                f"Labels such as {shown(suspects[0])} may be several. If so, give --tag-separator {mark!r}."
            )
            return


def _list_body(cell: str) -> str | None:
    """What stands between a list's brackets, or None if the cell is no list."""
    if call := _CALL.fullmatch(cell):
        cell = call[1] or "[]"
    cell = cell[1:] if cell.startswith("c(") else "[]" if cell == "character(0)" else cell
    return cell[1:-1] if cell[:1] + cell[-1:] in ("[]", "()", "{}") else None


def _list_items(body: str, separator: str | None) -> list[str]:
    """The tags between a list's brackets. A ValueError names the form of a list that holds anything else."""
    # Not literal_eval, which would join NumPy's ['a' 'b'] into one string.
    names = map(_decoded, _NAME.findall(body))
    outline = _NUMPY_SCALAR.sub(r"\1\2", _NAME.sub(_SLOT, body))
    for form, pattern in _OTHER_FORMS.items():
        if re.search(pattern, outline):
            raise ValueError(form)
    words = outline.replace(",", " ").split()
    if all(map(_LITERAL.fullmatch, words)):
        words = [word.rstrip(".") for word in words if word not in _NOTHING]
    else:
        words = _tidied(outline.split(separator or ","))
    if _SLOT in body or words.count(_SLOT) != outline.count(_SLOT):
        raise ValueError("a list whose quotes or brackets do not match")
    return [next(names) if word == _SLOT else word for word in words]


def _decoded(quoted: str) -> str:
    if "\\" not in quoted:
        return quoted.lstrip("ub")[1:-1]
    try:
        with warnings.catch_warnings(action="ignore"):  # of an unknown escape, which is kept
            is_json = quoted[0] == '"' and not re.search(r"\\[xU']", quoted)
            value = json.loads(quoted, strict=False) if is_json else ast.literal_eval(quoted)
        return normal((value if isinstance(value, bytes) else value.encode()).decode())
    except (ValueError, SyntaxError):
        raise ValueError("a list with a faulty backslash") from None
