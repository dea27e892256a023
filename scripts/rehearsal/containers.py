"""Archives built in memory, from each member's name and content."""

import io
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Mapping
from typing import Literal


def tar(members: Mapping[str, bytes | str], mode: Literal["w", "w:gz"] = "w") -> bytes:
    """A member given as text is a link to that path."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, str):
                info.type, info.linkname, content = tarfile.SYMTYPE, content, b""
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def zipped(members: Mapping[str, bytes | str], compression: int = zipfile.ZIP_STORED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def rar(members: Mapping[str, bytes], *, solid: bool = False, method: int = 0x30) -> bytes:
    """RAR 4, with its files stored as they are whatever `method` claims: no free library compresses them."""

    def block(kind: int, flags: int, body: bytes) -> bytes:
        header = struct.pack("<BHH", kind, flags, 7 + len(body)) + body
        return struct.pack("<H", zlib.crc32(header) & 0xFFFF) + header

    archive = b"Rar!\x1a\x07\x00" + block(0x73, 0x08 * solid, bytes(6))
    for number, (name, content) in enumerate(members.items()):
        size, crc = len(content), zlib.crc32(content)
        fields = struct.pack("<IIBIIBBHI", size, size, 3, crc, 0x50210000, 20, method, len(name), 0o100644)
        archive += block(0x74, 0x8000 | 0x10 * (solid and number > 0), fields + name.encode()) + content
    return archive + block(0x7B, 0x4000, b"")
