"""Reading tar, zip and RAR archives. No path from an archive is ever written to."""

import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path, PureWindowsPath
from typing import Any

from benchmarks.errors import Unavailable, UserError
from benchmarks.records.storage import atomic

UNPACKED = "unpacked"  # A recipe's folder of this name is deleted as soon as the recipe ends.
DAMAGE = (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError)

Members = Iterator[tuple[str, Iterator[bytes]]]  # Of each regular file, the name and the content in blocks.


@contextmanager
def reporting_damage(archive: Path) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise UserError(f"{archive} is damaged or cut short ({error}). Replace or delete it.") from error


def extract(archive: Path, patterns: Sequence[str], folder: Path) -> list[Path]:
    """For each pattern, copy the first regular file whose base name matches it straight into `folder`."""
    found: dict[str, Path] = {}
    opened = {".rar": _rar, ".zip": _zip}.get(archive.suffix.lower(), _tar)
    with reporting_damage(archive), opened(archive) as members:
        for path, blocks in members:
            name = PureWindowsPath(path).name  # Without folders or a drive, whichever system made it.
            pattern = next((p for p in patterns if p not in found and fnmatchcase(name, p)), None)
            # macOS adds a "._" twin of each file.
            if pattern is None or name.startswith("."):
                continue
            found[pattern] = folder / name
            with atomic(found[pattern]) as scratch, scratch.open("wb") as file:
                file.writelines(blocks)
    if missing := [pattern for pattern in patterns if pattern not in found]:
        raise UserError(f"{archive} holds no file named {missing[0]}. Replace or delete it.")
    return [found[pattern] for pattern in patterns]


@contextmanager
def _tar(archive: Path) -> Iterator[Members]:
    with tarfile.open(archive, "r|*") as tar:
        yield ((member.name, _blocks(tar.extractfile, member)) for member in tar if member.isfile())


@contextmanager
def _zip(archive: Path) -> Iterator[Members]:
    with zipfile.ZipFile(archive) as zipped:
        yield ((info.filename, _blocks(zipped.open, info)) for info in zipped.infolist() if not info.is_dir())


@contextmanager
def _rar(archive: Path) -> Iterator[Members]:
    import libarchive  # `fetch` has seen that both are installed.
    import rarfile

    try:
        # libarchive needs no other program, but cannot read a solid archive from before RAR 5.
        with rarfile.RarFile(archive) as listing, libarchive.file_reader(str(archive)) as reader:
            files = [member for member in listing.infolist() if member.is_file()]
            if not any(isinstance(m, rarfile.Rar3Info) and m.flags & rarfile.RAR_FILE_SOLID for m in files):
                yield ((member.pathname, member.get_blocks(2**20)) for member in reader if member.isreg)
                return
            if any(member.compress_type != rarfile.RAR_M0 for member in files):
                # The other programs that it would accept fail on such archives, in some builds or in all.
                rarfile.tool_setup(bsdtar=False, sevenzip=False, sevenzip2=False, force=True)
            yield ((member.filename, _blocks(listing.open, member)) for member in files)
    except rarfile.RarCannotExec as error:
        raise Unavailable(
            f"{archive.name} is a solid RAR archive, which needs the program unar or unrar: "
            "apt install unar, or brew install unar."
        ) from error
    except (libarchive.ArchiveError, rarfile.Error) as error:
        raise EOFError(getattr(error, "msg", error)) from error


def _blocks(opened: Any, member: Any) -> Iterator[bytes]:
    with opened(member) as file:
        while block := file.read(2**20):
            yield block
