"""The expected answers follow the names of the pinned wheels."""

import subprocess
import sys
from pathlib import Path

import pytest

from scripts.check_platform import obstacle

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("machine", "words"),
    [
        (((3, 11), "Linux", "x86_64", (2, 28), False), None),
        (((3, 13), "Darwin", "arm64", (14, 0), False), None),
        (((3, 14), "Linux", "aarch64", (2, 39), True), None),
        (((3, 14), "Linux", "x86_64", (2, 39), False), "compiler"),
        (((3, 10), "Linux", "x86_64", (2, 39), True), "3.11 to 3.14"),
        (((3, 15), "Linux", "x86_64", (2, 39), True), "3.11 to 3.14"),
        (((3, 11), "Darwin", "x86_64", (15, 0), True), "Intel"),
        (((3, 11), "Darwin", "arm64", (13, 7), True), "macOS 14"),
        (((3, 11), "Linux", "x86_64", (2, 17), True), "glibc"),
        (((3, 11), "Windows", "AMD64", (0, 0), True), "WSL"),
    ],
)
def test_a_platform_without_wheels_is_named(machine, words):
    assert words in obstacle(*machine) if words else obstacle(*machine) is None


def test_make_stops_on_an_intel_mac_before_it_installs(tmp_path):
    for name in ("Makefile", "scripts", "pyproject.toml", "constraints.txt"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "sitecustomize.py").write_text(
        "import platform\n"
        "platform.system, platform.machine = lambda: 'Darwin', lambda: 'x86_64'\n"
        "platform.mac_ver = lambda: ('15.1', (), 'x86_64')\n"
    )
    python = f"PYTHON=env PYTHONPATH=. '{sys.executable}'"
    done = subprocess.run(["make", python], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode and "Intel Macs" in done.stderr
    assert not (tmp_path / ".venv").exists()
