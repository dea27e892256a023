"""Dataset entries, as the configuration gives them. The Snakefile imports this, so it loads no NumPy."""

import codecs
import importlib
import re
import zlib
from pathlib import Path
from typing import Any

from benchmarks.data.source import Source
from benchmarks.errors import UserError

Entry = dict[str, Any]

PATH_KEYS = ("path", "features", "train", "validation", "test", "unlabelled", "train_labels", "test_labels")
_READING_OPTIONS = [
    "labels",
    "test",
    "text",
    "images",
    "feature_columns",
    "group",
    "encoding",
    "tag_separator",
]
_READING_OPTIONS += ["drop_unlabelled", "min_label_count", "ignore_repeats"]
LABEL_FILES = (".xml", ".npy", ".npz", ".txt")
COMPRESSED = (".gz", ".bz2", ".xz")
BINARY_ROW = re.compile(rb"([^\s,:]++)((?:\s++\d++:\S++)*+)\s*")
BYTES_TO_SNIFF = 2**23


def flag(key: str) -> str:
    """The option that sets an entry's key. The key `features` is a file of arrays, hence the longer one."""
    return "--features" if key == "feature_columns" else f"--{key.replace('_', '-')}"


def reading_keys(options: dict[str, Any]) -> Entry:
    """What a command's options, by name, say of how to read a file."""
    keys = {key: options.get(flag(key)[2:].replace("-", "_")) for key in _READING_OPTIONS}
    if texts := keys.pop("text"):
        keys["text"] = texts[0] if len(texts) == 1 else list(texts)
    return {key: value for key, value in keys.items() if value is not None and value is not False}


def with_defaults(entry: Entry) -> Entry:
    return {"task": "multilabel", "role": "own", **entry}


def with_relatives(names: list[str], entries: dict[str, Entry]) -> list[str]:
    """These datasets, with the others of their families, their stand-ins and what they stand in for."""

    def source(name: str) -> str:
        return entries[name].get("family") or entries[name].get("stands_in_for") or name

    return [name for name in entries if source(name) in map(source, names)]


def entry_for_file(
    path: str | Path, labels: str | int | None = None, *, test: str | Path | None = None, **reading: Any
) -> tuple[str, Entry]:
    """The name and entry of a data file given on the command line.

    `reading` holds other keys of the entry; None means not given.
    With a `test` file, both are read now: the entry pools them, and its `test_rows` are the second's.
    """
    files = [Path(file).expanduser().absolute() for file in (path, test) if file is not None]
    if absent := [file for file in files if not file.is_file()]:
        raise UserError(f"There is no file {absent[0]}.")
    path = files[0]
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", _uncompressed(path).stem).strip("-_")[:60]
    name = name or f"data-{zlib.crc32(path.name.encode(errors='replace')):08x}"
    entry: Entry = {"path": str(path) if test is None else list(map(str, files))}
    entry |= {key: value for key, value in reading.items() if value is not None}
    if labels is not None:
        entry["labels"] = _label_files(str(labels), files) or labels
    elif path.match("allMeSH*.zip") or re.match(rb'(?s)[\s\[]*+\{.*"meshMajor"', _start(path)):
        if test is None and entry.keys() <= {"path", "encoding", "encoder"}:
            entry["recipe"] = "bioasq"
        else:
            entry.setdefault("text", "abstractText")
    elif _is_binary_svmlight(_start(path)):
        entry["task"] = "binary"
    entry = with_defaults(resolve_paths(entry, Path.cwd()))
    if test is not None:
        n_train, n_test = importlib.import_module(recipe_module(entry)).row_counts(entry)
        entry["test_rows"] = [n_train, n_train + n_test]
    return name, entry


def _label_files(labels: str, files: list[Path]) -> list[str] | None:
    """For a train and a test file whose labels lie apart: beside trn_X_Y.txt goes tst_X_Y.txt."""
    if len(files) == 1 or _uncompressed(Path(labels)).suffix.lower() != ".txt":
        return None
    if "," in labels and not Path(labels).is_file():
        return labels.split(",")
    train, test = (re.split(r"([-_.])", file.name) for file in files)
    renamed = dict(zip(train, test, strict=False))
    words = re.split(r"([-_.])", Path(labels).name)
    second = files[1].with_name("".join(renamed.get(word, word) for word in words))
    if not second.is_file() or second.resolve() == Path(labels).resolve():
        raise UserError(f"Name the labels of {files[1].name} too: --labels {labels},FILE")
    return [labels, str(second)]


def resolve_paths(entry: Entry, base: Path) -> Entry:
    """The entry with its relative paths taken from `base`. It may be a part, to merge over another."""
    resolved = dict(entry)
    for key in _path_keys(entry):
        absolute = [str((base / path.expanduser()).absolute()) for path in paths(entry, key)]
        resolved[key] = absolute if isinstance(entry[key], list) else absolute[0]
    if encoder := entry.get("encoder"):
        folder = (base / Path(str(encoder)).expanduser()).absolute()
        if str(encoder).startswith((".", "~")) or (folder / "config.json").is_file():
            resolved["encoder"] = str(folder)
    return resolved


def paths(entry: Entry, key: str) -> list[Path]:
    """The files under one key, which may hold one path, a list of them, or nothing."""
    value = entry.get(key, [])
    return [Path(path) for path in (value if isinstance(value, list) else [value])]


def inputs(entry: Entry, files: dict[str, Path]) -> list[Path]:
    """What a recipe reads: the user's `path` if there is one, or else the fetched files."""
    return paths(entry, "path") or list(files.values())


def one_input(entry: Entry, files: dict[str, Path]) -> Path:
    found = inputs(entry, files)
    if len(found) != 1:
        raise UserError(f"The recipe {recipe_of(entry)} reads one archive. Name just that under `path`.")
    return found[0]


def own_files(entry: Entry) -> list[Path]:
    """Every file of the user's that the prepared dataset depends on."""
    named = [path for key in _path_keys(entry) for path in paths(entry, key)]
    return list(dict.fromkeys([*named, *filter(None, map(xml_beside, named))]))


def xml_beside(path: Path) -> Path | None:
    """scene.xml serves scene.arff and scene-train.arff. No other XML does: names like Class1 recur."""
    beside = {xml.name.lower(): xml for xml in sorted(path.parent.glob("*.[xX][mM][lL]*")) if xml.is_file()}
    name = path.name.lower()
    ends = [len(name), *reversed([match.start() for match in re.finditer(r"[-_. ]", name)])]
    names = (f"{name[:end]}.xml{suffix}" for end in ends for suffix in ("", *COMPRESSED))
    return next((beside[name] for name in names if name in beside), None)


def recipe_of(entry: Entry) -> str:
    """The name of the recipe that prepares this entry. A user's files may replace a recipe's own."""
    if "features" in entry:
        return "arrays"
    named = entry.get("recipe")
    is_replaced = (named == "ssfl" and "train" in entry) or (named == "nus_wide" and own_files(entry))
    if named and not is_replaced:
        return named
    return "svmlight" if entry.get("task") == "binary" else "files"


def recipe_module(entry: Entry) -> str:
    """The module whose `build(entry, files, work)` prepares this entry."""
    return f"benchmarks.data.recipes.{recipe_of(entry)}"


def _path_keys(entry: Entry) -> list[str]:
    labels = entry.get("labels")
    last = Path(str(labels[-1] if isinstance(labels, list) and labels else labels))
    keys = [key for key in PATH_KEYS if key in entry]
    if _uncompressed(last).suffix.lower() in LABEL_FILES:
        keys.append("labels")
    return keys


def _uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED else path


def _start(path: Path) -> bytes:
    """A file's first few megabytes, in whole lines if there are several."""
    try:
        with Source(path).binary() as (_, file):
            start = file.read(BYTES_TO_SNIFF)
    except UserError:
        return b""  # The reader says what is wrong with the file.
    if len(start) == BYTES_TO_SNIFF:
        start = start.rpartition(b"\n")[0] or start
    return start.removeprefix(codecs.BOM_UTF8).strip(b"\r\n")


def _is_binary_svmlight(start: bytes) -> bool:
    """Whether every row is one label and then index:value pairs, with at most two labels in all."""
    classes: set[bytes] = set()
    has_features = False
    for line in re.finditer(rb"(?m)^[ \t]*+[^\s#][^\n#]*+", start):
        # Two bare numbers are an Extreme Classification header, and match no row.
        if not (row := BINARY_ROW.fullmatch(line[0])):
            return False
        classes.add(row[1].removeprefix(b"+").removesuffix(b".0"))
        has_features = has_features or bool(row[2])
    return has_features and len(classes) <= 2
