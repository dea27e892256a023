"""What a record notes of the code and files that made it, and which edits then count."""

import ast
import importlib
import subprocess
import sys
import time

import pytest

from benchmarks.jobs.fits._clock import Stopwatch
from benchmarks.jobs.observer import Observer
from benchmarks.records import paths, usage
from benchmarks.records.storage import digest
from benchmarks.records.syntax import essentials

SOURCE = '''
"""A method."""


class Method:
    citation = "Someone 2016"

    def fit(self, X, rule="adaptive"):
        assert X.ndim == 2, "two dimensions"
        print(f"--depth {len(X)}", file=self.options)
        self.name_ = f"{rule:>{10}}é" "s" f"{1.5:.1f}"
        match rule:
            case "fixed" | None:
                return [x async for x in X if (y := x)]
        return X[1:, ::2] @ (0.5, 1e-3, b"a", ...)
'''


def test_every_python_gives_the_same_hash():
    assert digest(str(essentials(ast.parse(SOURCE)))) == "446285d9d4c2980c"


@pytest.mark.parametrize(
    ("before", "after", "matters"),
    [
        ("A method.", "Another docstring.", False),
        ("Someone 2016", "Someone else", False),
        ("    citation", '    display_name: str = "Mine"\n    citation', False),
        ("        match", "        # A comment.\n\n        match", False),
        ("--depth", "--width", True),
        ("{len(X)}", "{len(X) + 1}", True),
        ("== 2", "== 3", True),
        ('"adaptive"', '"tuned"', True),
        ("1e-3", "0", True),
        ("::2", "2:", True),
        ("é", "e", True),
        ("class", "clas", True),
    ],
)
def test_only_an_edit_to_the_code_counts(tmp_path, before, after, matters):
    file = tmp_path / "mine.py"
    file.write_text(SOURCE, encoding="utf-8")
    used = usage.of_files([file], tmp_path)
    assert before in SOURCE
    file.write_text(SOURCE.replace(before, after), encoding="utf-8")
    assert usage.changes(used, tmp_path) == (["mine.py"] if matters else [])


def test_what_is_absent_has_not_changed(tmp_path):
    used = {"files": {"./gone.py": "0 0"}, "libraries": {"no-such-library": "1", "numpy": "0.1"}}
    assert usage.changes(used, tmp_path) == [f"numpy (0.1 to {usage.version('numpy')})"]


def test_an_observer_sees_what_is_read_and_not_the_jobs_own_scratch_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "read.yaml", "before.txt", "after.txt", "log.txt":
        (tmp_path / name).write_text("1")
    (tmp_path / "run.py").write_text("import yaml, scipy.sparse")
    observer = Observer(lambda name: name.startswith("./") and not paths.is_outside(name))
    (tmp_path / "before.txt").read_text()
    with observer:
        (tmp_path / "read.yaml").read_text()
        importlib.import_module("runpy").run_path("run.py")
        (tmp_path / "scratch.txt").write_text("1")
        (tmp_path / "scratch.txt").read_text()
        with (tmp_path / "log.txt").open("a") as log:
            log.write("1")
    (tmp_path / "after.txt").read_text()
    used = observer.usage(with_foundations=True)
    assert used["files"].keys() == {"./read.yaml", "./run.py"}
    assert used["libraries"].keys() >= {"PyYAML", "scipy"}
    assert observer.usage(with_foundations=False)["libraries"].keys() == {"PyYAML"}


def spin(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass


def test_a_fits_time_is_its_cpu_time_without_imports_or_compiling(tmp_path, monkeypatch):
    import numba

    (tmp_path / "slow_to_import.py").write_text(f"from {__name__} import spin\nspin(0.3)")
    monkeypatch.syspath_prepend(tmp_path)
    with Stopwatch() as clock:
        import slow_to_import  # noqa: F401

        numba.njit(lambda n: sum([i * i for i in range(n)]))(3)
        time.sleep(0.2)
        spin(0.1)
    del sys.modules["slow_to_import"]
    assert 0.1 <= clock.seconds < 0.15


def test_a_fits_time_holds_that_of_the_processes_that_it_starts():
    with Stopwatch() as clock:
        subprocess.run(
            [sys.executable, "-c", "import time\nwhile time.process_time() < 0.2: pass"], check=True
        )
    assert clock.seconds == pytest.approx(0.2, abs=0.06)
