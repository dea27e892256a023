"""Whatever is damaged or deleted is made again, and no job can hold up or outlive its run."""

import os
import shutil
import signal
import subprocess
import time

import pytest

from tests.metrics.test_evaluate import SOUND as SOUND_METRIC
from tests.workflow.project import SMALL, Project, trained

pytestmark = pytest.mark.xdist_group("healing")

HANGS = """
import os, pathlib, subprocess, time
pathlib.Path("pids.partial").write_text(f"{os.getpid()} {subprocess.Popen(['sleep', '600']).pid}")
os.rename("pids.partial", "pids")
time.sleep(600)
"""
WANDERS = """
import os
from baselines import prior

os.chdir("baselines")


class Wanders(prior.LabelPrior):
    pass
"""
FOLDS = (*SMALL, "--folds", "5", "--methods")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("healing"))
    project.run(*FOLDS, "prior")
    project.write("baselines/hangs.py", HANGS)
    return project


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def truncate(path):
    path.write_bytes(path.read_bytes()[:40])


def test_damaged_data_and_index_are_made_again_before_anything_is_fitted(project):
    folders = sorted(path.parent for path in project.work.glob("data/prepared/digits/*/summary.json"))
    harms = [
        (flip_a_bit, "train-X.npy"),
        (truncate, "test-X.npy"),
        (os.unlink, "test-Y.npz"),
        (truncate, "summary.json"),
        (os.unlink, "summary.json"),
    ]
    sound = {}
    for folder, (harm, name) in zip(folders, harms, strict=True):
        sound[folder / name] = (folder / name).read_bytes()
        harm(folder / name)
    truncate(project.work / "results/demo/index.json")
    assert "digits prior: 5 done" in project.cli("status")
    assert "`adios-bench run` mends it" in project.cli("plots", status=1)

    assert trained(project.run(*FOLDS, "plst")) == {"plst"}
    assert all(path.read_bytes() == content for path, content in sound.items() if path.suffix != ".npz")
    assert "demo: 10 done" in project.cli("status")


def test_a_changed_record_and_a_cut_drawing_are_made_again(project):
    folder = project.work / "results/demo"
    sound = project.metrics()
    for name in ("metrics.csv", "report.html", "tables/table4.tex"):
        truncate(folder / name)
    assert not trained(project.run(*FOLDS, "prior"))
    assert project.metrics() == sound
    assert all(len((folder / name).read_bytes()) > 40 for name in ("report.html", "tables/table4.tex"))

    first, second, *_ = sorted(folder.glob("records/digits/prior/fit-*.json"))
    first.write_text(first.read_text().replace('"macro_f1": 0.', '"macro_f1": 9.'))
    flip_a_bit(second.with_suffix(".npz"))
    assert project.run(*FOLDS, "prior").count("and run again") == 2
    assert project.metrics() == sound


def test_a_method_that_changes_the_working_directory_is_recorded_where_it_belongs(project):
    project.write("baselines/wanders.py", WANDERS)
    printed = project.run(*SMALL, "--methods", "wanders")
    assert ("table4", "digits", "wanders", "", "0", "p@1") in project.metrics()
    assert "Its earlier results come back with `--folds 5`." in printed
    (project.work / "baselines/wanders.py").unlink()
    shutil.rmtree(project.work / "results/demo/records/digits/wanders")


def test_only_predictions_that_left_the_cache_are_fitted_again(project):
    project.write("none.yaml", "limits: {scores_mb: 0}")
    project.run(*FOLDS, "prior", "--configfile", "none.yaml")
    assert not list(project.work.glob("results/demo/scores/*/*/*.npz"))
    project.write("metrics/mine.py", SOUND_METRIC)
    assert "prior: 5 done without their predictions" in project.cli("status")
    assert trained(project.run(*FOLDS, "prior", "--configfile", os.devnull)) == {"prior"}
    assert {key[2] for key in project.metrics() if key[-1] == "mine"} == {"prior"}
    (project.work / "metrics/mine.py").unlink()


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def test_a_job_that_hangs_is_ended_with_all_that_it_started(project):
    project.write("short.yaml", "limits: {job_minutes: 0.05}")
    printed = project.run(*SMALL, "--methods", "hangs", "--configfile", "short.yaml", status=1)
    assert "hangs failed on digits. It was ended after 0.05 minutes" in printed
    assert "failed" in project.read("results/demo/tables/table4.md")
    assert not any(map(is_alive, project.read("pids").split()))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_to_the_launcher_alone_ends_its_jobs_at_once(project, number):
    (project.work / "pids").unlink(missing_ok=True)
    command = project.command("run", *SMALL, "--methods", "hangs", "--configfile", os.devnull)
    with subprocess.Popen(command, cwd=project.work, env=project.environment) as launcher:
        while not (project.work / "pids").exists():
            assert launcher.poll() is None
            time.sleep(0.05)
        launcher.send_signal(number)
        assert launcher.wait(timeout=3) != 0
    deadline = time.monotonic() + 3
    while any(map(is_alive, project.read("pids").split())):
        assert time.monotonic() < deadline


def test_a_crash_in_one_datasets_recipe_costs_only_that_dataset(tmp_path):
    project = Project.copied(tmp_path)
    recipe = project.source / "benchmarks/data/recipes/digit_parity.py"
    recipe.write_text("def build(*_):\n    raise KeyError('on purpose')\n")
    options = ("--methods", "prior,k-means", "--experiments", "table4,ssfl-baselines")
    printed = project.run("demo", *options, status=1)
    assert trained(printed) == {"prior"}
    assert "Error: Could not prepare digit-parity. KeyError: 'on purpose'." in printed
    (log,) = project.work.glob("data/prepared/digit-parity/*/prepare.log")
    assert "Traceback" in log.read_text()
