"""A file as bytes or text, whatever its compression, and messages that point into it."""

import bz2
import codecs
import gzip
import io
import logging
import lzma
import os
import re
import shutil
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TypeAlias, TypeVar

from benchmarks.errors import UserError

# Sizes past which a file is refused. Each is well above any public dataset's.
LIMITS = {
    "rows": 100_000_000,
    "features": 100_000_000,
    "labels": 5_000_000,
    "values in a row": 2_000_000,
    "attributes": 2_000_000,
    "columns": 250_000,
    "stored values": 2_000_000_000,
    "blank or comment lines": 1_100_000,  # a spreadsheet may save all of its 1,048,576 rows
    "different words in a column": 2**24,  # the integers that float32 holds exactly
}
LONGEST_LINE = 64 * 2**20
# A compressed file may unpack to this many bytes, or to this multiple of its size if that is more.
ALWAYS_UNPACKED, GREATEST_RATIO = 64 * 2**20, 500

Line: TypeAlias = tuple[int, str]
_AnyLine = TypeVar("_AnyLine", bound=tuple[Any, ...])  # It starts as a `Line` does.

# zipfile reports an encrypted or unsupported member with a RuntimeError.
DAMAGE = (OSError, EOFError, RuntimeError, UnicodeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
BLOCK_CHARACTERS = 2**19
ZIP = b"PK\x03\x04"

_COMPRESSIONS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh[1-9]": bz2.open, b"\xfd7zXZ": lzma.open}
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_NO_DATA = re.compile(r'[ \t,;|"]*+[%#\n]')


class Source:
    """One input: a path or a DataFrame."""

    def __init__(self, file: Any, encoding: str | None = None) -> None:
        self.file, self.encoding = file, encoding or "utf-8"
        self.path = Path(file) if isinstance(file, str | os.PathLike) else None
        if not (self.path or hasattr(file, "iloc")):
            raise UserError(f"Expected a path or a pandas DataFrame, not {type(file).__name__}.")
        self.name = str(self.path or "the DataFrame")
        self.unit = "line"  # what the numbers in its messages count
        self.notes: list[str] = []
        self.warnings: list[str] = []
        try:
            "".encode(self.encoding)
        except (LookupError, UnicodeError):
            raise UserError(f"Unknown encoding {encoding!r}. Common ones are cp1252 and utf-16.") from None

    @property
    def plain_name(self) -> Path:
        """The file's name without its compression suffix."""
        return Path(re.sub(r"(?i)(?<=.)\.(gz|bz2|xz|zip)$", "", Path(self.name).name))

    def error(self, message: str, line: Any = None) -> UserError:
        return UserError(f"{self.name}{'' if line is None else f', {self.unit} {line}'}: {message}")

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def warn(self, sentence: str) -> None:
        if sentence not in self.warnings:
            self.warnings.append(sentence)

    def check_size(self, what: str, count: int, line: Any = None) -> None:
        if count > LIMITS[what]:
            raise self.error(f"expected at most {LIMITS[what]:,} {what}, the limit; found {count:,}.", line)

    def check_table(self, rows: int, columns: int) -> None:
        for what, count in ("rows", rows), ("columns", columns), ("stored values", rows * columns):
            self.check_size(what, count)

    def check_unpacked(self, size: int, packed: int) -> None:
        if size > max(ALWAYS_UNPACKED, GREATEST_RATIO * packed):
            raise self.error(
                f"unpacks to over {ALWAYS_UNPACKED // 2**20} MiB and over {GREATEST_RATIO} times its size, "
                "the limit. If it does hold data, save it uncompressed."
            )

    @contextmanager
    def binary(self) -> Iterator[tuple[bytes, IO[bytes]]]:
        """The first bytes and the whole stream, both decompressed."""
        try:
            with ExitStack() as stack:
                raw = stream = stack.enter_context(Path(self.file).open("rb"))

                def limited(unpacking: IO[bytes]) -> Any:
                    counted = _Counted(unpacking, lambda size: self.check_unpacked(size, raw.tell()))
                    return io.BufferedReader(counted, 2**16)

                if _head(raw).startswith(ZIP) and (member := self._zip_member(raw, stack)):
                    stream = limited(member)
                for magic, decompress in _COMPRESSIONS.items():
                    if re.match(magic, _head(stream)):
                        stream = limited(stack.enter_context(decompress(stream)))
                        break
                yield _head(stream), stream
        except FileNotFoundError:
            raise self.error("there is no such file.") from None
        except (IsADirectoryError, NotADirectoryError, PermissionError) as error:
            raise self.error(f"cannot be opened ({error.strerror}).") from None
        except DAMAGE as error:
            raise self.error(f"is damaged or cut off ({error}).") from None

    def _zip_member(self, raw: IO[bytes], stack: ExitStack) -> IO[bytes] | None:
        """The one file in a zip archive. None for an .npz or a workbook, which are zips themselves."""
        archive = stack.enter_context(zipfile.ZipFile(raw))
        names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
        if any(name.endswith(".npy") or name == "[Content_Types].xml" for name in names):
            raw.seek(0)
            return None
        if "mimetype" in names:
            raise self.error("is an OpenDocument file. Save the sheet as .xlsx or CSV.")
        if len(names) != 1:
            raise self.error(f"expected one file in the archive, found {len(names)}. Unpack it first.")
        return stack.enter_context(archive.open(names[0]))

    @contextmanager
    def unpacked(self) -> Iterator[IO[bytes]]:
        """A decompressed copy, for a library that seeks. Whatever the library raises means damage."""
        with self.binary() as (_, stream), tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            try:
                yield copy
            except (UserError, MemoryError):
                raise
            except Exception as error:
                raise self.error(f"is damaged or cut off ({error}).") from None

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """Text with any line ending turned to a newline, and without a byte order mark."""
        encoding = "utf-8-sig" if codecs.lookup(self.encoding).name == "utf-8" else self.encoding
        with self.binary() as (head, stream):
            try:
                if "\0" in head.decode(encoding, "ignore")[:16]:
                    raise UnicodeError
                yield io.TextIOWrapper(stream, encoding=encoding)
            except UnicodeError:
                raise self.error(
                    f"is not {self.encoding} text. Name its encoding: --encoding cp1252 for Excel's CSV in a "
                    "Western language, or utf-16 for its Unicode text. Or else it holds binary data, in no "
                    "format that docs/formats.md lists."
                ) from None

    def lines(self) -> Iterator[Line]:
        """Each line with its number, from 1, and its newline."""
        idle = 0
        with self.text() as text:
            for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
                if len(line) > LONGEST_LINE:
                    raise self.error(f"expected at most {LONGEST_LINE:,} characters in a line.", number)
                if len(line) > LIMITS["values in a row"]:
                    self.check_size("values in a row", max(map(line.count, ",;|\t ")), number)
                if _NO_DATA.match(line):
                    self.check_size("blank or comment lines", idle := idle + 1)
                if number % 100_000 == 0:
                    logging.getLogger(__name__).info("%s: read %s lines", self.name, f"{number:,}")
                if line != "\x1a":  # DOS's end of file
                    yield number, normal(line.removeprefix("\ufeff"))


def normal(text: str) -> str:
    """With one spelling for an accented letter, and without the colours of a terminal's output."""
    return unicodedata.normalize("NFC", _COLOUR.sub("", text) if "\x1b" in text else text)


def blocks(lines: Iterable[_AnyLine], characters: int = BLOCK_CHARACTERS) -> Iterator[list[_AnyLine]]:
    """Runs of lines long enough to parse at a library's speed and short enough to cost little memory."""
    block, size = [], 0
    for line in lines:
        block.append(line)
        size += len(line[1]) + 1
        if size >= characters:
            yield block
            block, size = [], 0
    if block:
        yield block


def shown(text: str) -> str:
    """A user's text, quoted and cut short for a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def listed(names: Iterable[str]) -> str:
    """The first few of a user's names, for a message."""
    names = list(names)
    return ", ".join(map(shown, names[:6])) + (f" and {len(names) - 6:,} more" if len(names) > 6 else "")


def _head(stream: io.BufferedReader) -> bytes:
    return stream.peek(512)[:512]


class _Counted(io.RawIOBase):
    """A stream that tells `check` how many bytes have been read."""

    def __init__(self, stream: IO[bytes], check: Callable[[int], None]) -> None:
        self.stream, self.check, self.size = stream, check, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.stream.read(len(buffer))
        buffer[: len(data)] = data
        self.size += len(data)
        self.check(self.size)
        return len(data)
