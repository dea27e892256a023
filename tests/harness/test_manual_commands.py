"""The manual's commands and configurations are taken as written. Long work stops where it would start."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from benchmarks import cli
from benchmarks.dag import launch
from benchmarks.data import read
from benchmarks.records import locations
from benchmarks.report import redraw
from scripts.speed import command as speed
from tests.workflow.project import ROOT, Project

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES.remove(ROOT / "docs/tutorial.md")  # Its commands build on each other, so its own test runs it whole.
RANDOM = np.random.default_rng(0)
X, Y = RANDOM.normal(size=(60, 3)).round(3), RANDOM.integers(2, size=(60, 2))


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def commands(page, program):
    script = "".join(blocks(page, "sh")).replace("\\\n", "")
    lines = (shlex.split(line, comments=True) for line in script.splitlines())
    return [words[1:] for words in lines if words[:1] == [program]]


def write_songs(path):
    np.savetxt(path, np.hstack([X, Y]), fmt="%g", delimiter=",", header="a,b,c,L1,L2", comments="")


@pytest.fixture
def carry_out(tmp_path, monkeypatch):
    """Run a command in an empty folder, but for its training, timing and drawing."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(launch, "launch", lambda request, **_: 0)
    monkeypatch.setattr(redraw, "redraw", lambda results, out: None)
    monkeypatch.setattr(speed, "_rows", lambda case: iter(()))
    write_songs("songs.csv")

    def carry_out(*arguments):
        monkeypatch.setattr("sys.argv", ["adios-bench", *arguments])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        assert not ended.value.code, arguments

    return carry_out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_configurations_are_accepted(page, carry_out):
    for block in blocks(page, "python"):
        if block.startswith("# metrics/"):
            Path("metrics").mkdir()
            Path(block.splitlines()[0].removeprefix("# ")).write_text(block, encoding="utf-8")
    for block in blocks(page, "yaml"):
        file = Path(block.splitlines()[0].removeprefix("# ") if block.startswith("#") else "mine.yaml")
        file.write_text(block, encoding="utf-8")
        carry_out("run", "--configfile", file.name)
    for arguments in commands(page, "adios-bench"):
        if arguments[0] == "publish-reference":
            shutil.copytree(locations.reference(), arguments[1])
        if arguments[0] == "merge":
            for folder in arguments[1:3]:
                shutil.copytree(ROOT / "tests/promises/format-2/run", folder)
        if arguments[0] == "splits":  # It needs real data, and the tutorial's test runs it.
            Path(arguments[-1]).mkdir()
            continue
        carry_out(*arguments)
    targets = re.search(r"^\.PHONY: (.*)", (ROOT / "Makefile").read_text(), re.MULTILINE)[1].split()
    assert {target for words in commands(page, "make") for target in words} <= set(targets)


def test_the_formats_pages_snippets_write_and_read_the_same_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tags = [";".join(np.array(["L1", "L2"])[row == 1]) for row in Y]
    pd.DataFrame(X, columns=list("abc")).assign(tags=tags).to_csv("songs.csv", index=False)
    reading, writing = blocks(ROOT / "docs/formats.md", "python")
    dense, in_parts = writing.splitlines()
    names = {"np": np, "X": X, "Y": Y, "names": ["L1", "L2"]}
    exec(reading + dense, names)
    exec(in_parts, names | {"X": sparse.csr_array(X)})
    for data in names["data"], read("dense.npz"), read("sparse.npz"):
        np.testing.assert_allclose(sparse.csr_array(data.X).toarray(), X, rtol=1e-6)
        np.testing.assert_array_equal(data.Y.toarray(), Y)


@pytest.mark.slow
def test_the_readmes_run_on_a_users_file_trains_every_method(tmp_path):
    project = Project(tmp_path)
    write_songs(tmp_path / "songs.csv")
    (arguments,) = [words for words in commands(PAGES[0], "adios-bench") if "--datasets" in words]
    project.cli(*arguments)
    assert {key[2] for key in project.metrics("results/quick") if key[1] == "songs"} >= {"br", "adios-mbc"}
