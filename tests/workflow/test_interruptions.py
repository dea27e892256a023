"""Nothing is lost to a signal, a full disk, a second run or a damaged file."""

import json
import os
import resource
import signal
import subprocess
import time

import pytest

from benchmarks.dag.lock import lock
from tests.workflow.project import SMALL, Project, trained

RUN = (*SMALL, "--methods", "prior,br,plst,mlcs", "--cores", "1")


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("undisturbed"))
    project.run(*RUN)
    return project.metrics()


def start(project, **options):
    return subprocess.Popen(
        project.command("run", *RUN),
        cwd=project.work,
        env=project.environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        **options,
    )


@pytest.mark.slow
@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize(
    "once_there_is", ["data/prepared/*/*/prepare.log", "results/demo/records/*/*/fit-*.json"]
)
def test_the_same_command_carries_on_after_a_signal(tmp_path, undisturbed, signal_number, once_there_is):
    project = Project(tmp_path)
    process = start(project)
    while not any(tmp_path.glob(once_there_is)):
        assert process.poll() is None
        time.sleep(0.02)
    time.sleep(0.5)
    os.killpg(process.pid, signal_number)
    assert "Traceback" not in process.communicate(timeout=60)[0]
    assert process.returncode != 0

    done = project.records()
    if done:
        project.cli("plots")
        assert "not run" in project.read("results/plots/tables/table4.md")
    project.run(*RUN)
    assert project.metrics() == undisturbed
    assert done.items() <= project.records().items()


@pytest.mark.slow
@pytest.mark.parametrize("when", ["preparing", "training"])
def test_the_same_command_carries_on_after_a_write_fails(tmp_path, undisturbed, when):
    project = Project(tmp_path)
    if when == "training":
        project.run("demo", "--datasets", "digits", "--experiments", "table2")
    # A limit on the size of files fails a write half-way, as a full disk does.
    process = start(project, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000)))
    printed = process.communicate(timeout=300)[0]
    assert process.returncode == 1 and "Traceback" not in printed, printed
    project.run(*RUN)
    assert project.metrics() == undisturbed


def test_a_busy_folder_is_refused(tmp_path):
    held = lock(tmp_path)
    printed = Project(tmp_path).run(*RUN, status=1)
    assert "Another run is at work" in printed and f"process {os.getpid()} on" in printed
    held.release()


def test_a_damaged_record_is_named_and_a_newer_one_refused(tmp_path):
    project, command = Project(tmp_path), (*SMALL, "--methods", "prior")
    project.run(*command)
    (path,) = project.records()
    whole = path.read_text(encoding="utf-8")

    path.write_text(json.dumps(json.loads(whole) | {"format_version": 99}), encoding="utf-8")
    for printed in project.cli("plots", status=1), project.run(*command, status=1):
        assert f"{path.name} has format_version 99" in printed

    path.write_text(whole[:100], encoding="utf-8")
    assert f"{path.name} is damaged" in project.cli("plots", status=1)
    assert trained(project.run(*command)) == {"prior"}
    assert path.with_suffix(".damaged").read_text(encoding="utf-8") == whole[:100]
