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
from typing import IO, Any, TypeAlias

from benchmarks.data.readers.limits import ALWAYS_UNPACKED, GREATEST_RATIO, LIMITS, LONGEST_LINE
from benchmarks.errors import UserError

File: TypeAlias = str | os.PathLike[str] | IO[bytes]
Line: TypeAlias = tuple[int, str]

# zipfile reports an encrypted or unsupported member with a RuntimeError.
DAMAGE = (OSError, EOFError, RuntimeError, UnicodeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
BLOCK_CHARACTERS = 2**19
ZIP = b"PK\x03\x04"

_COMPRESSIONS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh[1-9]": bz2.open, b"\xfd7zXZ": lzma.open}
_NO_DATA = re.compile(r'\n(?=[ \t,;|"]*+[%#\n])')
_CHUNK = 2**21


class Source:
    """One input: a path, an open binary file (which is read once and left open), or a DataFrame."""

    def __init__(self, file: Any, encoding: str | None = None) -> None:
        self.file, self.encoding = file, encoding or "utf-8"
        self.path = Path(file) if isinstance(file, str | os.PathLike) else None
        self.is_frame = hasattr(file, "iloc")
        unnamed = "the DataFrame" if self.is_frame else str(getattr(file, "name", "the open file"))
        self.name = str(self.path) if self.path else unnamed
        if not (self.path or self.is_frame or hasattr(file, "read")):
            raise UserError(f"Expected a path or a pandas DataFrame, not {type(file).__name__}.")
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
                raw: Any = stack.enter_context(self.path.open("rb")) if self.path else self.file

                def check(size: int) -> None:
                    self.check_unpacked(size, raw.tell())

                head, stream = _peek(raw)
                if head.startswith(ZIP) and (member := self._zip_member(raw, stack)):
                    head, stream = _peek(member, check)
                for magic, decompress in _COMPRESSIONS.items():
                    if re.match(magic, head):
                        head, stream = _peek(stack.enter_context(decompress(stream)), check)
                        break
                yield head, stream
        except FileNotFoundError:
            raise self.error("there is no such file.") from None
        except (IsADirectoryError, NotADirectoryError, PermissionError) as error:
            raise self.error(f"cannot be opened ({error.strerror}).") from None
        except DAMAGE as error:
            raise self.error(f"is damaged or cut off ({error}).") from None

    def _zip_member(self, raw: IO[bytes], stack: ExitStack) -> IO[bytes] | None:
        """The one file in a zip archive. None for an .npz or a workbook, which are zips themselves."""
        position = raw.tell()
        archive = stack.enter_context(zipfile.ZipFile(raw))
        names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
        if any(name.endswith(".npy") or name == "[Content_Types].xml" for name in names):
            raw.seek(position)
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
            except UnicodeError as error:
                raise self.error(f"is not {self.encoding} text. {_advice(head, error)}") from None

    def lines(self) -> Iterator[Line]:
        """Each line with its number, from 1, and its newline. An accented letter has one spelling."""
        done = idle = 0
        with self.text() as text:
            # The limits are checked on a chunk at once, which costs far less than passing its lines on.
            while chunk := text.read(_CHUNK):
                start, newline, last = chunk.rpartition("\n")
                idle += len(_NO_DATA.findall(f"\n{start}{newline}"))
                self.check_size("blank or comment lines", idle)
                lines = [line + "\n" for line in start.split("\n")] if newline else []
                if (last := last + text.readline(LONGEST_LINE + 1)) not in ("", "\x1a"):  # DOS's end of file
                    lines.append(last)
                if lines:
                    longest = max(lines, key=len)
                    self._check_line(done + 1 + lines.index(longest), longest)
                for number, line in enumerate(lines, done + 1):
                    if number % 100_000 == 0:
                        logging.getLogger(__name__).info("%s: read %s lines", self.name, f"{number:,}")
                    yield number, line if line.isascii() else normal(line.removeprefix("\ufeff"))
                done += len(lines)

    def _check_line(self, number: int, line: str) -> None:
        if len(line) > LONGEST_LINE:
            raise self.error(f"expected at most {LONGEST_LINE:,} characters in a line.", number)
        if len(line) > LIMITS["values in a row"]:
            self.check_size("values in a row", max(map(line.count, ",;|\t ")), number)


def _advice(head: bytes, error: UnicodeError) -> str:
    """The option to try. It is only said, since a wrong encoding reads without complaint."""
    for start, name in (
        (rb"\xff\xfe\0\0|\0\0\xfe\xff", "utf-32"),
        (rb"\xff\xfe|\xfe\xff", "utf-16"),
        (rb"([^\0]\0){4}", "utf-16-le"),
        (rb"(\0[^\0]){4}", "utf-16-be"),
    ):
        if re.match(start, head):
            return f"Give --encoding {name} (or `encoding: {name}` in the configuration)."
    if b"\0" in head or not isinstance(error, UnicodeDecodeError):
        return "It holds binary data, in no format that docs/formats.md lists."
    context = error.object[max(error.start - 15, 0) : error.end + 15].decode("ascii", "replace")
    return (
        f"See {shown(context)}. Give --encoding cp1252 if Excel or Windows saved it in a Western language; "
        "otherwise name its encoding, or save it as UTF-8."
    )


def normal(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def blocks(lines: Iterable[Line], characters: int = BLOCK_CHARACTERS) -> Iterator[list[Line]]:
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


class _Rewound(io.RawIOBase):
    """A stream with its first bytes put back, since an archive's member may be unable to seek."""

    def __init__(self, head: bytes, rest: IO[bytes], check: Callable[[int], None] | None) -> None:
        self.head, self.rest, self.check, self.size = io.BytesIO(head), rest, check, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.head.read(len(buffer)) or self.rest.read(len(buffer))
        buffer[: len(data)] = data
        self.size += len(data)
        if self.check:
            self.check(self.size)
        return len(data)


def _peek(stream: IO[bytes], check: Callable[[int], None] | None = None) -> tuple[bytes, IO[bytes]]:
    """The first bytes and all of them. `check` is told how many have been read."""
    head = stream.read(512)
    return head, io.BufferedReader(_Rewound(head, stream, check), 2**16)
