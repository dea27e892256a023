"""The cache of compiled functions: what makes it compile again, and life without it."""

import importlib
import os
import re
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
HEAD = "from adios.common.compiling import jit\n"
FILES = {
    "numbers_of_mine": "OFFSET = 10\n",
    "inner": HEAD + "@jit()\ndef inner(x):\n    return x + 1\n",
    "middle": HEAD + "import inner\n@jit()\ndef middle(x):\n    return inner.inner(x)\n",
    "outer": HEAD + "from middle import middle\nfrom numbers_of_mine import OFFSET\n"
    "@jit()\ndef outer(x):\n    return middle(x) + OFFSET\n",
}


@pytest.fixture
def imported(tmp_path, monkeypatch):
    """Imports `outer` anew, as another process would."""
    for name, source in FILES.items():
        (tmp_path / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name in FILES:
            sys.modules.pop(name, None)

    def again():
        forget()
        return importlib.import_module("outer").outer

    yield again
    forget()


def test_an_edit_to_a_callee_or_a_constant_in_another_file_compiles_again(imported, tmp_path):
    assert imported()(0) == 11
    unchanged = imported()
    assert unchanged(0) == 11 and unchanged.stats.cache_hits
    (tmp_path / "inner.py").write_text(FILES["inner"].replace("x + 1", "x + 2"))
    assert imported()(0) == 12
    (tmp_path / "numbers_of_mine.py").write_text("OFFSET = 20\n")
    assert imported()(0) == 22


def test_an_edit_between_import_and_call_does_not_store_the_old_code_as_the_new(imported, tmp_path):
    old = imported()
    (tmp_path / "inner.py").write_text(FILES["inner"].replace("x + 1", "x + 2"))
    assert (old(0), imported()(0)) == (11, 12)


def test_no_folder_need_be_writable(imported, tmp_path, monkeypatch):
    def refuse(path, **options):
        raise PermissionError(path)

    monkeypatch.setattr(os, "makedirs", refuse)
    assert imported()(0) == 11
    assert not list(tmp_path.rglob("*.nbi"))


def test_no_method_uses_numbas_own_cache():
    files = [file for top in ("adios", "baselines", "kernel_features") for file in (ROOT / top).rglob("*.py")]
    found = [file.name for file in files if re.search(r"cache\s*=\s*True", file.read_text(encoding="utf-8"))]
    assert found == ["compiling.py"]  # In its docstring.
