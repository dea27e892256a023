"""Dataset entries, as the configuration gives them. The Snakefile imports this, so it loads no NumPy."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.errors import UserError

Entry = dict[str, Any]

PATH_KEYS = ("path", "features", "train", "validation", "test", "unlabelled", "train_labels", "test_labels")
LABEL_FILES = (".xml", ".npy", ".npz")
OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
BINARY_ROW = re.compile(rb"([^\s,:]+)((?:\s+\d+:\S+)*)\s*")
ROWS_TO_SNIFF = 10_000


def with_defaults(entry: Entry) -> Entry:
    return {"task": "multilabel", "role": "own", **entry}


def entry_for_file(path: str | Path, labels: str | int | None = None, **reading: Any) -> tuple[str, Entry]:
    """The name and entry of a data file given on the command line.

    `reading` holds any of text, group, encoding and tag_separator; None means not given.
    """
    path = Path(path).expanduser().absolute()
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", _uncompressed(path).stem).strip("-_")[:60]
    name = name or f"data-{zlib.crc32(path.name.encode(errors='replace')):08x}"
    entry: Entry = {"path": str(path)} | {key: value for key, value in reading.items() if value is not None}
    if labels is not None:
        entry["labels"] = labels
    elif _uncompressed(path).suffix.lower() in (".json", ".jsonl") or path.match("allMeSH*.zip"):
        entry["recipe"] = "bioasq"
    elif _is_binary_svmlight(path):
        entry["task"] = "binary"
    return name, with_defaults(resolve_paths(entry, Path.cwd()))


def resolve_paths(entry: Entry, base: Path) -> Entry:
    """The entry with its relative paths taken from `base`. It may be a part, to merge over another."""
    resolved = dict(entry)
    for key in _path_keys(entry):
        absolute = [str((base / path.expanduser()).absolute()) for path in paths(entry, key)]
        resolved[key] = absolute if isinstance(entry[key], list) else absolute[0]
    if str(entry.get("encoder")).startswith((".", "~")):
        resolved["encoder"] = str((base / Path(entry["encoder"]).expanduser()).absolute())
    return resolved


def paths(entry: Entry, key: str) -> list[Path]:
    """The files under one key, which may hold one path, a list of them, or nothing."""
    value = entry.get(key, [])
    return [Path(path) for path in (value if isinstance(value, list) else [value])]


def inputs(entry: Entry, files: dict[str, Path]) -> list[Path]:
    """What a recipe reads: the user's `path` if there is one, or else the fetched files."""
    return paths(entry, "path") or list(files.values())


def own_files(entry: Entry) -> list[Path]:
    """Every file of the user's that the prepared dataset depends on."""
    named = [path for key in _path_keys(entry) for path in paths(entry, key)]
    return list(dict.fromkeys([*named, *filter(None, map(xml_beside, named))]))


def xml_beside(path: Path) -> Path | None:
    """scene.xml serves scene.arff and scene-train.arff. No other XML does: names like Class1 recur."""
    beside = {xml.name.lower(): xml for xml in sorted(path.parent.glob("*.[xX][mM][lL]*")) if xml.is_file()}
    name = path.name.lower()
    ends = [len(name), *reversed([match.start() for match in re.finditer(r"[-_. ]", name)])]
    names = (f"{name[:end]}.xml{suffix}" for end in ends for suffix in ("", *OPENERS))
    return next((beside[name] for name in names if name in beside), None)


def recipe_module(entry: Entry) -> str:
    """The module whose `build(entry, files, work)` prepares this entry."""
    if "features" in entry:
        recipe = "arrays"
    elif "recipe" in entry:
        recipe = entry["recipe"]
    elif entry.get("task") == "binary":
        recipe = "svmlight"
    else:
        recipe = "text" if "text" in entry else "files"
    return f"benchmarks.data.recipes.{recipe}"


def _path_keys(entry: Entry) -> list[str]:
    labels = entry.get("labels")
    labels_are_a_file = isinstance(labels, str) and _uncompressed(Path(labels)).suffix.lower() in LABEL_FILES
    return [key for key in PATH_KEYS if key in entry] + ["labels"] * labels_are_a_file


def _uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in OPENERS else path


def _is_binary_svmlight(path: Path) -> bool:
    """Whether every row is one label and then index:value pairs, with at most two labels in all."""
    classes: set[bytes] = set()
    has_features = False
    try:
        with OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            for number, line in enumerate(file):
                if not (line := line.removeprefix(b"\xef\xbb\xbf").partition(b"#")[0]).strip():
                    continue
                row = BINARY_ROW.fullmatch(line)
                # Two bare numbers are an Extreme Classification header, and match no row.
                if row is None:
                    return False
                classes.add(row[1].removeprefix(b"+").removesuffix(b".0"))
                has_features = has_features or bool(row[2])
                if len(classes) > 2 or (len(classes) == 2 and number >= ROWS_TO_SNIFF):
                    break
    except (OSError, EOFError, lzma.LZMAError, zlib.error):
        return False  # The reader says what is wrong with the file.
    return has_features and len(classes) <= 2
