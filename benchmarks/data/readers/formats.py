"""Telling a file's format, and handing the file to that format's reader."""

import re
import zipfile
from pathlib import Path

from benchmarks.data.readers import arff, arrays, svmlight
from benchmarks.data.readers.dataset import Dataset, Options, option_name
from benchmarks.data.readers.table import to_datasets
from benchmarks.data.readers.values import FASTTEXT_LABEL
from benchmarks.data.source import ZIP, Source

# Any other format is a table that comes in through pandas. The files of one dataset may mix those.
_READERS = {"ARFF": arff.read, "LIBSVM": svmlight.read, "npz": arrays.read_npz, "MATLAB": arrays.read_matlab}
_OF_COLUMNS = {"labels", "group", "text", "images", "feature_columns", "tag_separator", "keep"}
# The options that each format acts on. Any other is refused, so that none is silently ignored.
_TAKES = {
    "ARFF": {*_OF_COLUMNS, "encoding"},
    "CSV": {*_OF_COLUMNS, "encoding"},
    "JSON": {*_OF_COLUMNS, "encoding"},
    "Excel": _OF_COLUMNS,
    "Parquet": _OF_COLUMNS,
    "DataFrame": _OF_COLUMNS,
    "LIBSVM": {"labels", "index_base", "encoding"},
    "BioASQ": {"labels", "text", "encoding"},
    "fastText": {"encoding", "keep"},
    "npz": {"labels", "group", "text"},
    "MATLAB": {"labels"},
}

_MAGIC = {b"PAR1\x15": "Parquet", b"\xd0\xcf\x11\xe0": "Excel", b"MATLAB 5": "MATLAB", b"MATLAB 7": "MATLAB"}
_REFUSED = {
    b"MATLAB 7.3": "is in MATLAB's format 7.3, which is not read. Save it again with save(..., '-v7').",
    b"\x93NUMPY": "holds one array. Save features and labels with numpy.savez(path, X=X, Y=Y).",
    b"\x28\xb5\x2f\xfd": "is compressed with Zstandard. Unpack it first.",
}
_SUFFIXES = {
    ".arff": "ARFF",
    ".csv": "CSV",
    ".tsv": "CSV",
    ".json": "JSON",
    ".jsonl": "JSON",
    ".ndjson": "JSON",
    ".svm": "LIBSVM",
    ".libsvm": "LIBSVM",
    ".svmlight": "LIBSVM",
}
_SAMPLE = 2**20
_PAIRS = re.compile(r"(?:[-+0-9., \t]*[ \t])?(?:qid:)?[0-9]+:[-+.0-9a-zA-Z]+(?:\s+[0-9]+:|\s*$|\s*#)")
_SHAPE = re.compile(r"[0-9]+ +[0-9]+ +[0-9]+")


def read_sources(sources: list[Source], options: Options) -> list[Dataset]:
    formats = [_detect(source, options) for source in sources]
    first = formats[0]
    for source, format in zip(sources, formats, strict=True):
        if _READERS.get(format) != _READERS.get(first):
            raise source.error(f"expected {first}, as {sources[0].name} is; found {format}.")
    taken = {"like", "ignore_repeats"}.union(*(_TAKES[format] for format in formats))
    if options.like and first == "fastText":
        taken.add("text")  # The model's, and not the user's.
    for option, value in vars(options).items():
        if value is not None and option not in taken:
            raise sources[0].error(f"{option_name(option)} would have no effect on {first} data.")

    if first in _READERS:
        datasets = _READERS[first](sources, options)
    else:
        datasets = _read_tables(sources, formats, options)
    for source, data in zip(sources, datasets, strict=True):
        data.notes, data.warnings = source.notes, source.warnings
        if options.images:
            folder = source.path.absolute().parent if source.path else Path.cwd()
            [paths] = data.cells.values()
            data.pictures = [folder / path.replace("\\", "/") if path else None for path in paths]
            data.description = data.description | {"pictures": True}
        if first == "fastText":
            data.description = data.description | {"lines": True}
    return datasets


def _read_tables(sources: list[Source], formats: list[str], options: Options) -> list[Dataset]:
    # Only here, since pandas takes longer to import than most ARFF files take to read.
    from benchmarks.data.readers import sheets, typed

    readers = {
        "CSV": sheets.read_csv,
        "Excel": sheets.read_excel,
        "BioASQ": typed.read_bioasq,
        "fastText": typed.read_fasttext,
        "Parquet": typed.read_parquet,
        "JSON": typed.read_json,
        "DataFrame": typed.read_frame,
    }
    known = options.like["features"] if options.like else {}
    kinds = {name: "category" if isinstance(kind, list) else kind for name, kind in known.items()}
    tables = [
        readers[format](source, options, kinds) for source, format in zip(sources, formats, strict=True)
    ]
    return to_datasets(tables, options)


def _detect(source: Source, options: Options) -> str:
    """By the file's content, and by its suffix where the content leaves doubt."""
    if source.path is None:
        return "DataFrame"
    with source.binary() as (head, _):
        pass
    for start, message in _REFUSED.items():
        if head.startswith(start):
            raise source.error(message)
    for start, format in _MAGIC.items():
        if head.startswith(start):
            return format
    if head.startswith(ZIP):
        with source.unpacked() as file:
            return "Excel" if "[Content_Types].xml" in zipfile.ZipFile(file).namelist() else "npz"
    return _detect_text(source, options)


def _detect_text(source: Source, options: Options) -> str:
    with source.text() as text:
        sample = text.read(_SAMPLE).removeprefix("\ufeff")
    if not sample.strip() and len(sample) < _SAMPLE:
        raise source.error("is empty.")
    lines = [line for line in map(str.strip, sample.split("\n")) if line and line[0] not in "%#"][:50]
    first = lines[0] if lines else ""
    by_suffix = _SUFFIXES.get(source.plain_name.suffix.lower())
    if re.match(r"(?i)@(relation|attribute)\s", first):
        return "ARFF"
    if re.match(r"(?i)<(!doctype|html|\?xml|labels)\b", first):
        raise source.error("holds HTML or XML, not rows of data. A Mulan XML file goes after --labels.")
    if re.match(r"""\s*+(\[\s*+)?\{\s*+["']""", sample):
        if _is_bioasq(sample, options):
            return "BioASQ"
        if by_suffix != "CSV":
            return "JSON"
    if by_suffix is None and _is_fasttext(lines, options):
        return "fastText"
    if _PAIRS.match(first) or _SHAPE.fullmatch(first):
        return "LIBSVM"
    has_pairs = any(map(_PAIRS.match, lines)) and first[0] in "0123456789+-"
    return by_suffix or ("LIBSVM" if has_pairs else "CSV")


def _is_fasttext(lines: list[str], options: Options) -> bool:
    """With --labels, it is a table whose tags happen to be written in fastText's way."""
    if options.like:
        return options.like.get("lines", False)
    return options.labels is None and any(map(FASTTEXT_LABEL.search, lines))


def _is_bioasq(sample: str, options: Options) -> bool:
    """Whether to read the articles as BioASQ means them. With other options they are a table like any."""
    as_usual = options.labels in (None, "meshMajor") and options.texts in ([], ["abstractText"])
    others = (options.group, options.images, options.feature_columns, options.tag_separator, options.like)
    return '"meshMajor"' in sample and as_usual and all(option is None for option in others)
