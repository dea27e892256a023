"""Paths as a results folder holds them. It is passed around, so it names no folder of this machine.

A path outside the project becomes `./outside-HASH/NAME`. What the hash stands for is kept beside the results
folders, so this project finds the file again, and to any other it is a file that is absent.
"""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.records import storage

_KNOWN = "results/.outside"
_OUTSIDE = re.compile(r"\./outside-(\w{16})/(.*)")
_INSIDE = "$PROJECT/"
_FOLDERS = re.compile(r"""(?<![^\s'"`(=\[])~?(?:/[^\s/'"`,;:)]+)+(?=/[^\s/])""")


def portable(path: Path | str, workdir: Path) -> str:
    """An absolute path, from the project's folder."""
    if Path(path).is_relative_to(workdir):
        return f"./{Path(path).relative_to(workdir).as_posix()}"
    folder, _, name = str(path).rpartition("/")
    if not (note := workdir / _KNOWN / storage.digest(folder)).exists():
        with storage.atomic(note) as scratch:
            scratch.write_bytes(os.fsencode(folder))
    return f"./outside-{note.name}/{name}"


def is_outside(name: str) -> bool:
    return bool(_OUTSIDE.fullmatch(name))


def hidden(setting: str, workdir: Path) -> str:
    """Any text, in a form that `revealed` undoes letter for letter."""
    if setting.startswith(f"{workdir}/"):
        return _INSIDE + setting.removeprefix(f"{workdir}/")
    return portable(setting, workdir) if is_absolute(setting) else setting


def revealed(name: str, workdir: Path) -> str:
    if name.startswith(_INSIDE):
        return f"{workdir}/{name.removeprefix(_INSIDE)}"
    match = _OUTSIDE.fullmatch(name)
    if match and (note := workdir / _KNOWN / match[1]).exists():
        return f"{os.fsdecode(note.read_bytes())}/{match[2]}"
    return name


def is_absolute(text: str) -> bool:
    """Whether a setting is a path from the root. A separator such as "/" is none."""
    return text.startswith("/") and text.count("/") > 1 and "\n" not in text


def without_folders(text: str, workdir: Path | None = None) -> str:
    """For people to read: paths are given from the working folder, or else by their last name."""
    if "/" not in text:
        return text
    for folder, short in (workdir or Path.cwd(), ""), (Path.home(), "~/"):
        if folder != folder.parent:
            text = re.sub(rf"(?<![\w.:/-]){re.escape(str(folder))}(/|(?![\w.-]))", short, text)
    if is_absolute(text) and os.path.lexists(text):  # Its folders may have spaces in their names.
        return f"…/{Path(text).name}"
    return _FOLDERS.sub("…", text)


def in_texts(content: Any, change: Callable[[str], str]) -> Any:
    """JSON-like content with each of its texts changed."""
    if isinstance(content, dict):
        return {key: in_texts(value, change) for key, value in content.items()}
    if isinstance(content, list):
        return [in_texts(item, change) for item in content]
    return change(content) if isinstance(content, str) else content
