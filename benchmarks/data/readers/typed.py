"""Tables that name their columns and know their cells' types: DataFrames, Parquet, JSON and JSON Lines."""

import itertools
import json
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pyarrow import parquet

from benchmarks.data.readers import bioasq, frames
from benchmarks.data.readers.dataset import Options, as_list
from benchmarks.data.readers.roles import assign_roles, numbered_twice
from benchmarks.data.readers.table import Table
from benchmarks.data.readers.values import FASTTEXT_LABEL
from benchmarks.data.source import Source, blocks, normal, shown
from benchmarks.errors import UserError


def read_frame(source: Source, options: Options, kinds: frames.Kinds) -> Table:
    return _table(source, pd.DataFrame(source.file), options, kinds, "DataFrame")


def read_parquet(source: Source, options: Options, kinds: frames.Kinds) -> Table:
    with source.unpacked() as file:
        metadata = parquet.read_metadata(file)
        source.check_table(metadata.num_rows, metadata.num_columns)
        frame = pd.read_parquet(file)
        described = json.loads((metadata.metadata or {}).get(b"huggingface", "{}"))
        columns = described.get("info", {}).get("features", {})
    table = _table(source, frame, options, kinds, "Parquet")
    return replace(table, tag_names=_class_names(columns.get(table.roles.tags)))


def _class_names(column: Any) -> list[str]:
    """Those of a ClassLabel, or of a list of them, as Hugging Face's `datasets` describes a column."""
    if isinstance(column, list) and column:
        return _class_names(column[0])
    if not isinstance(column, dict):
        return []
    names = column.get("names") or _class_names(column.get("feature"))
    return [normal(str(name)) for name in names]


def read_fasttext(source: Source, options: Options, kinds: frames.Kinds) -> Table:
    """A row a line. Its words that start with __label__ are its labels, wherever they stand."""
    rows = {}
    for number, line in source.lines():
        text, tags = FASTTEXT_LABEL.sub("", line).strip(), FASTTEXT_LABEL.findall(line)
        if line.count("__label__") > len(tags):
            message = f"expected a space before each __label__, and a name after it, in {shown(line)}."
            raise source.error(message, number)
        if text or tags:
            rows[number] = text, tags
    frame = pd.DataFrame(rows.values(), list(rows), ["text", "labels"], dtype=object)
    return _table(source, frame, replace(options, labels="labels", text="text"), kinds, "fastText")


def read_bioasq(source: Source, options: Options, kinds: frames.Kinds) -> Table:
    frame = pd.DataFrame(bioasq.articles(source), columns=[bioasq.TEXT, bioasq.TAGS], dtype=object)
    source.note("The file holds texts, not features. A run embeds the abstracts.")
    return _table(source, frame, replace(options, labels=bioasq.TAGS, text=bioasq.TEXT), kinds, "BioASQ JSON")


def read_json(source: Source, options: Options, kinds: frames.Kinds) -> Table:
    with source.text() as text:
        start = text.read(2**23)
        if not re.match(r"\s*+\{.*\}[ \t]*\n\s*\{", start):
            frame = _document(source, _loads(source, start + text.read(), 1), options)
            return _table(source, frame, options, kinds, "JSON")
    parts, names = [], set()
    for block in blocks(((number, line.strip()) for number, line in source.lines() if line.strip()), 2**22):
        parts.append(_records(source, {number: _loads(source, line, number) for number, line in block}))
        names.update(parts[-1].columns)
        source.check_table(sum(map(len, parts)), len(names))
    return _table(source, pd.concat(parts), options, kinds, "JSON Lines")


def _loads(source: Source, text: str, line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        cause, offset = getattr(error, "msg", "too deep or too long"), getattr(error, "lineno", 1) - 1
        raise source.error(f"expected JSON ({cause}).", line + offset) from None


def _records(source: Source, records: dict[int, Any]) -> pd.DataFrame:
    for number, record in records.items():
        if not isinstance(record, dict):
            raise source.error(f"expected an object for each row, found {shown(json.dumps(record))}.", number)
    source.check_table(len(records), len(set(itertools.chain(*records.values()))))
    return pd.DataFrame(list(records.values()), index=list(records))


def _document(source: Source, document: Any, options: Options) -> pd.DataFrame:
    """A list of objects, perhaps under one key, or any other layout of DataFrame.to_json that has names."""
    source.unit = "row"
    if not isinstance(document, dict):
        return _records(source, dict(enumerate(document if isinstance(document, list) else [document], 1)))
    parts = list(document.values())
    lists = [part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)]
    try:
        if {"columns", "data"} <= document.keys() <= {"columns", "data", "index"}:
            if any(len(row) != len(document["columns"]) for row in document["data"]):
                raise ValueError("a row has more or fewer cells than there are columns")
            return pd.DataFrame(document["data"], columns=document["columns"])
        if all(isinstance(part, dict) for part in parts) and parts:
            frame = _records(source, dict(enumerate(parts, 1))).set_axis(list(document))
            return frame.T.infer_objects() if _is_by_column(source, frame, options) else frame
        if len(lists) == 1 == sum(isinstance(part, list) for part in parts):
            return _document(source, lists[0], options)
        if not lists:
            return pd.DataFrame(document if all(isinstance(part, list) for part in parts) else [document])
    except UserError:
        raise
    except (ValueError, TypeError) as error:
        raise source.error(f"expected a table ({error}).") from None
    raise source.error(f"expected one list of rows, found {len(lists)} lists. Save each as its own file.")


def _is_by_column(source: Source, frame: pd.DataFrame, options: Options) -> bool:
    """Whether an object of objects holds one for each column, as pandas saves by default, or for each row."""

    def has_roles(names: pd.Index) -> bool:
        with suppress(UserError):
            return bool(assign_roles(Source(source.name), list(names), options))
        return False

    outer, inner = has_roles(frame.index), has_roles(frame.columns)
    if outer != inner:
        return outer
    outer_counts, inner_counts = (all(map(str.isdigit, names)) for names in frame.axes)
    if not outer or (inner_counts and not outer_counts):  # With neither, the labels' own error follows.
        return inner_counts and not outer_counts
    raise source.error(
        "holds an object for each column or for each row, and nothing says which. Name the labels, or "
        'save it with orient="records".'
    )


def _table(source: Source, frame: pd.DataFrame, options: Options, kinds: frames.Kinds, format: str) -> Table:
    source.check_table(*frame.shape)
    if not len(frame):
        raise source.error("expected rows of data, found none.")
    # The index is no feature, but may be the group or the text.
    if levels := {options.group, *options.texts, *as_list(options.keep)} & {*frame.index.names} - {
        None,
        *frame.columns,
    }:
        frame = frame.reset_index(list(levels))
    if format not in ("JSON Lines", "fastText"):
        source.unit, frame = "row", frame.set_axis(range(1, len(frame) + 1))
    names = [".".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    if numbered_twice(names, options):
        names = [f"column{place}" for place in range(1, len(names) + 1)]
    frame = frame.set_axis([normal(name).strip() for name in names], axis=1)
    if options.like:
        taken = {*options.texts, *as_list(options.keep)}
    else:
        roles = assign_roles(source, list(frame.columns), options, lone_tags=True)
        taken = {*roles.labels, *roles.verbatim, *roles.unread}
    for name in [name for name, dtype in frame.dtypes.items() if dtype.kind == "O" and name not in taken]:
        if (vectors := _vectors(source, frame[name])) is not None:
            place = frame.columns.get_loc(name)
            frame = pd.concat([frame.iloc[:, :place], vectors, frame.iloc[:, place + 1 :]], axis=1)
    if options.like:
        roles = assign_roles(source, list(frame.columns), options)
    return frames.to_table(source, frame, roles, kinds, format)


def _vectors(source: Source, column: pd.Series) -> pd.DataFrame | None:
    """A column of equally long lists of numbers, such as embeddings, as one column for each place."""
    if not isinstance(first := column.iloc[0], list | tuple | np.ndarray):
        return None
    source.check_table(len(column), np.size(first) if isinstance(first, np.ndarray) else len(first))
    with suppress(ValueError, TypeError):
        if (array := np.array(column.tolist())).ndim == 2 and array.dtype.kind in "biuf":
            return pd.DataFrame(array, column.index, [f"{column.name}[{i}]" for i in range(array.shape[1])])
    return None
