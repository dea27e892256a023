"""From named columns, as ARFF files and tables hold, to features and labels."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.data.audit import row_digests
from benchmarks.data.readers.dataset import Dataset, Matrix, Options, as_given, feature_names
from benchmarks.data.readers.matrices import dense, label_matrix, note_missing, row_of
from benchmarks.data.readers.roles import UNNAMED, Roles
from benchmarks.data.readers.tags import note_spellings, read_tags
from benchmarks.data.readers.values import ON_OR_OFF
from benchmarks.data.repeats import by_nature, input_codes, row_codes
from benchmarks.data.source import Source, listed, shown

MOST_CATEGORIES = 1000
IDENTIFIER = re.compile(r"(?i:(.*[\W_])?(id|uuid|pmid)|id[\W_].*|index|row|unnamed: \d+|)|.*[a-z](ID|Id)")
_SAVED_INDEX = re.compile(rf"{UNNAMED.pattern}|index|level_0|__index_level_\d+__")


@dataclass(kw_only=True)
class Table:
    """One file's cells. A column of words holds positions in its `levels`, and NaN marks a missing cell."""

    source: Source
    format: str
    names: list[str]
    roles: Roles
    values: Matrix
    lines: np.ndarray
    levels: dict[str, list[str]]
    free_text: set[str] = field(default_factory=set)
    switches: set[str] = field(default_factory=set)
    tag_names: list[str] = field(default_factory=list)  # where the file says what its tags' numbers mean
    is_named: bool = True
    blank_may_be_off: bool = False  # ARFF's ? always means unknown

    @cached_property
    def position(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    def select(self, names: Sequence[str]) -> Matrix:
        columns = np.array([self.position[name] for name in names], dtype=int)
        if isinstance(self.values, np.ndarray):
            return self.values.take(columns, 1)
        return self.values[:, columns]

    def column(self, name: str) -> np.ndarray:
        return dense(self.select([name])).ravel()

    def words(self, name: str) -> list[str]:
        """A column as written, with "" where it is missing."""
        self.source.check_size("different words in a column", len(self.levels[name]))
        levels = [*self.levels[name], ""]
        return [levels[code] for code in np.nan_to_num(self.column(name), nan=-1).astype(int).tolist()]


def to_datasets(tables: list[Table], options: Options) -> list[Dataset]:
    """Code the tables of one dataset alike, in the first one's order of columns."""
    first, roles = tables[0], tables[0].roles
    for table in tables[1:]:
        _check_agreement(first, table)
    if roles.tags is None:
        label_names, labels = roles.labels, [_labels(table, roles.labels) for table in tables]
    else:
        columns = [(table.source, table.lines, table.words(roles.tags)) for table in tables]
        separator = {r"\t": "\t", r"\n": "\n"}.get(options.tag_separator or "", options.tag_separator)
        label_names, labels = read_tags(roles.tags, columns, separator)
        label_names, labels = _by_name(tables, label_names, labels)
        if not options.ignore_repeats:
            tables, labels = _as_items(tables, labels)
    if options.like:
        coding, texts = ({} if options.keep else _fitting(first, options.like["features"])), roles.texts
    else:
        coding, texts = _coding(tables)
    description = {
        "features": coding,
        "text": as_given(texts),
        "columns": first.names,
        "labels": roles.labels if roles.tags is None else [roles.tags],
        "named": first.is_named,
    }
    group_codes: dict[str, int] = {}
    return [
        Dataset(
            X=_features(table, coding),
            Y=Y,
            feature_names=feature_names(coding),
            label_names=label_names,
            format=table.format,
            groups=None if roles.group is None else _groups(table, roles.group, group_codes),
            cells={name: table.words(name) for name in texts},
            description=description,
        )
        for table, Y in zip(tables, labels, strict=True)
    ]


def _check_agreement(first: Table, table: Table) -> None:
    indices = {*_saved_indices(first), *_saved_indices(table), *first.roles.unread, *table.roles.unread}
    for what, ours, theirs in (
        ("columns", first.names, table.names),
        ("labels", first.roles.labels, table.roles.labels),
        ("columns of words", first.levels, table.levels),
    ):
        if odd := sorted(name for name in set(ours) ^ set(theirs) if name not in indices):
            raise table.source.error(
                f"expected the same {what} as {first.source.name}, but only one has {listed(odd)}."
            )


def _labels(table: Table, names: list[str]) -> sparse.csr_matrix:
    cells = sparse.csr_matrix(table.select(names))
    has_no_zero = cells.nnz == np.prod(cells.shape)
    blank = np.isnan(cells.data)
    if table.blank_may_be_off and has_no_zero and blank.any() and (cells.data[~blank] == 1).all():
        table.source.note("A blank label is read as off, since no label cell says off.")
        cells.data[blank] = 0
    are_signs = has_no_zero and (np.abs(cells.data) == 1).all()
    wrong = np.flatnonzero((cells.data != 0) & (cells.data != 1))
    if are_signs or not wrong.size:
        return label_matrix(cells)
    value, name = cells.data[wrong[0]], names[cells.indices[wrong[0]]]
    found = "no value" if np.isnan(value) else f"{value:g}"
    message = f"expected the label {shown(name)} to be {ON_OR_OFF}, found {found}."
    if table.blank_may_be_off and np.isnan(value):
        message += " A blank means off only where no label cell says off."
    raise table.source.error(message, table.lines[row_of(cells.indptr, wrong[0])])


def _by_name(tables: list[Table], numbers: list[str], labels: list[Any]) -> tuple[list[str], list[Any]]:
    """Numbered labels under the names that the files give them, and in their order. -1 stands for none."""
    named = [table for table in tables if table.tag_names]
    if not named:
        return numbers, labels
    names = named[0].tag_names
    for table in named:
        if table.tag_names != names:
            raise table.source.error(f"expected its labels to be numbered as in {named[0].source.name}.")
    used = {str(number): name for number, name in enumerate(names) if str(number) in numbers}
    if not used or set(numbers) - {"-1", *used}:
        return numbers, labels
    named[0].source.note("The labels have the names that the file's metadata gives them.")
    return list(used.values()), [Y[:, list(map(numbers.index, used))] for Y in labels]


def _as_items(tables: list[Table], labels: list[Any]) -> tuple[list[Table], list[Any]]:
    """A row for each item, if the files have one for each pair of an item and one of its tags."""
    if any(Y.shape[1] < 2 or Y.getnnz(axis=1).max() > 1 for Y in labels):
        return tables, labels
    items, merged = [], []
    for table, Y in zip(tables, labels, strict=True):
        _, firsts, item_of = np.unique(_item_codes(table), return_index=True, return_inverse=True)
        members = sparse.csr_matrix((np.ones(len(item_of)), (item_of, np.arange(len(item_of)))))
        merged.append(label_matrix((members @ Y)[np.argsort(firsts)]))
        items.append(np.sort(firsts))
    if all(Y.getnnz(axis=1).max() < 2 for Y in merged):
        return tables, labels
    for table, rows in zip(tables, items, strict=True):
        table.source.note(
            f"Each row has one tag, and the same item comes again with another. So the {len(table.lines):,} "
            f"rows are read as {len(rows):,} items, each with all its tags. --ignore-repeats keeps the rows."
        )
    pairs = zip(tables, items, strict=True)
    return [
        replace(table, values=table.values[rows], lines=table.lines[rows]) for table, rows in pairs
    ], merged


def _item_codes(table: Table) -> np.ndarray:
    """Equal for the rows that agree in all that is read, apart from the tag and any number of the row."""
    roles, every_row = table.roles, np.arange(len(table.lines))
    others = {roles.tags, *roles.unread, *_saved_indices(table)}
    names = [name for name in table.names if name not in others]
    # A category such as "dark red" passes for prose, but has few values.
    varied = [name for name in names if len(table.levels.get(name, [])) > len(every_row) / 10]
    texts = roles.texts or [name for name in varied if _is_prose(table.levels[name])]
    cells = table.select([name for name in names if name not in texts and not _is_identifier([table], name)])
    if not texts:
        return every_row if by_nature(cells) else row_codes(cells)
    joined = ["\n".join(row) for row in zip(*map(table.words, texts), strict=True)]
    both = np.column_stack([input_codes(joined), row_digests(cells).view(np.int64)])
    return np.unique(both, axis=0, return_inverse=True)[1].ravel()


def _groups(table: Table, name: str, codes: dict[str, int]) -> np.ndarray:
    words = table.words(name)
    if "" in words:
        line = table.lines[words.index("")]
        raise table.source.error(f"expected a group in the column {shown(name)}, found no value.", line)
    return np.array([codes.setdefault(word, len(codes)) for word in words])


def _coding(tables: list[Table]) -> tuple[dict[str, Any], list[str]]:
    """The columns that become features, each "number", "switch" or its categories, and those of text."""
    first, roles = tables[0], tables[0].roles
    taken, text = {*roles.labels, *roles.verbatim, *roles.unread}, roles.texts
    indices = [name for name in _saved_indices(first) if name not in roles.named_features]
    coding: dict[str, Any] = {}
    identifiers, texts = [], []
    for name in (name for name in first.names if name not in taken and name not in indices):
        levels = list(dict.fromkeys(level for table in tables for level in table.levels.get(name, ())))
        if name not in roles.named_features and _is_identifier(tables, name):
            identifiers.append(name)
        elif name in first.free_text or len(levels) > MOST_CATEGORIES:
            texts.append(name)
        elif name in first.levels:
            coding[name] = levels
            note_spellings(first.source, name, levels)
        else:
            coding[name] = "switch" if name in first.switches else "number"
    if unfit := [name for name in texts if name in roles.named_features]:
        raise first.source.error(
            f"--features names {listed(unfit)}, which holds text, dates, lists or more than "
            f"{MOST_CATEGORIES:,} categories. For text, give --text."
        )
    lone = next(iter(coding)) if len(coding) == 1 and not (text or roles.named_features) else ""
    if _is_prose(first.levels.get(lone, [])) and len(first.levels[lone]) > len(first.lines) / 2:
        texts.append(coding.popitem()[0])
    prose = [name for name in (*identifiers, *texts) if _is_prose(first.levels.get(name, []))]
    if not text and not coding and len(prose) == 1:
        text = [prose.pop()]
        first.source.note(f"The column {shown(text[0])} is the input: a run turns its text into features.")
    for sentence, columns in (
        (
            "Left out, since --features does not name them",
            [name for name in first.names if name in roles.unread],
        ),
        ("Left out as a saved index", [name for name in indices if name not in taken]),
        ("Left out as identifiers or text, with another value in nearly every row", identifiers),
        (f"Left out as text, dates, lists or more than {MOST_CATEGORIES:,} categories", texts),
        ("Coded as one feature for each category", [name for name in coding if name in first.levels]),
        ("To turn a column of text into features, name it with --text", [] if text else prose),
    ):
        if columns := [name for name in columns if name not in text]:
            for table in tables:
                table.source.note(f"{sentence}: {listed(columns)}.")
    return coding, text


def _fitting(table: Table, coding: dict[str, Any]) -> dict[str, Any]:
    """The training file's coding, if these columns can take it."""
    for name, kind in coding.items():
        if isinstance(kind, list) != (name in table.levels):
            expected = f"one of {listed(kind)}" if isinstance(kind, list) else "numbers"
            raise table.source.error(f"expected the column {shown(name)} to hold {expected}, as in training.")
        if isinstance(kind, list) and (unseen := sorted({*table.words(name)} - {"", *kind})):
            table.source.warn(
                f"The column {shown(name)} has categories that training lacked: {listed(unseen)}."
            )
    return coding


def _saved_indices(table: Table) -> list[str]:
    """Where pandas or R has written an index. It may restart, be shuffled, and be there twice."""

    def is_index(name: str) -> bool:
        if not _SAVED_INDEX.fullmatch(name) or name in table.roles.unread:
            return False
        values = table.column(name)
        in_order = np.count_nonzero(np.diff(values) == 1) >= len(values) / 2
        distinct = np.unique(values)
        shuffled = len(distinct) >= max(len(values) / 10, 10) and distinct[-1] == len(distinct) - 1
        return bool(UNNAMED.fullmatch(name) or in_order or shuffled) and not (values % 1).any()

    first = list(itertools.takewhile(is_index, table.names))
    return first + [name for name in table.names[len(first) :] if name == "Unnamed: 0" and is_index(name)]


def _is_prose(cells: list[str]) -> bool:
    sample = [cell for cell in cells[:500] if cell]
    is_prose = re.compile(r"(?![\[{]).*?([^\W\d]\W*\s\w|[^\W\x00-\u07ff]{3})").match
    return sum(map(bool, map(is_prose, sample))) > len(sample) / 2


def _is_identifier(tables: list[Table], name: str) -> bool:
    named, of_words = bool(IDENTIFIER.fullmatch(name)), name in tables[0].levels
    if not named and not of_words:
        return False
    columns = [table.column(name) for table in tables]
    columns = [column[~np.isnan(column)] for column in columns]
    cells, distinct = np.concatenate(columns), sum(len(np.unique(column)) for column in columns)
    if of_words:
        return distinct > 0.9 * len(cells) and (named or max(map(len, columns)) >= 5)
    if not len(cells) or (cells % 1).any():
        return False
    # Past 2^24, float32 merges neighbouring integers. A column of 0 and 1 named "id" marks a word.
    return cells.min() >= 2**24 or (distinct > 0.9 * len(cells) and len(cells) > 1 and cells.max() > 1)


def _features(table: Table, coding: dict[str, Any]) -> Matrix:
    categories = sum(len(kind) for kind in coding.values() if isinstance(kind, list))
    table.source.check_size("stored values", len(table.lines) * categories)
    parts = []
    for are_words, run in itertools.groupby(coding, table.levels.__contains__):
        names = list(run)
        parts += (
            [_one_hot(table, name, coding[name]) for name in names] if are_words else [table.select(names)]
        )
    if len(parts) < 2:
        X = parts[0] if parts else table.select([])
    else:
        X = np.hstack(parts) if isinstance(table.values, np.ndarray) else sparse.hstack(parts, "csr")
    if not isinstance(X, np.ndarray):
        X.eliminate_zeros()
        X.sort_indices()
    note_missing(table.source, X)
    return X


def _one_hot(table: Table, name: str, levels: list[str]) -> Matrix:
    codes = table.column(name)
    place = {level: column for column, level in enumerate(levels)}
    patterns = np.zeros((len(table.levels[name]) + 1, len(levels)), np.float32)
    for code, level in enumerate(table.levels[name]):
        if level in place:
            patterns[code, place[level]] = 1
    patterns[-1] = np.nan
    is_dense = isinstance(table.values, np.ndarray)
    return (patterns if is_dense else sparse.csr_matrix(patterns))[np.nan_to_num(codes, nan=-1).astype(int)]
