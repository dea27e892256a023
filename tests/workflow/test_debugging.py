"""What a user sees when their method is faulty."""

import subprocess

import pytest

from tests.workflow.project import SMALL, Project

METHOD = """import numpy as np
from adios.base import MultiLabelEstimator

class Mine(MultiLabelEstimator):
    def _fit(self, X, Y):
        print("fitting", X.shape[1])
        weights = np.ones((7, 3))
        self.product_ = X @ weights

    def _scores(self, X):
        return np.zeros((X.shape[0], len(self.classes_)))
"""
MINE = (*SMALL, "--methods", "mine")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("debugging"))


def debugged(project, typed):
    command = project.command("run", *MINE, "--debug")
    options = {"cwd": project.work, "env": project.environment, "capture_output": True, "text": True}
    return subprocess.run(command, input=typed, **options)


pytestmark = pytest.mark.xdist_group("debugging")


def test_debug_gives_prints_and_pdb_and_stores_nothing(project):
    project.write("baselines/mine.py", METHOD.replace("X @ weights", "np.linalg.inv(weights)"))
    done = debugged(project, "p weights.shape\nq\n")
    assert done.returncode == 1 and "fitting 192" in done.stdout and "(7, 3)" in done.stdout, done.stderr
    project.write("baselines/mine.py", METHOD.replace("self.product_ = X @ weights", "breakpoint()"))
    done = debugged(project, "p weights.size\nc\n")
    assert done.returncode == 0 and "(Pdb) 21" in done.stdout and "Nothing was stored" in done.stdout
    assert not project.records() and not list(project.work.glob("results/demo/scores/**/*.npz"))


def test_a_typo_fails_once_before_any_fit_and_with_its_line(project):
    project.write("baselines/mine.py", METHOD.replace("(self, X, Y):", "(self, X, Y)"))
    printed = project.run(*MINE, "--folds", "5", status=1)
    assert printed.count("cannot be loaded") == 1 and ": failed" not in printed
    assert 'File "baselines/mine.py", line 5' in printed and "def _fit(self, X, Y)" in printed
    assert len(list(project.work.glob("data/prepared/digits/*/summary.json"))) <= 1


def test_a_failed_fit_shows_the_users_lines_once_and_a_breakpoint_points_to_debug(project):
    project.write("baselines/mine.py", METHOD)
    project.write("baselines/stops.py", METHOD.replace("self.product_ = X @ weights", "breakpoint()"))
    printed = project.run(*SMALL, "--methods", "mine,stops", "--seeds", "2", status=1)
    assert printed.count('  File "baselines/mine.py", line 8, in _fit\n    self.product_ = X @ weights') == 1
    assert "estimator.py" not in printed
    assert "stops failed on digits. It stopped at a breakpoint. To work there, add --debug." in printed
