"""A host on loopback that breaks off halfway, the first time that it sends each file."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


class Host(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files: dict[str, bytes] = {}  # by path
        self.requests: Counter[str] = Counter()
        self.resumed: set[str] = set()


class _Handler(BaseHTTPRequestHandler):
    server: Host

    def do_GET(self) -> None:
        if (content := self.server.files.get(self.path)) is None:
            self.send_error(404)
            return
        self.server.requests[self.path] += 1
        start = int(self.headers.get("Range", "0").removeprefix("bytes=").removesuffix("-"))
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(content) - start))
        if start:
            self.server.resumed.add(self.path)
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
        self.end_headers()
        is_first = self.server.requests[self.path] == 1
        self.wfile.write(content[: len(content) // 2] if is_first else content[start:])

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def serving() -> Iterator[Host]:
    with Host() as host:
        threading.Thread(target=host.serve_forever, args=[0.05]).start()
        try:
            yield host
        finally:
            host.shutdown()
