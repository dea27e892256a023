"""A results folder alone makes its table again, and holds nothing of its user's machine or rows."""

import gzip
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from benchmarks.records import history, usage
from tests.harness.inside import run, states
from tests.harness.test_merging import FEW, METHOD, forget_users_modules, table
from tests.metrics.test_evaluate import SOUND as SOUND_METRIC
from tests.outputs.conftest import files, put
from tests.workflow.project import Project

LAN = """
import json, pathlib, yaml
from baselines import plst
from ._scaling import FACTOR

class Lan(plst.PLST):
    def fit(self, X, Y, **rows):
        shift = yaml.safe_load(pathlib.Path("conf/lan.yaml").read_text())["shift"]
        print("Reading", pathlib.Path("private.json").absolute())
        self.extra_ = [len(pathlib.Path(name).read_text()) for name in ("private.json", "private.csv")]
        return super().fit(X * FACTOR + shift, Y, **rows)
"""
BROKEN = """
from baselines import prior

class Broken(prior.LabelPrior):
    def fit(self, X, Y, **rows):
        raise OSError(f"Cannot use {__file__}")
"""
PRIVATE = {
    "private.json": str({f"Patient-{number}": number for number in range(60)}).replace("'", '"'),
    "private.csv": "Patient-1,3\n",
}
OWN = {
    "baselines/lan.py": LAN,
    "baselines/_scaling.py": "FACTOR = 2",
    "baselines/broken.py": BROKEN,
    "conf/lan.yaml": "shift: 0.5",
    "metrics/count_error.py": SOUND_METRIC,
}


def contents(folder):
    """Of every file, unpacked."""
    found = files(folder)
    for name in list(found):
        if name.endswith(".gz"):
            found[name] = gzip.decompress(found[name])
        elif name.endswith(".npz"):
            with zipfile.ZipFile(folder / name) as archive:
                found[name] = b"".join(map(archive.read, archive.namelist()))
    return found


def holding(folder, *texts):
    return [
        (name, text)
        for name, held in contents(folder).items()
        for text in texts
        if str(text).encode() in held
    ]


def follow(project):
    """As the script's first lines say, with the command on the path."""
    put(
        tools := project.work.parent / "bin",
        {"adios-bench": f'exec "{sys.executable}" -P -m benchmarks.cli "$@"'},
    )
    (tools / "adios-bench").chmod(0o755)
    environment = project.environment | {"PATH": f"{tools}:{project.environment['PATH']}"}
    done = subprocess.run(["sh", "run.sh"], cwd=project.work, env=environment, capture_output=True, text=True)
    return done.stdout + done.stderr


def test_a_reviewer_gets_the_same_metrics_from_a_merged_folder_and_the_data(tmp_path):
    ann, bob = Project(tmp_path / "ann's project"), Project(tmp_path / "bob")
    rows = tmp_path / "secret drive/rows.csv"
    put(rows.parent, {rows.name: "Patients of Dr Secret\n" + table(1)})
    put(ann.work, OWN | PRIVATE | {"conf/mine.yaml": FEW + "methods: {lan: {params: {n_components: 1}}}"})
    put(bob.work, {"baselines/rival.py": METHOD, "conf/mine.yaml": FEW, "rows.csv": rows.read_text()})
    usual = ["demo", "--experiments", "table4", "--labels", "L*", "--configfile"]
    mine = [ann.work / "conf/mine.yaml", "--datasets", rows, "--trials", "2", "--methods", "lan,broken"]
    printed = ann.run(*usual, *mine, status=1)
    assert "Dr Secret" in printed
    bob.run(*usual, "conf/mine.yaml", "--datasets", "rows.csv", "--methods", "rival")
    ann.cli("merge", "results/demo", bob.work / "results/demo", "--out", "results/demo")
    expected = ann.metrics()
    assert {("lan", "count_error"), ("rival", "macro_f1")} <= {(key[2], key[5]) for key in expected}

    sent = shutil.copytree(ann.work / "results/demo", tmp_path / "sent")
    machine = [tmp_path.name, f"{Path.home()}/", "secret drive", "ann's", ann.source, sys.prefix]
    assert not holding(sent, *machine, "Patient", "Dr Secret", table(1).splitlines()[1])
    assert b"Cannot use" in files(sent)["report.html"]

    for project in ann, bob:
        shutil.rmtree(project.work)
    reviewer = Project(shutil.copytree(sent / "rerun", tmp_path / "reviewer"))
    for script in reviewer.work.rglob("run.sh"):
        wanted = [line[4:] for line in script.read_text().splitlines() if line.startswith("#   ./")]
        put(
            script.parent,
            {name: (PRIVATE | {"rows.csv": rows.read_text()})[Path(name).name] for name in wanted},
        )
    printed = follow(reviewer)
    assert reviewer.metrics() == expected, printed


@pytest.fixture
def typed(tmp_path, monkeypatch):
    """Runs in this process, as if the options were typed. Returns the commands of the script."""
    work = tmp_path / "project"
    put(work, {"one.csv": table(1), "c.yaml": FEW, "baselines/lan.py": METHOD})
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def typed(**options):
        forget_users_modules()
        options = {"datasets": "one.csv", "labels": "L*"} | options
        words = [word for name, value in options.items() if value for word in (f"--{name}", str(value))]
        monkeypatch.setattr(history, "typed", (work, ["run", *words]))
        run(work, **options)
        script = (work / "results/demo/rerun/run.sh").read_text()
        return [line for line in script.splitlines() if line[0] != "#"]

    typed.work, typed.copy = work, work / "results/demo/rerun"
    yield typed
    forget_users_modules()


def test_the_copy_is_of_the_code_that_made_the_results(typed):
    typed(methods="lan", configfile="c.yaml")
    put(typed.work, {"baselines/lan.py": METHOD + "X = 1"})
    typed(methods="lan")
    put(typed.work, {"baselines/lan.py": METHOD + "X = 2"})
    assert (typed.copy / "baselines/lan.py").read_text().endswith("X = 1")
    (typed.work / "baselines/lan.py").unlink()
    typed(methods="prior")
    assert states(typed.work)["lan"] == "done"
    assert (typed.copy / "baselines/lan.py").read_text().endswith("X = 1")

    put(typed.work, {"baselines/lan.py": METHOD + "X = 2"})
    assert len(typed(methods="prior")) == 1  # Nothing that is shown is from lan any more.
    assert not (typed.copy / "baselines/lan.py").exists()


def test_only_the_commands_that_made_what_is_shown_are_given_each_with_its_configuration(typed):
    start = "adios-bench run --datasets one.csv --labels 'L*' --methods"
    typed(methods="plst", trials=2, configfile="c.yaml")
    for alpha in 1, 2, 3:
        put(typed.work, {"c.yaml": FEW + f"methods: {{lan: {{params: {{alpha: {alpha}}}}}}}"})
        typed(methods="lan")
    assert typed(methods="plst", datasets="one", labels=None, seeds=2) == [
        f"{start} plst --trials 2 --configfile c.yaml",
        f"{start} lan --configfile c-2.yaml",
        "adios-bench run --datasets one --methods plst --seeds 2 --configfile c-3.yaml",
    ]
    assert "alpha: 3" in (typed.copy / "c-2.yaml").read_text()
    assert "path: ./one.csv" in (typed.copy / "c-3.yaml").read_text()


def test_files_outside_the_project_are_not_named_and_still_watched(typed, tmp_path):
    put(drive := tmp_path / "secret drive", {"rows.csv": table(1), "weights.txt": "1"})
    reader = (
        "from baselines import prior\nimport pathlib\nclass Reader(prior.LabelPrior):\n"
        "    def __init__(self, file=''): self.file = file\n"
        "    def fit(self, X, Y, **rows):\n"
        "        pathlib.Path(self.file).read_text()\n        return super().fit(X, Y, **rows)"
    )
    settings = f"datasets: {{mine: {{path: {drive}/rows.csv, labels: 'L*'}}}}\n"
    settings += f"methods: {{reader: {{params: {{file: {drive}/weights.txt}}}}}}"
    put(typed.work, {"baselines/reader.py": reader})
    put(drive, {"c.yaml": FEW + settings})
    typed(methods="reader,prior", datasets="mine", labels=None, configfile=drive / "c.yaml")
    assert not holding(typed.work / "results/demo", "secret drive", tmp_path.name)

    (drive / "c.yaml").unlink()
    shutil.rmtree(typed.work / "data")
    assert set(states(typed.work).values()) == {"done"}
    put(drive, {"weights.txt": "2"})
    assert states(typed.work) == {"prior": "done", "reader": "stale"}
    put(drive, {"rows.csv": table(2)})
    assert set(states(typed.work).values()) == {"stale"}
    (drive / "rows.csv").write_text("a,b,c,L1,L2\n1,2,3,1,0\n")
    typed(methods="prior")
    assert not holding(typed.work / "results/demo", "secret drive", tmp_path.name)


def test_typed_paths_are_given_from_the_project_wherever_the_command_was_typed(typed, tmp_path, monkeypatch):
    put(typed.work, {"made-in-r/notes.txt": ""})
    put(tmp_path, {"demo/notes.txt": "", "far.csv": ""})
    words = "run demo --workdir project --datasets=project/one.csv,far.csv --scores r=project/made-in-r"
    monkeypatch.setattr(history, "typed", (tmp_path, [*words.split(), "--tag-separator", "/"]))
    run(typed.work, methods="prior", datasets="one.csv", labels="L*", configfile="c.yaml")
    assert re.search(
        r"\nadios-bench run demo --datasets=./one.csv,./outside-\w+/far.csv --scores r=./made-in-r "
        r"--tag-separator / --configfile c.yaml\n",
        (typed.copy / "run.sh").read_text(),
    )


def test_in_a_checkout_the_users_files_are_told_from_ours():
    theirs = ["baselines/my_net.py", "baselines/_layers.py"]
    ours = ["baselines/__init__.py", "baselines/plst.py", "baselines/_solvers/ridge.py", "adios/base.py"]
    used = {"files": dict.fromkeys(theirs + ours, "hash")}
    methods = {"my-net": {"own": True}, "plst": {"own": False}}
    assert list(usage.of_the_user(used, "my-net", methods)) == [f"./{name}" for name in theirs]
    assert not usage.of_the_user(used, "plst", methods)
