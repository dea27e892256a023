"""Excel workbooks, through pandas."""

import warnings
import zipfile

import pandas as pd

from benchmarks.data.readers import frames
from benchmarks.data.readers.dataset import Options
from benchmarks.data.readers.header import SAMPLE_ROWS, find_header
from benchmarks.data.readers.table import to_datasets
from benchmarks.data.source import Source, listed, normal, shown
from benchmarks.errors import UserError


def read(source: Source, options: Options) -> frames.Cells:
    """The first sheet that reads as a table with these labels."""
    source.unit = "row"
    sheets, fitting, errors = _sheets(source), [], []
    for name, sheet in sheets.items():
        trial = Source(source.name)
        trial.unit = f"sheet {shown(name)}, row"
        try:
            if len(sheets) > 1:
                to_datasets([frames.to_table(trial, _cells(trial, sheet, options), {})], options)
            fitting.append(name)
        except UserError as error:
            errors.append((sheet.size, error))
    if not fitting:
        raise max(errors, key=lambda pair: pair[0])[1] if errors else source.error("is empty.")
    if len(fitting) > 1:
        source.warn(f"The rows of the sheets {listed(fitting[1:])} are dropped. Save each as its own file.")
    if len(sheets) > 1:
        source.note(f"Only the sheet {shown(fitting[0])} is read.")
    return _cells(source, sheets[fitting[0]], options)


def _sheets(source: Source) -> dict[str, pd.DataFrame]:
    """The sheets that show anything. An empty cell is "", and one that shows an error is NaN."""
    with source.unpacked() as file, warnings.catch_warnings(action="ignore"):  # of styles that are not read
        if zipfile.is_zipfile(file):
            members = zipfile.ZipFile(file).infolist()
            source.check_unpacked(sum(m.file_size for m in members), sum(m.compress_size for m in members))
        file.seek(0)
        try:
            book = pd.ExcelFile(file)
        except ImportError:
            raise source.error(
                "reading Excel needs the `excel` extra: pip install 'adios-bench[excel]'"
            ) from None
        worksheets = getattr(book.book, "worksheets", ())
        hidden = {sheet.title for sheet in worksheets if sheet.sheet_state != "visible"}
        names = [name for name in book.sheet_names if name not in hidden]
        sheets = book.parse(names, header=None, dtype=object, na_filter=False)
    return {name: sheet.set_axis(range(1, len(sheet) + 1)) for name, sheet in sheets.items() if sheet.size}


def _cells(source: Source, sheet: pd.DataFrame, options: Options) -> frames.Cells:
    frames.check_shape(source, *sheet.shape)
    blank = sheet.map(lambda cell: isinstance(cell, str) and not cell.strip())
    kept = ~blank.all(axis=1)
    start = sheet[kept].head(SAMPLE_ROWS).iterrows()
    header = find_header(source, [(n, [normal(str(c)) for c in row]) for n, row in start], options)
    # New rows keep their places, empty or not.
    kept = (kept | (options.like is not None)) & (sheet.index >= header.first_row)
    sheet, blank = sheet[kept], blank[kept]
    if (stray := ~blank.drop(columns=list(header.columns)).all(axis=1)).any():
        raise source.error("expected a name above each filled column, found a cell without.", stray.idxmax())
    if (errors := sheet.isna().any(axis=1)).any():
        source.warn(f"Cells that show an error, as in row {errors.idxmax()}, are read as missing.")
    frame = sheet.mask(blank)[list(header.columns)].set_axis(list(header.columns.values()), axis=1)
    return frames.Cells(
        frames.joined(source, [frame.infer_objects()]), header.roles, "Excel", header.is_named
    )
