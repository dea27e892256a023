"""Downloading one file, which gets its final name only once it is verified."""

import hashlib
import logging
import time
from pathlib import Path
from typing import Any

import pooch
import requests
from urllib3.exceptions import MaxRetryError

from benchmarks.records.storage import atomic

logger = logging.getLogger(__name__)

CONNECT_SECONDS, READ_SECONDS = 4.0, 30.0
PAUSES_SECONDS = (1.0, 3.0)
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


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(url: str, target: Path, *, sha256: str | None) -> str:
    """Save `url` as `target` and return its SHA-256, trying again after a failure that may pass."""
    pauses = iter(PAUSES_SECONDS)
    while True:
        try:
            return _attempt(url, target, sha256)
        except requests.RequestException as error:
            reason, may_pass = _diagnose(error)
            pause = next(pauses, None) if may_pass else None
            if pause is None:
                raise DownloadError(f"{url}: {reason}") from error
            logger.warning("%s: %s; trying again.", url, reason)
            time.sleep(pause)


def _attempt(url: str, target: Path, expected: str | None) -> str:
    logger.info("Downloading %s", url)
    get = pooch.HTTPDownloader(progressbar=True, chunk_size=2**18, timeout=(CONNECT_SECONDS, READ_SECONDS))
    with atomic(target) as scratch:
        get(url, str(scratch), None)
        found = sha256_of(scratch)
        if found == expected:
            return found
        with scratch.open("rb") as file:
            head = file.read(512)
        if head.lstrip().lower().startswith((b"<!doctype html", b"<html")):
            raise DownloadError(f"{url}: sent a web page in place of {target.name}")
        if expected:
            raise DownloadError(f"{url}: {target.name} has SHA-256 {found}, not {expected}")
        offset, signature = SIGNATURES.get(target.suffix, (0, b""))
        if not head or not head.startswith(signature, offset):
            raise DownloadError(f"{url}: what it sent is not a {target.suffix} file")
        return found


def _diagnose(error: requests.RequestException) -> tuple[str, bool]:
    """What went wrong, and whether to try again. Having no network is not worth waiting for."""
    response: Any = error.response
    if isinstance(error, requests.HTTPError):
        return f"HTTP {response.status_code}", response.status_code in (408, 429, 500, 502, 503, 504)
    if isinstance(error, requests.exceptions.SSLError):
        return "the secure connection failed", False
    if isinstance(error, requests.TooManyRedirects):
        return "too many redirects", False
    if isinstance(error, ValueError):
        return "not an HTTP address", False
    if error.args and isinstance(error.args[0], MaxRetryError):
        return "cannot connect", False
    return "the connection was cut or timed out", True
