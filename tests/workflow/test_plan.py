"""`adios-bench plan`, held to what `run` then does."""

import json

import pytest

from tests.workflow.project import SMALL, Project, trained


def plan(project, *arguments):
    return json.loads(project.cli("plan", *arguments, "--json"))


def made(project, rule):
    return len([path for path in project.records() if path.name.startswith(rule)])


@pytest.mark.parametrize(
    "options",
    [
        "--methods plst,prior --seeds 2",
        "--methods plst,prior --tune --folds 2",
        pytest.param(
            "--methods mlp,adios-mbc,mlp-matched --experiments table4,figure2", marks=pytest.mark.slow
        ),
    ],
)
def test_the_counts_are_true_before_the_first_run_and_after_it(tmp_path, options):
    project, arguments = Project(tmp_path), (*SMALL, *options.split())
    before = plan(project, *arguments)
    assert not list(tmp_path.iterdir())
    printed = project.run(*arguments)
    assert printed.startswith(f"Suite demo: {before['fits']} fits")
    assert [before[key] for key in ("fits", "tunings", "partitions")] == [
        made(project, rule) for rule in ("fit", "tune", "partition")
    ]

    files = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    after = plan(project, *arguments)
    assert (after["fits"], after["tunings"], after["fits_done"]) == (0, 0, before["fits"])
    assert after["seconds"] < before["seconds"]
    assert files == {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}

    (tmp_path / "data").rename(tmp_path / "moved")
    assert plan(project, *arguments)["fits"] == 0


def test_a_method_that_could_not_finish_is_not_started(tmp_path):
    project, arguments = Project(tmp_path), (*SMALL, "--methods", "plst,prior")
    project.write("slow.yaml", "costs: {plst: {seconds: {rows*rows: 1}}}")
    slow = (*arguments, "--configfile", "slow.yaml")
    (reason,) = plan(project, *slow)["left_out"]
    assert "plst on digits" in reason and "limits.job_minutes" in reason

    printed = project.run(*slow)
    assert trained(printed) == {"prior"}
    assert printed.index(reason) < printed.index("fit digits prior")
    table = project.read("results/demo/tables/table4.md")
    assert "not run" in table and "estimated to take longer" in table
    assert reason in project.cli("status")

    assert trained(project.run(*arguments)) == {"plst"}
    assert plan(project, *slow)["left_out"] == []  # What is done stands, whatever it cost.
