"""Telling a file's format from its content, and from its suffix where the content leaves doubt."""

import re
import zipfile

from benchmarks.data.readers.dataset import Options
from benchmarks.data.readers.source import ZIP, Source

_MAGIC = {b"PAR1\x15": "Parquet", b"\xd0\xcf\x11\xe0": "Excel", b"MATLAB 5": "MATLAB", b"MATLAB 7": "MATLAB"}
_REFUSED = {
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


def detect(source: Source, options: Options) -> str:
    if source.is_frame:
        return "DataFrame"
    with source.binary() as (head, _):
        pass
    for start, kind in (_MAGIC | _REFUSED).items():
        if head.startswith(start):
            if start in _REFUSED:
                raise source.error(kind)
            return kind
    if head.startswith(ZIP):
        with source.unpacked() as file:
            return "Excel" if "[Content_Types].xml" in zipfile.ZipFile(file).namelist() else "npz"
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
    if _PAIRS.match(first) or _SHAPE.fullmatch(first):
        return "LIBSVM"
    return by_suffix or ("LIBSVM" if any(map(_PAIRS.match, lines)) and first[0] in "0123456789+-" else "CSV")


def _is_bioasq(sample: str, options: Options) -> bool:
    """Whether to read the articles as BioASQ means them. With other options they are a table like any."""
    as_usual = options.labels in (None, "meshMajor") and options.text in (None, "abstractText")
    others = (options.group, options.tag_separator, options.like)
    return '"meshMajor"' in sample and as_usual and all(option is None for option in others)
