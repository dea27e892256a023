"""What is rerun after each kind of change, on the real DAG and with no `.snakemake/`."""

import shutil
from contextlib import contextmanager

import numpy as np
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
    project.run(*SMALL, "--methods", "prior", "--", "--forceall", "results/demo/metrics.csv")
    assert project.metrics() and not (tmp_path / "results/demo/report.html").exists()


@pytest.mark.parametrize(
    ("file", "made"),
    [
        ("errors.py", set()),
        ("records/storage.py", set()),
        ("experiments/table4.py", {"metrics.csv", "tables", "figures", "report.html"}),
    ],
)
def test_an_edit_to_the_harness_fits_nothing(project, file, made):
    project.run(*RUN)
    with edited(project.source / "benchmarks" / file, with_more_code):
        assert {path.split("/")[2] for path in project.would_make(*RUN)} == made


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
    assert project.metrics() == before


def test_a_stale_result_that_is_not_rerun_leaves_the_tables(project):
    with edited(project.source / "baselines/plst.py", lambda text: text + "\nOTHER_EDIT = 1\n"):
        printed = project.run(*SMALL, "--methods", "prior", "--configfile", "small.yaml")
    assert "stale" in printed
    assert {key[2] for key in project.metrics()} == {"prior", "mlp"}


def test_a_changed_data_file_reruns_and_a_touched_one_does_not(tmp_path):
    project = Project(tmp_path)
    rows = (np.random.default_rng(0).random((60, 5)) < 0.6).astype(int)
    text = "a,b,c,L1,L2\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
    command = (
        "demo",
        "--datasets",
        "my rows.csv",
        "--labels",
        "L*",
        "--methods",
        "prior",
        "--experiments",
        "table4",
    )
    project.write("my rows.csv", text)
    assert trained(project.run(*command)) == {"prior"}
    project.write("my rows.csv", text)
    assert not trained(project.run(*command))
    project.write("my rows.csv", text + "1,1,1,1,0\n")
    assert "my-rows prior: 1 stale" in project.cli("status")
    assert trained(project.run(*command)) == {"prior"}
