import html
import json
import os
import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from benchmarks.report import draw
from tests.verdicts.folders import KERNELS, PAPERS_METHODS, add_scores, fill, folder

CHROMIUM = shutil.which("chromium")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs chromium")]

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]

# Frames, because a headless window cannot be as narrow as a phone.
PROBE = """<!DOCTYPE html><link rel="icon" href="data:,">
<iframe src="report.html" width="360" height="740"></iframe>
<iframe src="report.html" width="1366" height="740"></iframe>
<output></output>
<script>
onload = () => {
  const seen = [...document.querySelectorAll("iframe")].map(({contentDocument: page}) => {
    const root = page.documentElement, claim = page.querySelector("#claim-mlp");
    const top = page.querySelector("#found p").getBoundingClientRect().bottom;
    const folded = !claim.querySelector("table").checkVisibility();
    claim.querySelector("summary").click();
    const unfolded = claim.querySelector("table").checkVisibility();
    page.querySelectorAll("details").forEach(fold => fold.open = true);
    page.querySelector("#table4 td button").click();
    const card = page.querySelector(":popover-open");
    return {
      top, folded, unfolded,
      card: card.innerText,
      cardFits: card.getBoundingClientRect().right <= root.clientWidth,
      overflow: root.scrollWidth - root.clientWidth,
      images: [...page.images].map(image => image.naturalWidth),
      requests: page.defaultView.performance.getEntriesByType("resource").map(entry => entry.name),
    };
  });
  document.querySelector("output").textContent = JSON.stringify(seen);
};
</script>"""


def test_the_page_works_on_a_phone_and_a_laptop(tmp_path):
    made = folder(tmp_path / "run")
    made.dataset("delicious")
    made.dataset("phishing-urls", task="binary", role="stand-in", stands_in_for="ssfl")
    fill(made, "table4", methods=PAPERS_METHODS)
    fill(made, "ssfl-stages", methods=KERNELS)
    made.dataset("long" * 20, role="own")
    add_scores(made, "name" * 20, 0.5, dataset="long" * 20)
    results = made.load()
    draw.write_figure(results, "cost", made.folder)
    draw.write_report(results, made.folder)
    (made.folder / "probe.html").write_text(PROBE)

    handler = partial(SimpleHTTPRequestHandler, directory=made.folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/probe.html"
        command = [CHROMIUM, *FLAGS, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", address]
        try:
            dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
        finally:
            server.shutdown()

    phone, laptop = json.loads(html.unescape(re.search(r"<output>(.*)</output>", dom)[1]))
    for seen in (phone, laptop):
        assert seen["top"] < 740
        assert seen["folded"] and seen["unfolded"]
        assert seen["overflow"] == 0
        assert seen["cardFits"]
        assert "br on delicious" in seen["card"] and "alpha=1.0" in seen["card"]
        assert len(seen["images"]) == 2 and min(seen["images"]) > 500
        assert seen["requests"] == []
