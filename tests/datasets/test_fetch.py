import errno
import hashlib
import importlib.util
import os
import shutil
import socket
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote

import pytest
import urllib3

from benchmarks.data import download, needs
from benchmarks.data.fetch import fetch
from benchmarks.errors import Unavailable, UserError

CONTENT = b"BZh" + bytes(range(256)) * 2000
CUT_AT = 2**16
SHA256 = hashlib.sha256(CONTENT).hexdigest()
WRONG_SHA256 = hashlib.sha256(b"wrong").hexdigest()


class Handler(BaseHTTPRequestHandler):
    """A path's words say how the host misbehaves."""

    def do_GET(self):
        self.server.hits[self.path] += 1
        first = self.server.hits[self.path] == 1
        if self.path == "/stall":
            self.server.finished.wait(5)
            return
        if self.path.startswith("/limited"):
            _, _, status, refusals, wait = unquote(self.path).split("/")
            if self.server.hits[self.path] <= int(refusals):
                self.send_response(int(status))
                self.send_header("Retry-After", wait)
                self.end_headers()
                return
        status = {"/missing": 404, "/redirect": 302, "/busy": 503, "/busy-once": 503 if first else 200}.get(
            self.path, 200
        )
        body = {"/page": b"\n<!DOCTYPE html><p>Sign in", "/wrong": b"wrong"}.get(self.path, CONTENT)
        is_old = "changing" in self.path and first
        body, size = body.replace(b"a", b"b") if is_old else body, len(body)
        headers = {"Location": "/good", "ETag": f'"{is_old}"'}
        if "Range" in self.headers and "ranges" in self.path:
            start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
            body, status = body[start:], 206 if start < size else 416
            headers["Content-Range"] = f"bytes {start}-{size - 1}/{size}" if body else f"bytes */{size}"
        if self.path != "/unsized":
            headers["Content-Length"] = str(len(body))
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        if "cut" in self.path and (first or "once" not in self.path):
            body = body[:CUT_AT]
        self.server.sent += len(body)
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    """A server on loopback. Downloads are on, so tests that use it name no other address."""
    monkeypatch.setenv("ADIOS_OFFLINE", "0")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    waits = []
    monkeypatch.setattr(urllib3.util.retry, "time", SimpleNamespace(sleep=waits.append, time=time.time))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.hits, running.sent, running.finished = Counter(), 0, threading.Event()
        running.waits = waits
        running.url = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.finished.set()
        running.shutdown()


def source(server, *routes, file="a.bz2", pinned=True):
    spec = {"urls": [f"{server.url}/{route}" for route in routes]}
    return {"files": {file: spec | ({"sha256": SHA256} if pinned else {})}}


def put(folder, content=CONTENT, name="a.bz2"):
    (folder / "d").mkdir(parents=True, exist_ok=True)
    (folder / "d" / name).write_bytes(content)


@pytest.mark.parametrize("route", ["good", "redirect", "cut-once", "busy-once", "unsized"])
def test_a_download_arrives_and_is_never_asked_for_again(server, tmp_path, route):
    entry = {"sources": [source(server, route)]}
    fetched = fetch("d", entry, tmp_path)
    assert Path(fetched["files"]["a.bz2"]).read_bytes() == CONTENT
    server.hits.clear()
    assert fetch("d", entry, tmp_path) == fetched
    assert not server.hits


@pytest.mark.parametrize(
    ("route", "pinned", "reason", "attempts"),
    [
        ("missing", True, "HTTP 404", 1),
        ("page", True, "web page", 1),
        ("page", False, "web page", 1),
        ("wrong", True, f"a.bz2 has SHA-256 {WRONG_SHA256}, not {SHA256}", 1),
        ("wrong", False, "not a .bz2 file", 1),
    ],
)
def test_a_failed_download_says_why_and_leaves_nothing(server, tmp_path, route, pinned, reason, attempts):
    with pytest.raises(Unavailable, match=reason):
        fetch("d", {"sources": [source(server, route, pinned=pinned)]}, tmp_path)
    assert server.hits[f"/{route}"] == attempts
    assert not list((tmp_path / "d").iterdir())


def fault_of(entry, cache):
    """The message of an error that makes a run fail, as a dataset's absence does not."""
    with pytest.raises(UserError) as raised:
        fetch("d", entry, cache)
    assert not isinstance(raised.value, Unavailable)
    return str(raised.value)


@pytest.mark.parametrize(
    ("route", "waits"),
    [("429/3/60", [60] * 3), ("503/1/300", [300]), ("403/1/7", [7]), ("429/3/soon", [4, 8])],
)
def test_a_host_that_limits_us_is_waited_for_as_it_asks(server, tmp_path, caplog, route, waits):
    fetch("d", {"sources": [source(server, f"limited/{route}")]}, tmp_path)
    assert ((tmp_path / "d/a.bz2").read_bytes(), server.waits) == (CONTENT, waits)
    assert f"trying again in {waits[0]} s" in caplog.text


def test_the_wait_may_be_a_date(server, tmp_path):
    route = f"limited/429/1/{formatdate(time.time() + 100, usegmt=True)}"
    fetch("d", {"sources": [source(server, route)]}, tmp_path)
    assert server.waits == [pytest.approx(100, abs=10)]


@pytest.mark.parametrize(
    ("route", "waits", "reason"),
    [
        ("limited/429/99/60", [60] * 6, "HTTP 429"),
        ("limited/429/99/3600", [], "a wait of 60 minutes"),
        ("busy", [4, 8, 16, 32, 64], "HTTP 503"),
    ],
)
def test_a_host_that_limits_us_past_the_cap_is_a_fault_not_an_absence(server, tmp_path, route, waits, reason):
    labels_only = source(server, "good", file="b.bz2") | {"incomplete": True}
    assert reason in fault_of({"sources": [source(server, route), labels_only]}, tmp_path)
    assert server.waits == waits
    assert not list((tmp_path / "d").iterdir())


@pytest.mark.parametrize("pinned", [True, False])
def test_a_transfer_that_keeps_breaking_sends_no_byte_twice(server, tmp_path, pinned):
    fetch("d", {"sources": [source(server, "cut-ranges", pinned=pinned)]}, tmp_path)
    assert [path.read_bytes() for path in (tmp_path / "d").iterdir()] == [CONTENT]
    assert (server.hits["/cut-ranges"], server.sent) == (8, len(CONTENT))


def test_the_next_run_resumes(server, tmp_path, monkeypatch):
    entry = {"sources": [source(server, "cut-once-ranges")]}
    monkeypatch.setattr(download, "FRUITLESS_TRIES", 0)
    with pytest.raises(UserError, match="next run resumes"):
        fetch("d", entry, tmp_path)
    assert not (tmp_path / "d/a.bz2").exists()
    fetch("d", entry, tmp_path)
    assert ((tmp_path / "d/a.bz2").read_bytes(), server.sent) == (CONTENT, len(CONTENT))


def test_a_run_stopped_after_the_last_byte_downloads_nothing_again(server, tmp_path, monkeypatch):
    entry = {"sources": [source(server, "ranges")]}
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(download.storage, "sha256", lambda path: 1 / 0)
        fetch("d", entry, tmp_path)
    fetch("d", entry, tmp_path)
    assert ((tmp_path / "d/a.bz2").read_bytes(), server.sent) == (CONTENT, len(CONTENT))


def test_two_versions_of_a_file_are_never_joined(server, tmp_path):
    fetch("d", {"sources": [source(server, "changing-cut-once-ranges", pinned=False)]}, tmp_path)
    assert (tmp_path / "d/a.bz2").read_bytes() == CONTENT


def test_a_damaged_part_is_downloaded_afresh(server, tmp_path, monkeypatch):
    entry = {"sources": [source(server, "cut-once-ranges")]}
    with monkeypatch.context() as patch, pytest.raises(UserError):
        patch.setattr(download, "FRUITLESS_TRIES", 0)
        fetch("d", entry, tmp_path)
    next(tmp_path.glob("d/.*.part")).write_bytes(bytes(100))
    fetch("d", entry, tmp_path)
    assert (tmp_path / "d/a.bz2").read_bytes() == CONTENT


def test_a_host_that_always_breaks_and_cannot_resume_is_left(server, tmp_path):
    assert "cut or timed out" in fault_of({"sources": [source(server, "cut")]}, tmp_path)
    assert server.hits["/cut"] == 1 + download.FRUITLESS_TRIES
    assert not (tmp_path / "d/a.bz2").exists()


def test_jobs_that_want_one_file_download_it_once(server, tmp_path):
    entry = {"sources": [source(server, "cut-ranges", pinned=False)]}
    with ThreadPoolExecutor(3) as pool:
        hashes = [fetched["sha256"] for fetched in pool.map(lambda _: fetch("d", entry, tmp_path), range(3))]
    assert (hashes, server.sent) == ([{"a.bz2": SHA256}] * 3, len(CONTENT))


@pytest.mark.parametrize(("free_mb", "to_prepare"), [(0.4, 0), (100, 100)])
def test_too_little_disk_is_a_fault_and_is_seen_first(server, tmp_path, monkeypatch, free_mb, to_prepare):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=free_mb * 1e6))
    labels_only = source(server, "unsized", file="b.bz2") | {"incomplete": True, "expected": {"disk_mb": 0}}
    entry = {"expected": {"disk_mb": to_prepare}, "sources": [source(server, "good"), labels_only]}
    assert f"needs {to_prepare + 1} MB of disk" in fault_of(entry, tmp_path)
    assert not list((tmp_path / "d").iterdir())


def test_a_disk_too_full_for_an_encoder_is_a_fault(tmp_path, monkeypatch):
    def snapshot_download(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setenv("ADIOS_OFFLINE", "0")
    monkeypatch.setitem(sys.modules, "huggingface_hub", SimpleNamespace(snapshot_download=snapshot_download))
    monkeypatch.setattr(needs, "lacking", lambda *_: "")
    assert "No space left" in fault_of({"recipe": "sun2012", "encoder": "some/model"}, tmp_path)


def test_googlenets_weights_are_fetched_with_the_pictures(server, tmp_path, monkeypatch):
    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    monkeypatch.setattr(needs, "lacking", lambda *_: "")
    monkeypatch.setattr(needs, "GOOGLENET", source(server, "good", file=needs.GOOGLENET_WEIGHTS))
    fetched = fetch(
        "d", {"recipe": "sun2012", "encoder": "googlenet", "sources": [source(server, "good")]}, tmp_path
    )
    assert Path(fetched["settings"]["weights"]).read_bytes() == CONTENT
    assert list(fetched["files"]) == ["a.bz2"]


def test_a_silent_server_times_out(server, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "READ_SECONDS", 0.05)
    with pytest.raises(Unavailable, match="timed out"):
        fetch("d", {"sources": [source(server, "stall")]}, tmp_path)


def test_no_connection_is_not_retried(server, tmp_path, caplog):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{not_listening.getsockname()[1]}/a"
        with pytest.raises(Unavailable, match="cannot connect"):
            fetch("d", {"sources": [{"files": {"a": {"urls": [url]}}}]}, tmp_path)
    assert "trying again" not in caplog.text and not server.waits


def test_the_next_address_and_then_the_next_source_are_tried(server, tmp_path):
    sources = [source(server, "missing", "page"), source(server, "wrong", "busy", "good", file="b.bz2")]
    assert list(fetch("d", {"sources": sources}, tmp_path)["files"]) == ["b.bz2"]
    assert list(server.hits) == ["/missing", "/page", "/wrong", "/busy", "/good"]


def test_a_later_source_in_a_later_mirror_beats_the_network(server, tmp_path, monkeypatch):
    put(tmp_path / "second", name="b.bz2")
    monkeypatch.setenv("ADIOS_DATA_MIRROR", f"{tmp_path / 'first'}{os.pathsep}{tmp_path / 'second'}")
    sources = [source(server, "good"), source(server, "good", file="b.bz2")]
    fetched = fetch("d", {"sources": sources}, tmp_path / "cache")
    assert fetched["files"] == {"b.bz2": str(tmp_path / "second/d/b.bz2")}
    assert not server.hits


def test_offline_asks_nothing(server, tmp_path, monkeypatch):
    monkeypatch.setenv("ADIOS_OFFLINE", "1")
    with pytest.raises(Unavailable, match=r"ADIOS_OFFLINE.*put a\.bz2"):
        fetch("d", {"sources": [source(server, "good")]}, tmp_path)
    assert not server.hits


def test_a_corrupt_cached_file_is_downloaded_again(server, tmp_path):
    put(tmp_path, b"wrong")
    fetch("d", {"sources": [source(server, "good")]}, tmp_path)
    assert (tmp_path / "d/a.bz2").read_bytes() == CONTENT


def test_a_corrupt_file_that_cannot_be_replaced_is_an_error_not_an_absence(tmp_path):
    put(tmp_path, b"wrong")
    with pytest.raises(UserError, match=rf"a\.bz2 has SHA-256 {WRONG_SHA256}, not {SHA256}") as raised:
        fetch("d", {"sources": [{"files": {"a.bz2": {"sha256": SHA256}}}]}, tmp_path)
    assert not isinstance(raised.value, Unavailable)


def test_the_cost_is_said_before_downloading(server, tmp_path, caplog):
    with pytest.raises(Unavailable):
        fetch("d", {"cost": "It is 4 GB.", "sources": [source(server, "missing")]}, tmp_path)
    assert caplog.text.index("It is 4 GB.") < caplog.text.index("HTTP 404")


def test_a_missing_extra_is_named_before_any_download(server, tmp_path, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(Unavailable, match="pip install gensim"):
        fetch("d", {"recipe": "pubmed", "sources": [source(server, "good")]}, tmp_path)
    assert not server.hits


@pytest.mark.parametrize(
    ("name", "file"), [("bioasq", "allMeSH.zip"), ("ssfl", "semisupervised_feature_learning.tgz")]
)
def test_data_behind_a_login_says_which_file_to_put_where(catalogue, tmp_path, name, file):
    with pytest.raises(Unavailable, match=f"put {file}.*login") as raised:
        fetch(name, catalogue[name], tmp_path)
    assert str(tmp_path / name) in str(raised.value)
