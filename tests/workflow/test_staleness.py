"""What is rerun after each kind of change, on the real DAG and with no `.snakemake/`."""

import re
import shutil
from contextlib import ExitStack, contextmanager

import pytest

from tests.metrics.test_evaluate import SOUND as SOUND_METRIC
from tests.workflow.project import SMALL, Project, trained

pytestmark = pytest.mark.xdist_group("staleness")

RUN = (*SMALL, "--methods", "prior,plst,mlp", "--configfile", "small.yaml")
CONFIG = "methods:\n  mlp:\n    params:\n      hidden: 8\n      max_epochs: 1\n"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project.copied(tmp_path_factory.mktemp("staleness"))
    project.write("small.yaml", CONFIG)
    assert trained(project.run(*RUN)) == {"prior", "plst", "mlp"}
    return project


@pytest.fixture
def project(finished):
    shutil.rmtree(finished.work / ".snakemake", ignore_errors=True)
    return finished


@contextmanager
def edited(path, change):
    before = path.read_text(encoding="utf-8")
    path.write_text(change(before), encoding="utf-8")
    try:
        yield
    finally:
        path.write_text(before, encoding="utf-8")


def with_more_code(text):
    return text + "\nEDITED = 1\n"


def test_editing_plst_reruns_plst_alone_and_status_says_why(project):
    with edited(project.source / "baselines/plst.py", with_more_code):
        status = project.cli("status")
        assert "digits plst: 1 stale. Changed since it ran: baselines/plst.py." in status
        assert "digits prior: 1 done" in status
        assert trained(project.run(*RUN)) == {"plst"}
    assert not trained(project.run(*RUN))  # The first result was never lost.


def test_editing_the_trainer_reruns_the_networks(project):
    with edited(project.source / "adios/training.py", with_more_code):
        assert project.would_train(*RUN) == {"mlp"}


def test_comments_docstrings_and_the_order_of_keys_rerun_nothing(project):
    reordered = "methods:\n  mlp:\n    params: {max_epochs: 1, hidden: 8}\n"
    with (
        edited(
            project.source / "adios/base.py", lambda text: text.replace('"""', '"""Edited. ', 1) + "# More.\n"
        ),
        edited(project.work / "small.yaml", lambda _: reordered),
    ):
        assert project.would_make(*RUN) == set()


def test_a_setting_reruns_its_method(project):
    with edited(project.work / "small.yaml", lambda text: text.replace("hidden: 8", "hidden: 9")):
        assert project.would_train(*RUN) == {"mlp"}


def test_another_method_or_seed_adds_only_its_own_runs(project):
    index = project.read("results/demo/index.json")
    made = project.would_make(*SMALL, "--methods", "br,plst", "--seeds", "2")
    assert project.read("results/demo/index.json") == index  # A dry run asks for nothing.
    fits = {file.split("/", 4)[-1].rsplit("-", 1)[0] for file in made if "/records/" in file}
    assert fits == {"br/fit-0", "br/fit-1", "plst/fit-1"}


@pytest.mark.parametrize("argument", ["-n", "--dag", "--summary"])
def test_a_call_that_runs_no_job_changes_nothing_on_disk(project, argument):
    def files():
        ours = [path for name in ("data", "results") for path in (project.work / name).rglob("*")]
        return {path: path.stat().st_mtime_ns for path in ours}

    before = files()
    assert "Report:" not in project.run("demo", "--datasets", "digits,yeast", "--folds", 2, "--", argument)
    assert files() == before


def test_a_part_of_a_run_succeeds_without_a_table(tmp_path):
    project = Project(tmp_path)
    assert "Report:" not in project.run(*SMALL, "--methods", "prior", "--", "--until", "prepare")
    assert list(tmp_path.glob("data/prepared/digits/*/summary.json"))
    assert not list(tmp_path.glob("results/demo/records/*"))


def test_an_edit_to_the_rest_of_the_harness_fits_nothing(project):
    with ExitStack() as stack:
        for file in "errors.py", "records/storage.py", "experiments/table4.py", "jobs/fitter.py", "cli.py":
            stack.enter_context(edited(project.source / "benchmarks" / file, lambda text: text + "\n1 + 1\n"))
        assert project.would_make(*RUN) == set()


def test_new_and_edited_metrics_reach_every_method_and_fit_nothing(project):
    before = project.metrics()
    project.write("metrics/label_count_error.py", SOUND_METRIC)
    halved = ("true + predicted - 2 * hits) /", "true + predicted - 2 * hits) / 2 /")
    with edited(project.source / "benchmarks/metrics/built_in.py", lambda text: text.replace(*halved)):
        assert not trained(project.run(*SMALL, "--methods", "prior", "--configfile", "small.yaml"))
    after = project.metrics()
    for method in "prior", "plst", "mlp":
        key = ("table4", "digits", method, "", "0")
        assert after[*key, "label_count_error"] > 0
        assert after[*key, "hamming_loss"] == pytest.approx(before[*key, "hamming_loss"] / 2)
    shutil.rmtree(project.work / "metrics")
    assert not trained(project.run(*RUN))
    assert project.metrics() == before | {key: after[key] for key in after if "label_count_error" in key}


def test_no_command_shows_a_stale_result_as_current(project):
    with edited(project.source / "baselines/plst.py", lambda text: text + "\nOTHER_EDIT = 1\n"):
        why = "Changed since it ran: baselines/plst.py"
        assert why in " ".join(project.cli("compare", "plst", "prior", status=1).split())
        assert why in project.cli("plots") and why in project.cli("export", "--out", "exported")
        assert why in project.run(*SMALL, "--methods", "prior", "--configfile", "small.yaml")
    for folder in "results/plots", "exported", "results/demo":
        assert {key[2] for key in project.metrics(folder)} == {"prior", "mlp"}


USES = """
import contextlib, importlib, pathlib, sys
import numpy as np
from adios.base import MultiLabelEstimator
{head}

def tried(name):
    with contextlib.suppress(FileNotFoundError):
        open(name).close()

class Mine(MultiLabelEstimator):
    def _fit(self, X, Y):
        {body}
        self.scores_ = Y.mean(axis=0)

    def _scores(self, X):
        return np.tile(self.scores_, (X.shape[0], 1))
"""
# A method's imports and the first line of its fit; then the file that is edited, and how.
HIDDEN_USES = {
    "reads-yaml": ("import yaml", "yaml.safe_load(open('depth.yaml'))", "depth.yaml", "1", "2"),
    "inserts-path": ("sys.path.insert(0, 'lib')\nimport helper", "pass", "lib/helper.py", "1", "2"),
    "renames": ("import baselines as b", "b.PLST", "../source/baselines/plst.py", "1.0", "2.0"),
    "by-name": ("", "importlib.import_module('baselines.mlcs')", "../source/baselines/mlcs.py", "1.0", "2.0"),
    "prints": ("", "print(f'--depth {1}', file=sys.stderr)", "baselines/prints.py", "depth", "width"),
    "upgraded": ("import sklearn", "pass", "../source/scikit_learn-1.dist-info/METADATA", ": 1", ": 2"),
    "finds-later": ("", "tried('later.txt')", "later.txt", "", "1"),
    "loses": ("", "tried('lost.txt')", "lost.txt", "1", None),
    "checkpoints": ("import os", "os.system('date +%N > best.pt'); open('best.pt')", "best.pt", "1", "2"),
    "untouched": ("", "pathlib.Path('notes.txt').write_text('1')", "notes.txt", "1", "2"),
}


def test_whatever_a_fit_used_makes_it_stale_however_it_was_reached(tmp_path):
    project = Project.copied(tmp_path)
    project.write("depth.yaml", "depth: 1")
    project.write("lost.txt", "1")
    project.write("lib/helper.py", "DEPTH = 1")
    project.write("../source/scikit_learn-1.dist-info/METADATA", "Name: scikit-learn\nVersion: 1")
    for name, (head, body, *_) in HIDDEN_USES.items():
        project.write(f"baselines/{name.replace('-', '_')}.py", USES.format(head=head, body=body))
    command = (*SMALL, "--methods", ",".join(["prior", *HIDDEN_USES]))
    project.run(*command)

    def states():
        return dict(re.findall(r"digits ([\w-]+): 1 (\w+)", project.cli("status")))

    def edit(name):
        file, before, after = HIDDEN_USES[name][2:]
        if after is None:
            (project.work / file).unlink()
        else:
            project.write(file, project.read(file).replace(before, after) if before else after)

    unmoved = {"upgraded", "checkpoints", "untouched"}
    for name in HIDDEN_USES.keys() - {"upgraded"}:
        edit(name)
    assert {name for name, state in states().items() if state == "done"} == {"prior", *unmoved}
    assert trained(project.run(*command)) == HIDDEN_USES.keys() - unmoved

    edit("upgraded")
    assert "upgraded: 1 stale. Changed since it ran: scikit-learn (1 to 2)" in project.cli("status")
    assert states()["prior"] == "done"  # The canary watches our own methods.
