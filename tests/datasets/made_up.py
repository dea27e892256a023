"""Small archives and files, built in memory."""

import io
import struct
import tarfile
import zipfile
import zlib

import numpy as np


def tar(members, mode="w"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, str):
                info.type, info.linkname, content = tarfile.SYMTYPE, content, b""
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def rar(members, *, solid=False, method=0x30):
    """A RAR 4 archive whose files are stored uncompressed; no free library writes the format."""

    def block(kind, flags, body):
        header = struct.pack("<BHH", kind, flags, 7 + len(body)) + body
        return struct.pack("<H", zlib.crc32(header) & 0xFFFF) + header

    archive = b"Rar!\x1a\x07\x00" + block(0x73, 0x08 * solid, bytes(6))
    for number, (name, content) in enumerate(members.items()):
        size, crc = len(content), zlib.crc32(content)
        fields = struct.pack("<IIBIIBBHI", size, size, 3, crc, 0x50210000, 20, method, len(name), 0o100644)
        archive += block(0x74, 0x8000 | 0x10 * (solid and number > 0), fields + name.encode()) + content
    return archive + block(0x7B, 0x4000, b"")


def svmlight(X, labels, *, base=1):
    lines = (
        " ".join([str(label), *(f"{column + base}:{row[column]:g}" for column in np.flatnonzero(row))])
        for row, label in zip(X, labels, strict=True)
    )
    return ("\n".join(lines) + "\n").encode()


def topic_articles(n, *, topics=4):
    """(text, tags): the words of each text come from its topic's own vocabulary."""
    random = np.random.RandomState(0)
    for row in range(n):
        topic = row % topics
        text = " ".join(f"w{topic}x{word}" for word in random.randint(150, size=60))
        yield text, [f"topic {topic}", "a", "b", *["c"] * (row % 10 != 9), f"rare {row}"]
