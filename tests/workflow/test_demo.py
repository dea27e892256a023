"""The whole DAG, on the built-in data."""

import json
import subprocess
import sys

import pytest

from tests.workflow.project import ROOT, Project, trained

pytestmark = pytest.mark.xdist_group("demo")

PAPER_METHODS = {"br", "plst", "mlcs", "fastxml", "mlp", "adios-rnd", "adios-mbc"}
TABLES = [f"table{n}" for n in range(1, 6)] + [
    f"ssfl-{n}" for n in ("baselines", "method", "stages", "variance")
]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("demo"))
    project.printed = project.run("demo")
    return project


def test_writes_every_table_and_figure(demo):
    folder = demo.work / "results/demo"
    assert all(
        (folder / f"tables/{name}.{kind}").stat().st_size for name in TABLES for kind in ("md", "tex", "csv")
    )
    assert all(
        (folder / f"figures/figure{n}.{kind}").stat().st_size for n in (1, 2) for kind in ("png", "pdf")
    )
    assert "Table 4" in demo.printed and "report.html" in demo.printed
    assert "One fold decides nothing" in demo.printed
    assert "digits" in demo.read("results/demo/report.html")


def test_every_method_of_the_paper_beats_the_prior(demo):
    p5 = {key[2]: value for key, value in demo.metrics().items() if (key[0], key[-1]) == ("table4", "p@5")}
    assert all(p5[method] > p5["prior"] + 0.03 for method in PAPER_METHODS)


def test_each_kernel_is_trained_once(demo):
    assert len(list(demo.work.glob("results/demo/records/*/stumps/*.json"))) == 1


def test_a_record_describes_its_run(demo):
    (path,) = demo.work.glob("results/demo/records/digits/adios-rnd/*.json")
    record = json.loads(path.read_text(encoding="utf-8"))
    assert record["format_version"] == 3
    assert (record["hyperparameters"]["partition"], record["hyperparameters"]["random_state"]) == (
        "random",
        0,
    )
    assert (record["chosen_by"], record["random"]) == ("default", True)
    assert {"data", "split", "settings"} <= record["fingerprints"].keys()
    assert "adios/training.py" in record["used"]["files"]
    of_the_harness = {name.rpartition("/")[0] for name in record["used"]["files"] if "benchmarks" in name}
    assert of_the_harness == {"benchmarks/jobs/fits"}
    files = record["used"]["files"].keys() - {"baselines/__init__.py"}  # It finds the user's folder.
    assert not [name for name in files if "saving" in name or "baselines" in name]
    assert {"torch", "numpy"} <= record["versions"].keys()
    assert record["hardware"] and record["precision"] and record["threads"] == 1
    assert str(demo.work) not in json.dumps(record) and str(ROOT) not in json.dumps(record)


def test_a_second_run_does_nothing(demo):
    before = demo.records(), (demo.work / "results/demo/report.html").stat().st_mtime_ns
    assert not trained(demo.run("demo"))
    assert before == (demo.records(), (demo.work / "results/demo/report.html").stat().st_mtime_ns)


def test_plots_redraws_the_same_without_torch(demo):
    program = "import sys, atexit; from benchmarks.cli import main; atexit.register(lambda: print('torch' in sys.modules)); main()"  # noqa: E501
    done = subprocess.run(
        [sys.executable, "-c", program, "plots"], cwd=demo.work, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.split()[-1]) == (0, "False"), done.stderr
    for file in ["metrics.csv", *(f"tables/{name}.md" for name in TABLES)]:
        assert demo.read(f"results/plots/{file}") == demo.read(f"results/demo/{file}")


def test_plain_snakemake_agrees_that_all_is_done(demo):
    snakemake = [sys.executable, "-m", "snakemake", "--directory", demo.work, "--cores", "1"]
    before = demo.records()
    done = subprocess.run([*snakemake, "--config", "suite=demo"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Table 4" in done.stdout and demo.records() == before

    (demo.work / "results/demo/tables/table2.md").unlink()
    (record,) = demo.work.glob("results/demo/records/digits/prior/*.json")
    record.write_text("{")
    subprocess.run([*snakemake, "--config", "suite=demo"], cwd=ROOT, capture_output=True, check=True)
    assert "digits" in demo.read("results/demo/tables/table2.md")
    assert json.loads(record.read_text())["parts"][""]["p@1"] > 0
