"""Downloading one file, which gets its final name only once it is verified.

pooch tries again and names the file. Its own downloader starts afresh on every try, so it is given one
that resumes.
"""

import hashlib
import logging
import shutil
import zlib
from pathlib import Path
from typing import Any

import pooch
import requests
from filelock import FileLock
from tqdm import tqdm
from urllib3.exceptions import MaxRetryError

logger = logging.getLogger(__name__)
pooch.get_logger().setLevel(logging.WARNING)  # Its notes on retries do not say what failed.

CONNECT_SECONDS, READ_SECONDS = 20.0, 120.0
RETRIES = 100
FRUITLESS_TRIES = 4  # in a row, after which the host is left
BUSY = (408, 429, 500, 502, 503, 504)
IN_BYTES: dict[str, Any] = {"unit": "B", "unit_scale": True, "mininterval": 1}
# Where no hash is known, these tell an archive from an error page: suffix -> (offset, bytes).
SIGNATURES = {
    ".bz2": (0, b"BZh"),
    ".gz": (0, b"\x1f\x8b"),
    ".tgz": (0, b"\x1f\x8b"),
    ".rar": (0, b"Rar!"),
    ".tar": (257, b"ustar"),
    ".zip": (0, b"PK"),
}


class DownloadError(Exception):
    """This address did not give the file. The message says why."""


class _StartAfresh(requests.RequestException):
    """The bytes kept from an earlier try belong to another version of the file."""


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(url: str, target: Path, *, sha256: str | None, spare_mb: float = 0) -> str:
    """Save `url` as `target` and return its SHA-256, unless that would leave less than `spare_mb` free."""
    target.parent.mkdir(parents=True, exist_ok=True)
    transfer = _Transfer(url, target, sha256, spare_mb)
    registry, urls = {target.name: sha256}, {target.name: url}
    files = pooch.Pooch(target.parent, "", registry, urls, retry_if_failed=RETRIES)
    # Jobs that want one file at once would write to the same part.
    with FileLock(target.parent.with_name(f".{target.parent.name}.lock")):
        try:
            files.fetch(target.name, downloader=transfer)
        except requests.RequestException as error:
            raise DownloadError(
                f"{url}: the connection was cut {RETRIES} times; run again to resume"
            ) from error
    return transfer.found or sha256 or sha256_of(target)


class _Transfer:
    """A downloader for pooch, which calls it again after a `RequestException` and after nothing else."""

    def __init__(self, url: str, target: Path, sha256: str | None, spare_mb: float) -> None:
        self.url, self.target, self.sha256, self.spare_mb = url, target, sha256, spare_mb
        self.part = target.with_name(f".{target.name}.{zlib.crc32(url.encode()):08x}.part")
        self.version = self.part.with_suffix(".version")  # of the file that the part begins
        self.has_answered = False
        self.most_bytes, self.fruitless = self._bytes_kept(), 0
        self.found: str | None = None

    def __call__(self, url: str, output: str, pooch: Any) -> None:
        try:
            resumed = self._receive()
            self.found = self._verified(resumed=resumed)
        except requests.RequestException as error:
            self.fruitless = 0 if self._bytes_kept() > self.most_bytes else self.fruitless + 1
            self.most_bytes = max(self.most_bytes, self._bytes_kept())
            reason, may_pass = self._diagnose(error)
            if not may_pass or self.fruitless >= FRUITLESS_TRIES:
                kept = f"; the next run resumes after {self._bytes_kept():,} bytes" * bool(self._bytes_kept())
                raise DownloadError(f"{url}: {reason}{kept}") from error
            logger.warning("%s: %s; trying again.", url, reason)
            raise
        self.part.replace(output)
        self.version.unlink()

    def _bytes_kept(self) -> int:
        return self.part.stat().st_size if self.part.exists() and self.version.exists() else 0

    def _discard(self) -> None:
        self.part.unlink(missing_ok=True)
        self.version.unlink(missing_ok=True)

    def _receive(self) -> bool:
        """Complete the part, and say whether some of it was there already."""
        start = self._bytes_kept()
        # A range counts the bytes as sent, so they must be sent as they are stored.
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
        timeout = CONNECT_SECONDS, READ_SECONDS
        with requests.get(self.url, headers=headers, stream=True, timeout=timeout) as response:
            self.has_answered = True
            size = _whole_size(response)
            if not (start and response.status_code == 416):  # Nothing lies beyond `start`.
                response.raise_for_status()
            elif size == start:
                return True
            if response.status_code == 200:  # A host may ignore the range, and send it all.
                start = 0
            version = f"{size} {response.headers.get('Last-Modified') or response.headers.get('ETag')}"
            follows = response.headers.get("Content-Range") == f"bytes {start}-{size - 1}/{size}"
            if start and not (follows and version == self.version.read_text("utf-8")):
                self._discard()
                raise _StartAfresh
            self._require_room(size - self._bytes_kept())
            with (
                self.part.open("ab" if start else "wb") as file,
                tqdm(desc=self.target.name, initial=start, total=size or None, **IN_BYTES) as progress,
            ):
                self.version.write_text(version, "utf-8")
                for block in response.iter_content(2**16):
                    progress.update(file.write(block))
        return bool(start)

    def _require_room(self, to_come: int) -> None:
        needed, free = to_come / 1e6 + self.spare_mb, shutil.disk_usage(self.target.parent).free / 1e6
        if needed > free:
            raise DownloadError(
                f"{self.target.name} needs {needed:,.0f} MB of disk to download and prepare, "
                f"and {free:,.0f} MB are free"
            )

    def _verified(self, *, resumed: bool) -> str:
        found = sha256_of(self.part)
        if found == self.sha256:
            return found
        with self.part.open("rb") as file:
            head = file.read(512)
        offset, signature = SIGNATURES.get(self.target.suffix, (0, b""))
        if head.lstrip().lower().startswith((b"<!doctype html", b"<html")):
            fault = f"sent a web page in place of {self.target.name}"
        elif self.sha256:
            fault = f"{self.target.name} has SHA-256 {found}, not {self.sha256}"
        elif not head or not head.startswith(signature, offset):
            fault = f"what it sent is not a {self.target.suffix} file"
        else:
            return found
        self._discard()
        if resumed:
            raise _StartAfresh
        raise DownloadError(f"{self.url}: {fault}")

    def _diagnose(self, error: requests.RequestException) -> tuple[str, bool]:
        """What went wrong, and whether to try again. Having no network is not worth waiting for."""
        if isinstance(error, requests.HTTPError) and error.response is not None:
            return f"HTTP {error.response.status_code}", error.response.status_code in BUSY
        if isinstance(error, _StartAfresh):
            return "the part kept from before does not fit the file", True
        if isinstance(error, requests.exceptions.SSLError):
            return "the secure connection failed", self.has_answered
        if isinstance(error, requests.TooManyRedirects):
            return "too many redirects", False
        if isinstance(error, ValueError):
            return "not an HTTP address", False
        if error.args and isinstance(error.args[0], MaxRetryError):
            return "cannot connect", self.has_answered
        return "the connection was cut or timed out", True


def _whole_size(response: requests.Response) -> int:
    """Of the file, in bytes; 0 if the host does not say."""
    stated = response.headers.get("Content-Range") or response.headers.get("Content-Length", "")
    size = stated.rpartition("/")[2]
    return int(size) if size.isdecimal() else 0
