"""A copy of the project and a working folder, driven through the real command line."""

import csv
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCE = ("adios", "baselines", "benchmarks", "kernel_features", "workflow", "profiles")
COSTS = ("fit_seconds", "peak_rss_mb")
SMALL = ("demo", "--datasets", "digits", "--experiments", "table4")


@dataclass
class Project:
    work: Path
    source: Path = ROOT

    @classmethod
    def copied(cls, folder):
        """With source of its own to edit, and no reference run."""
        source = folder / "source"
        for name in SOURCE:
            shutil.copytree(ROOT / name, source / name)
        shutil.copy(ROOT / "Snakefile", source)
        return cls(folder / "mon dossier à moi", source)

    def __post_init__(self):
        self.work.mkdir(parents=True, exist_ok=True)

    @property
    def environment(self):
        return os.environ | {"PYTHONPATH": str(self.source), "ADIOS_DATA_MIRROR": "", "ADIOS_OFFLINE": "1"}

    def command(self, *arguments):
        return [sys.executable, "-P", "-m", "benchmarks.cli", *map(str, arguments)]

    def cli(self, *arguments, status=0):
        """What the command prints. It must end with `status`, and never with a traceback."""
        done = subprocess.run(
            self.command(*arguments), cwd=self.work, env=self.environment, capture_output=True, text=True
        )
        printed = done.stdout + done.stderr
        assert done.returncode == status, printed
        assert "Traceback" not in printed, printed
        return printed

    def run(self, *arguments, status=0):
        return self.cli("run", *arguments, status=status)

    def would_make(self, *arguments):
        """The files that Snakemake would write."""
        listed = re.findall(r"^\s+output: (.+)$", self.run(*arguments, "--", "--dry-run"), re.MULTILINE)
        return {file for line in listed for file in line.split(", ") if "/.work/" not in file}

    def would_train(self, *arguments):
        return {Path(file).parent.name for file in self.would_make(*arguments) if "/records/" in file}

    def records(self, suite="demo"):
        """When each record was written."""
        return {
            path: path.stat().st_mtime_ns for path in self.work.glob(f"results/{suite}/records/*/*/*.json")
        }

    def metrics(self, folder="results/demo"):
        with (self.work / folder / "metrics.csv").open(encoding="utf-8") as file:
            rows = list(csv.reader(file))
        assert rows[0] == ["experiment", "dataset", "method", "setting", "seed", "metric", "value", "fold"]
        return {tuple(row[:6]): float(row[6]) for row in rows[1:] if row[5] not in COSTS and row[7] == "0"}

    def read(self, path):
        return (self.work / path).read_text(encoding="utf-8")

    def write(self, path, text):
        (self.work / path).parent.mkdir(parents=True, exist_ok=True)
        (self.work / path).write_text(text, encoding="utf-8")


class WithMirror(Project):
    @property
    def environment(self):
        return super().environment | {"ADIOS_DATA_MIRROR": str(ROOT.parent / "shared/data")}


def trained(printed):
    """The methods that a run says it fitted."""
    return set(re.findall(r"^(?:fit|tune) \S+ ([\w-]+).*: done", printed, re.MULTILINE))
