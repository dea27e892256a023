"""Runs with cards in name only, and on a cluster that is this machine."""

import itertools
import json
import os
import signal
import subprocess
import sys
import time

import pytest

from tests.metrics.test_evaluate import SOUND as SOUND_METRIC
from tests.workflow.project import SMALL, Project, trained
from tests.workflow.test_healing import HANGS, is_alive

STAND_IN_TORCH = """
class Tensor:
    __matmul__ = sum = item = lambda self, *_: self

def ones(*_, device):
    return Tensor()
"""
WATCHER = """
import json, os, time
from baselines import prior

class Watcher(prior.LabelPrior):
    def __init__(self, *, device="cpu", random_state=None):
        self.device, self.random_state = device, random_state

    def _fit(self, X, Y):
        began = time.time()
        time.sleep(1)
        seen = [self.device, os.environ["CUDA_VISIBLE_DEVICES"], began, time.time()]
        with open("seen.jsonl", "a") as file:
            print(json.dumps(seen), file=file)
        super()._fit(X, Y)
"""


def test_no_two_jobs_share_a_card_and_the_others_see_none(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "5,7")
    project = Project.copied(tmp_path)
    # A build for CUDA, which passes its trial on each card. The jobs never import it.
    project.write("../source/torch.py", STAND_IN_TORCH)
    project.write("../source/torch-2.dist-info/METADATA", "Name: torch\nVersion: 2")
    for name in ("takes", "plain"):
        project.write(f"baselines/{name}.py", WATCHER)
    project.write("gpu.yaml", "methods: {takes: {params: {device: cuda}}}")
    project.run(*SMALL, "--methods", "takes,plain", "--seeds", 3, "--cores", 6, "--configfile", "gpu.yaml")

    jobs = list(map(json.loads, project.read("seen.jsonl").splitlines()))
    assert {(device, card) for device, card, *_ in jobs} == {("cuda", "5"), ("cuda", "7"), ("cpu", "")}
    for card in "57":
        spans = sorted(span for _, seen, *span in jobs if seen == card)
        assert all(one[1] <= other[0] for one, other in itertools.pairwise(spans))


# Each job runs in the background, under its process's id.
SUBMIT = """#!/bin/sh
grep '^# properties' "$1" | cut -d= -f2- >> submitted.jsonl
setsid sh "$1" >> cluster.log 2>&1 < /dev/null &
echo $!
"""
CANCEL = """#!/bin/sh
echo "$@" >> cancelled
for job in "$@"; do kill -KILL "-$job"; done
"""
# Slurm's commands, as far as Snakemake's plugin uses them. `sbatch` notes its arguments, and runs the job.
SLURM = {
    "sbatch": f"""#!{sys.executable}
import json, os, subprocess, sys
with open("sbatch.jsonl", "a") as file:
    print(json.dumps(sys.argv[1:-1]), file=file)
job = sys.argv[-1].removeprefix("--wrap=")
ending = f" && state=COMPLETED || state=FAILED; echo '{{os.getpid()}}|'$state >> states"
with open("cluster.log", "a") as log:
    os.environ["SLURM_JOB_ID"] = str(os.getpid())
    subprocess.Popen(job + ending, shell=True, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
print(os.getpid())
""",
    "srun": '#!/bin/sh\nwhile [ "${1#-}" != "$1" ]; do shift; done\nexec "$@"',
    "sacct": "#!/bin/sh\ncat states 2> /dev/null || true",
    "sacctmgr": "#!/bin/sh\necho lab",
    "scontrol": "#!/bin/sh",
    "sinfo": "#!/bin/sh",
    "scancel": "#!/bin/sh",
}


def with_programs(project, monkeypatch, programs):
    for name, text in programs.items():
        project.write(f"bin/{name}", text)
        (project.work / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{project.work / 'bin'}:{os.environ['PATH']}")


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """A project, and Snakemake's arguments for its generic executor."""
    pytest.importorskip("snakemake_executor_plugin_cluster_generic")
    with_programs(project := Project(tmp_path), monkeypatch, {"submit": SUBMIT, "cancel": CANCEL})
    arguments = "--executor cluster-generic --jobs 2 --seconds-between-status-checks 1"
    commands = "--cluster-generic-submit-cmd submit --cluster-generic-cancel-cmd cancel"
    return project, ["--", *arguments.split(), *commands.split()]


@pytest.mark.slow
def test_a_cluster_gives_this_machines_results_and_does_all_but_fetch_and_draw(cluster):
    project, on_the_cluster = cluster
    for folder in ".", "here":
        project.write(f"{folder}/metrics/mine.py", SOUND_METRIC)
        project.write(f"{folder}/baselines/raises.py", "raise RuntimeError('on purpose')")
    project.write("small.yaml", "methods: {mlp: {params: {hidden: 8, max_epochs: 2}}}")
    command = (*SMALL, "--methods", "mlp,raises", "--trials", 2, "--seeds", 2, "--configfile", "small.yaml")
    # Snakemake itself prints the tracebacks of failed jobs here.
    done = subprocess.run(
        project.command("run", *command, *on_the_cluster),
        **{"cwd": project.work, "env": project.environment, "capture_output": True, "text": True},
    )
    assert done.returncode == 1 and trained(done.stdout) == {"mlp"}, done.stderr
    assert "raises failed on digits. RuntimeError: on purpose" in done.stderr
    submitted = [json.loads(line)["rule"] for line in project.read("submitted.jsonl").splitlines()]
    assert sorted(submitted) == [*2 * ["evaluate"], *3 * ["fit"], "partition", "prepare"]
    project.run(*command, "--workdir", "here", status=1)
    assert project.metrics() == project.metrics("here/results/demo")
    assert ("table4", "digits", "mlp", "", "1", "mine") in project.metrics()


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_cancels_the_clusters_jobs(cluster, number):
    project, on_the_cluster = cluster
    project.write("baselines/hangs.py", HANGS)
    command = project.command("run", *SMALL, "--methods", "hangs", *on_the_cluster)
    with subprocess.Popen(command, cwd=project.work, env=project.environment) as launcher:
        while not (project.work / "pids").exists():
            assert launcher.poll() is None
            time.sleep(0.05)
        launcher.send_signal(number)
        assert launcher.wait(timeout=60) != 0
    assert len(project.read("cancelled").split()) == 1
    deadline = time.monotonic() + 30
    while any(map(is_alive, project.read("pids").split())):
        assert time.monotonic() < deadline


@pytest.mark.slow
def test_the_slurm_profile_asks_for_each_jobs_partition_card_memory_and_time(tmp_path, monkeypatch):
    pytest.importorskip("snakemake_executor_plugin_slurm")
    with_programs(project := Project(tmp_path), monkeypatch, SLURM)
    project.write(
        "cluster.yaml",
        "slurm_partitions: {cpu: plain, gpu: cards}\nmethods: {mlp: {params: {hidden: 8, max_epochs: 1}}}",
    )
    profile = (
        "--profile slurm --default-resources slurm_account=lab --slurm-init-seconds-before-status-checks 1"
    )
    printed = project.run(
        *SMALL, "--methods", "prior,mlp", "--configfile", "cluster.yaml", "--", *profile.split()
    )
    assert trained(printed) == {"prior", "mlp"}

    calls = [" ".join(json.loads(line)) for line in project.read("sbatch.jsonl").splitlines()]
    assert len(calls) == 4  # To prepare, to partition, and two fits.
    for call in calls:
        is_network = "digits_mlp" in call
        assert ("-p cards" if is_network else "-p plain") in call and ("--gpus=1" in call) == is_network
        assert "-A lab" in call and " -t " in call and " --mem " in call
