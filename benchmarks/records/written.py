"""Writing into a user's folder, so that no file is replaced or removed unless we wrote it as it is.

The folder's list holds the hashes of our files. They are in groups, such as the drawings or an export, and
a group is replaced as a whole.
"""

import fcntl
import os
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from benchmarks.errors import UserError
from benchmarks.records import storage

LIST = ".adios-bench.json"

# By a file's path in the folder. A file has two hashes while it is being replaced.
Hashes = dict[str, list[str]]


@contextmanager
def replacing(folder: Path, group: str, *, unlisted: Collection[str] = ()) -> Iterator[Path]:
    """Yield an empty folder. If the block succeeds, its files take the place of the group's in `folder`.

    `unlisted` names what a release that kept no list may have written. Nobody can tell whether those files
    were edited since, so they are moved aside.
    """
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file, and a folder is needed. Give another --out.")
    staging = folder / f".partial-{storage.digest(group)}"
    (staging / "new").mkdir(parents=True, exist_ok=True)
    with _locked(staging, wait=False):
        try:
            shutil.rmtree(staging / "new")  # A command that was killed left its files there.
            (staging / "new").mkdir()
            yield staging / "new"
            with _locked(folder, wait=True):
                _move_in(staging / "new", folder, group, unlisted)
        finally:
            shutil.rmtree(staging)


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path, which becomes `path` if the block succeeds."""
    group = f"file {path.name}"
    with replacing(path.parent, group) as staging, storage.atomic(staging / path.name) as scratch:
        yield scratch


def check(folder: Path, group: str = "", names: Iterable[str] = ()) -> None:
    """Refuse before the work if a file of the group was edited, or if one of `names` is somebody else's."""
    groups = read(folder)
    _refuse(folder, [name for name in {*groups.get(group, {}), *names} if _is_foreign(folder, name, groups)])


def read(folder: Path) -> dict[str, Hashes]:
    """By group. A list that is missing or damaged vouches for nothing."""
    try:
        return {
            group: {name: list(hashes) for name, hashes in files.items() if _is_inside(name)}
            for group, files in storage.read_json(folder / LIST)["groups"].items()
        }
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError, AttributeError):
        return {}


def hash_of(path: Path) -> str | None:
    return storage.sha256(path) if path.is_file() else None


def hashes_in(folder: Path, pattern: str = "**/*") -> dict[str, str]:
    hashes = {path.relative_to(folder).as_posix(): hash_of(path) for path in sorted(folder.glob(pattern))}
    return {name: digest for name, digest in hashes.items() if digest}


def _move_in(staging: Path, folder: Path, group: str, unlisted: Collection[str]) -> None:
    groups, new = read(folder), hashes_in(staging)
    earlier = set() if group in groups else {name for name in unlisted if (folder / name).is_file()}
    old = groups.get(group, {})
    shared = {name for other, files in groups.items() if other != group for name in files}
    changed = [name for name in new if hash_of(folder / name) != new[name]]
    obsolete = [name for name in {*old, *earlier} if name not in new and name not in shared]
    foreign = {name for name in changed + obsolete if _is_foreign(folder, name, groups)}
    foreign -= {name for name in changed if name in old and _is_cut_short(folder / name, staging / name)}
    _refuse(folder, foreign - earlier)
    _set_aside(folder, foreign)

    def save_list() -> None:
        storage.write_json(staging.parent / LIST, {"format_version": 1, "groups": groups})
        (staging.parent / LIST).replace(folder / LIST)

    # Wherever the command is killed from here on, each file has one of the hashes in the list.
    groups[group] = old | {name: [*old.get(name, []), digest] for name, digest in new.items()}
    save_list()
    for name in sorted(changed, key=lambda name: "/" not in name):  # An index after the files that it names.
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(staging / name, folder / name)
    for name in obsolete:
        (folder / name).unlink(missing_ok=True)
    groups[group] = {name: [digest] for name, digest in new.items()}
    for files in groups.values():
        files.update({name: [new[name]] for name in files if name in new})
    save_list()


def _is_foreign(folder: Path, name: str, groups: dict[str, Hashes]) -> bool:
    """Whether something that is not ours has that name, or the name of one of its folders."""
    path = folder / name
    if path.is_symlink() or any((folder / parent).is_file() for parent in Path(name).parents):
        return True
    ours = {digest for files in groups.values() for digest in files.get(name, [])}
    return path.exists() and hash_of(path) not in ours


def _is_cut_short(path: Path, whole: Path) -> bool:
    """Whether it is the new file's beginning, and so holds nobody's work. An editor leaves whole lines."""
    if path.is_symlink() or not path.is_file() or path.stat().st_size >= whole.stat().st_size:
        return False
    content = path.read_bytes()
    with whole.open("rb") as file:
        return content == file.read(len(content)) and not content.endswith(b"\n")


def _is_inside(name: str) -> bool:
    return not Path(name).is_absolute() and ".." not in Path(name).parts


def _refuse(folder: Path, names: Collection[str]) -> None:
    if names:
        listed = "".join(f"\n  {folder / name}" for name in sorted(names))
        raise UserError(
            "Nothing was written. These files are in the way, and adios-bench either did not write them or "
            f"finds them edited:{listed}\nMove or delete them, or write somewhere else."
        )


def _set_aside(folder: Path, names: Collection[str]) -> None:
    if not names:
        return
    aside = next(path for number in count(1) if not (path := folder / f"earlier-{number}").exists())
    for name in names:
        (aside / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(folder / name, aside / name)
    print(
        f"An earlier release's files are now in {aside}, in case you edited any. If not, delete that folder.",
        file=sys.stderr,
    )


@contextmanager
def _locked(folder: Path, *, wait: bool) -> Iterator[None]:
    """A lock on the folder itself leaves no file behind, and ends with the process."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(f"Another command is writing the same files in {folder.parent}.") from None
        yield
    finally:
        os.close(descriptor)
