"""The formats that come in through pandas. The files of one dataset may mix them."""

from benchmarks.data.readers import delimited, excel, frames, typed
from benchmarks.data.readers.dataset import Dataset, Options
from benchmarks.data.readers.source import Source
from benchmarks.data.readers.table import to_datasets

_TYPED = {
    "Excel": excel.read,
    "Parquet": typed.read_parquet,
    "JSON": typed.read_json,
    "DataFrame": typed.read_frame,
}


def read(sources: list[Source], formats: list[str], options: Options) -> list[Dataset]:
    known = options.like["features"] if options.like else {}
    # What the first file settles for a column holds for the rest.
    kinds = {name: "category" if isinstance(kind, list) else kind for name, kind in known.items()}
    tables = []
    for source, format in zip(sources, formats, strict=True):
        words = {name for name, kind in kinds.items() if kind in ("category", "text")}
        found = delimited.read(source, options, words) if format == "CSV" else _TYPED[format](source, options)
        tables.append(frames.to_table(source, found, kinds))
    return to_datasets(tables, options)
