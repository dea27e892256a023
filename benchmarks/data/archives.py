"""Reading tar, zip and RAR archives. No path from an archive is ever written to."""

import gzip
import lzma
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path, PureWindowsPath
from typing import IO, Any

from benchmarks.errors import Unavailable, UserError
from benchmarks.records.storage import atomic

DAMAGE = (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError)


@contextmanager
def reporting_damage(archive: Path) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise UserError(f"{archive} is damaged or cut short ({error}). Replace or delete it.") from error


def base_name(member: str) -> str:
    """A member's name without its folders or drive, whichever system made the archive."""
    return PureWindowsPath(member).name


def extract(archive: Path, patterns: Sequence[str], folder: Path) -> list[Path]:
    """For each pattern, copy the first regular file whose base name matches it straight into `folder`."""
    found: dict[str, Path] = {}
    with reporting_damage(archive):
        for name, blocks in _members(archive):
            name = base_name(name)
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
def scratch_folder(work: Path) -> Iterator[Path]:
    """An empty folder for unpacked files. Its name is fixed, so a killed run's files do not pile up."""
    folder = work / "unpacked"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _members(archive: Path) -> Iterator[tuple[str, Iterator[bytes]]]:
    """The name and content of each regular file; links and devices are passed over."""
    if archive.suffix.lower() == ".rar":
        yield from _rar_members(archive)
    elif archive.suffix.lower() == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            for info in zipped.infolist():
                if not info.is_dir():
                    with zipped.open(info) as content:
                        yield info.filename, _blocks(content)
    else:
        with tarfile.open(archive, "r|*") as tar:
            for member in tar:
                if member.isfile() and (stream := tar.extractfile(member)):
                    yield member.name, _blocks(stream)


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    while block := file.read(2**20):
        yield block


def _rar_members(archive: Path) -> Iterator[tuple[str, Iterator[bytes]]]:
    try:
        import libarchive
        import rarfile
    # Without the system's library, the import fails in ways other than ImportError.
    except (ImportError, OSError, AttributeError, TypeError) as error:
        raise Unavailable(
            f"Reading {archive.name} needs the libarchive library and its binding: "
            "pip install libarchive-c rarfile (the `rar` extra)."
        ) from error

    def guarded(items: Iterator[Any]) -> Iterator[Any]:
        try:
            yield from items
        except rarfile.RarCannotExec as error:
            raise Unavailable(
                f"{archive.name} is a solid RAR archive, which needs the program unar or unrar: "
                "apt install unar, or brew install unar."
            ) from error
        except (libarchive.ArchiveError, rarfile.Error) as error:
            raise EOFError(getattr(error, "msg", error)) from error

    def solid_member(listing: rarfile.RarFile, member: rarfile.RarInfo) -> Iterator[bytes]:
        if member.compress_type != rarfile.RAR_M0:
            # The other programs that it would accept fail on such archives, in some builds or in all.
            rarfile.tool_setup(bsdtar=False, sevenzip=False, sevenzip2=False, force=True)
        with listing.open(member) as content:
            yield from _blocks(content)

    def members() -> Iterator[tuple[str, Iterator[bytes]]]:
        # libarchive needs no other program, but cannot read a solid archive from before RAR 5.
        with rarfile.RarFile(archive) as listing:
            files = [member for member in listing.infolist() if member.is_file()]
            if any(isinstance(m, rarfile.Rar3Info) and m.flags & rarfile.RAR_FILE_SOLID for m in files):
                yield from ((member.filename, guarded(solid_member(listing, member))) for member in files)
                return
        with libarchive.file_reader(str(archive)) as reader:
            for member in reader:
                if member.isreg:
                    yield member.pathname, guarded(member.get_blocks(2**20))

    yield from guarded(members())
