"""Runs with cards in name only, and through a real Slurm on loopback."""

import itertools
import json
import os
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.workflow.project import ROOT, SMALL, Project

WATCHER = """
import json, os, time
from baselines import prior

class Watcher(prior.LabelPrior):
    def __init__(self, *, device="cpu", random_state=None):
        self.device, self.random_state = device, random_state

    def _fit(self, X, Y):
        began = time.time()
        time.sleep(2)
        seen = [self.device, os.environ["CUDA_VISIBLE_DEVICES"], began, time.time()]
        with open("seen.jsonl", "a") as file:
            print(json.dumps(seen), file=file)
        super()._fit(X, Y)
"""


def test_no_two_jobs_share_a_card_and_the_others_see_none(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "5,7")
    project = Project(tmp_path)
    for name in ("takes", "plain"):
        project.write(f"baselines/{name}.py", WATCHER)
    project.write("gpu.yaml", "methods: {takes: {params: {device: cuda}}}")
    project.run(*SMALL, "--methods", "takes,plain", "--seeds", 3, "--cores", 6, "--configfile", "gpu.yaml")

    jobs = list(map(json.loads, project.read("seen.jsonl").splitlines()))
    assert {(device, card) for device, card, *_ in jobs} == {("cuda", "5"), ("cuda", "7"), ("cpu", "")}
    for card in "57":
        spans = sorted(span for _, seen, *span in jobs if seen == card)
        assert all(one[1] <= other[0] for one, other in itertools.pairwise(spans))


@pytest.mark.slow
@pytest.mark.skipif(
    not (shutil.which("slurmctld") and find_spec("snakemake_executor_plugin_slurm") and os.getuid() == 0)
    or Path("/etc/slurm/slurm.conf").exists(),
    reason="needs a throwaway machine with Slurm; see scripts/slurm-demo.sh",
)
def test_retries_gpus_and_time_limits_under_slurm():
    done = subprocess.run([ROOT / "scripts/slurm-demo.sh"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
