"""Downloading one file, which gets its final name only once it is verified.

urllib3 repeats a request that failed. It cannot resume an answer that broke off, so that is done here.
"""

import logging
import shutil
import zlib
from pathlib import Path
from typing import Any

import requests
from filelock import FileLock
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from benchmarks.records import storage

logger = logging.getLogger(__name__)

CONNECT_SECONDS, READ_SECONDS = 20.0, 120.0
BUSY = (408, 429, 500, 502, 503, 504)
RETRIES = 6  # of one request
BACKOFF_SECONDS = 2  # Unless the host names a time, the waits double, and add up to two minutes.
LONGEST_WAIT_SECONDS = 300
FRUITLESS_TRIES = 4  # in a row, after which the host is left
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


class TryLater(DownloadError):
    """The file may well be there, but the host is busy or keeps breaking off, or our disk is full."""


class _StartAfresh(Exception):
    """The bytes kept from an earlier try belong to another version of the file."""


class _Retry(Retry):
    """Says how long it waits. A host that asks for too long is left, not asked again too early."""

    RETRY_AFTER_STATUS_CODES = frozenset([403, *BUSY])  # GitHub may state its limit with a 403.

    def parse_retry_after(self, retry_after: str) -> float:
        try:
            return super().parse_retry_after(retry_after)
        except InvalidHeader:
            return 0  # The usual backoff follows.

    def sleep(self, response: Any = None) -> None:
        asked = self.get_retry_after(response) if response else None
        seconds = asked or self.get_backoff_time()
        reason = f"HTTP {response.status}" if response else "no answer"
        if seconds > LONGEST_WAIT_SECONDS:
            raise TryLater(f"{reason}, and the host asks for a wait of {seconds / 60:,.0f} minutes")
        logger.warning("%s: %s; trying again in %.0f s.", self.history[-1].url, reason, seconds)
        super().sleep(response)


def download(url: str, target: Path, *, sha256: str | None, spare_mb: float = 0) -> str:
    """Save `url` as `target` and return its SHA-256, unless that would leave less than `spare_mb` free."""
    target.parent.mkdir(parents=True, exist_ok=True)
    # Jobs that want one file at once would write to the same part.
    with FileLock(target.parent.with_name(f".{target.parent.name}.lock")):
        if target.is_file() and sha256 in (None, found := storage.sha256(target)):
            return found
        try:
            return _Transfer(url, target, sha256, spare_mb).finish()
        except DownloadError as error:
            raise type(error)(f"{url}: {error}") from error


class _Transfer:
    def __init__(self, url: str, target: Path, sha256: str | None, spare_mb: float) -> None:
        self.url, self.target, self.sha256, self.spare_mb = url, target, sha256, spare_mb
        self.part = target.with_name(f".{target.name}.{zlib.crc32(url.encode()):08x}.part")
        self.version = self.part.with_suffix(".version")  # of the file that the part begins
        self.has_answered = False

    def finish(self) -> str:
        """Ask for the rest for as long as that brings more of it. Returns the file's SHA-256."""
        most_bytes, fruitless = self._bytes_kept(), 0
        while True:
            try:
                resumed = self._receive()
                found = self._verified(resumed=resumed)
                break
            except _StartAfresh:
                self._discard()
                reason = "the part kept from before does not fit the file"
            except requests.RequestException:
                reason = "the connection was cut or timed out"
            fruitless = 0 if self._bytes_kept() > most_bytes else fruitless + 1
            most_bytes = max(most_bytes, self._bytes_kept())
            if fruitless >= FRUITLESS_TRIES:
                raise TryLater(f"{reason}; the next run resumes after {self._bytes_kept():,} bytes")
            logger.warning("%s: %s; trying again.", self.url, reason)
        self.part.replace(self.target)
        self.version.unlink()
        return found

    def _bytes_kept(self) -> int:
        return self.part.stat().st_size if self.part.exists() and self.version.exists() else 0

    def _discard(self) -> None:
        self.part.unlink(missing_ok=True)
        self.version.unlink(missing_ok=True)

    def _ask(self, session: requests.Session, start: int) -> requests.Response:
        """The host's answer, which is the file from `start` or from 0, or says that nothing is left."""
        unreachable = RETRIES if self.has_answered else 0  # Having no network is not worth waiting for.
        retry = _Retry(
            total=RETRIES,
            connect=unreachable,
            other=unreachable,
            read=FRUITLESS_TRIES - 1,
            status_forcelist=BUSY,
            backoff_factor=BACKOFF_SECONDS,
            raise_on_status=False,
        )
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry))
        headers = {"Accept-Encoding": "identity"}  # A range counts the bytes as they are sent.
        if start:
            headers["Range"] = f"bytes={start}-"
        timeout = CONNECT_SECONDS, READ_SECONDS
        try:
            response = session.get(self.url, headers=headers, stream=True, timeout=timeout)
        except requests.RequestException as error:
            failure = TryLater if self.has_answered else DownloadError
            raise failure(_why_no_answer(error)) from error
        self.has_answered = True
        if response.ok or (start and response.status_code == 416):
            return response
        response.close()
        if retry.is_retry("GET", response.status_code, "Retry-After" in response.headers):
            raise TryLater(f"HTTP {response.status_code}, after {RETRIES} more tries")
        raise DownloadError(f"HTTP {response.status_code}")

    def _receive(self) -> bool:
        """Complete the part, and say whether some of it was there already."""
        start = self._bytes_kept()
        with requests.Session() as session, self._ask(session, start) as response:
            size = _whole_size(response)
            if response.status_code == 416 and size == start:
                return True
            if response.status_code == 200:  # A host may ignore the range, and send it all.
                start = 0
            version = f"{size} {response.headers.get('Last-Modified') or response.headers.get('ETag')}"
            follows = response.headers.get("Content-Range") == f"bytes {start}-{size - 1}/{size}"
            if start and not (follows and version == self.version.read_text("utf-8")):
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
        needed = to_come / 1e6 + self.spare_mb
        free = shutil.disk_usage(self.target.parent).free / 1e6
        if needed > free:
            raise TryLater(
                f"{self.target.name} needs {needed:,.0f} MB of disk to download and prepare, "
                f"and {free:,.0f} MB are free; make room"
            )

    def _verified(self, *, resumed: bool) -> str:
        found = storage.sha256(self.part)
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
        if resumed:
            raise _StartAfresh
        self._discard()
        raise DownloadError(fault)


def _why_no_answer(error: requests.RequestException) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        return "the secure connection failed"
    if isinstance(error, requests.TooManyRedirects):
        return "too many redirects"
    if isinstance(error, ValueError):
        return "not an HTTP address"
    return "cannot connect, or timed out"


def _whole_size(response: requests.Response) -> int:
    """Of the file, in bytes; 0 if the host does not say."""
    stated = response.headers.get("Content-Range") or response.headers.get("Content-Length", "")
    size = stated.rpartition("/")[2]
    return int(size) if size.isdecimal() else 0
