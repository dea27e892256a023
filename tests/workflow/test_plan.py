"""`adios-bench plan`, held to what `run` then does."""

import json

import pytest

from tests.workflow.project import SMALL, Project, trained


def plan(project, *arguments):
    return json.loads(project.cli("plan", *arguments, "--json"))


def made(project):
    records = [json.loads(path.read_text()) for path in project.records()]
    fits = [record for record in records if record["run"]["job"] != "partition"]
    tunings = [record for record in fits if "search" in record["fingerprints"]]
    return [len(fits), len(tunings), len(records) - len(fits)]


@pytest.mark.parametrize(
    "options",
    [
        "--methods plst,prior --experiments table4 --seeds 2",
        "--methods plst,prior --experiments table4 --tune --folds 2",
        pytest.param(
            "--methods mlp,adios-mbc,mlp-matched --experiments table4,figure2", marks=pytest.mark.slow
        ),
    ],
)
def test_the_counts_are_true_before_the_first_run_and_after_it(tmp_path, options):
    project, arguments = Project(tmp_path), ("demo", "--datasets", "digits", *options.split())
    before = plan(project, *arguments)
    assert not list(tmp_path.iterdir())
    printed = project.run(*arguments)
    assert printed.startswith(f"Suite demo: {before['fits']} fits")
    assert [before[key] for key in ("fits", "tunings", "partitions")] == made(project)
    on_disk = sum(path.stat().st_size for path in tmp_path.glob("results/demo/scores/*/*/*")) / 1e6
    assert on_disk <= before["predictions_mb"] + 0.1 < 4 * on_disk

    files = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    after = plan(project, *arguments)
    assert (after["fits"], after["tunings"], after["fits_done"]) == (0, 0, before["fits"])
    assert after["seconds"] < before["seconds"]
    assert files == {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}

    (tmp_path / "data").rename(tmp_path / "moved")
    assert plan(project, *arguments)["fits"] == 0


def test_a_method_that_could_not_finish_is_not_started(tmp_path):
    project = Project(tmp_path)
    arguments = (*SMALL, "--methods", "mlp,prior", "--trials", 54)
    # The forecast follows the reference's timings, and nearly all of it is the MLP's tuning.
    minutes = plan(project, *arguments)["datasets"][0]["job_seconds"] / 60
    project.write("short.yaml", f"limits: {{job_minutes: {minutes / 2}}}")
    project.write("usual.yaml", "")
    (reason,) = plan(project, *arguments, "--configfile", "short.yaml")["left_out"]
    assert "mlp on digits" in reason and "limits.job_minutes" in reason

    printed = project.run(*arguments, "--configfile", "short.yaml")
    assert trained(printed) == {"prior"}
    assert printed.index(reason) < printed.index("tune digits prior")
    table = project.read("results/demo/tables/table4.md")
    assert "not run" in table and "estimated to take longer" in table
    assert reason in project.cli("status")
    assert plan(project, *arguments, "--configfile", "usual.yaml")["left_out"] == []
