"""Adding a baseline, by following the guide."""

import json
import re
import shlex

import pytest

from tests.workflow.project import ROOT, SMALL, Project, trained

pytestmark = pytest.mark.xdist_group("new-baselines")

GUIDE = (ROOT / "docs/baselines.md").read_text(encoding="utf-8")
BROKEN = {
    "no-import": lambda text: "import no_such_module\n" + text,
    "bad-syntax": lambda text: text + "def (",
    "raises": lambda text: text.replace("self.labels_ = Y", "raise RuntimeError('on purpose')"),
    "nan": lambda text: text.replace("/ self.search_.n_neighbors", "* np.nan"),
    "wrong-shape": lambda text: text.replace(".toarray()", ".toarray()[:, 1:]"),
    "dies": lambda text: text + "import os\nos.kill(os.getpid(), 9)\n",
    "exits": lambda text: text + "import sys\nsys.exit(0)\n",
    "exits-saying": lambda text: text + "import sys\nsys.exit('No licence')\n",
    "vanishes": lambda text: text + "import os\nos._exit(0)\n",
}


def follow(project, heading):
    """Carry out a section of the guide, on the built-in data."""
    section = GUIDE.split(f"## {heading}\n")[1].split("\n## ")[0]
    printed = ""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", section, re.DOTALL):
        if language == "yaml":
            project.write(block.splitlines()[0].removeprefix("# "), block)
        for line in block.splitlines() if language == "sh" else []:
            _, verb, *arguments = shlex.split(line, comments=True)
            printed += project.cli(verb, *["demo"] * (verb == "run"), *arguments)
    return printed


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """With a reference run of its own, in which PLST is tuned."""
    project = Project.copied(tmp_path_factory.mktemp("guide"))
    project.run(*SMALL, "--methods", "prior,plst", "--tune", "--workdir", "first")
    project.cli("publish-reference", "first/results/demo", "--out", project.source / "results/reference")
    return project


def test_a_new_file_is_tuned_and_shown_beside_the_reference(project):
    printed = follow(project, "One file")
    assert trained(printed) == {"knn"} and "tune digits knn" in printed
    assert 25 <= len(project.read("baselines/knn.py").splitlines()) <= 35
    for file in ("tables/table4.md", "tables/table5.md", "report.html"):
        assert all(name in project.read(f"results/demo/{file}") for name in ("knn", "plst", "prior"))
    assert "reference run" in project.read("results/demo/tables/table4.md")
    ours, theirs = project.metrics(), project.metrics("first/results/demo")
    assert theirs.items() <= ours.items()
    assert ours["table4", "digits", "knn", "", "0", "p@5"] > ours["table4", "digits", "prior", "", "0", "p@5"]


def test_an_estimator_named_in_the_configuration_is_tuned(project):
    assert trained(follow(project, "Any scikit-learn estimator")) == {"extra-trees"}
    (fit,) = project.work.glob("results/demo/records/digits/extra-trees/fit-*.json")
    record = json.loads(fit.read_text())
    best = max(record["search"]["trials"], key=lambda trial: trial["validation"]["quality"])
    assert best["settings"].items() <= record["hyperparameters"].items() and record["chosen_by"] == "tuned"


def test_a_new_file_for_the_posters_task_gets_its_row(project):
    assert trained(follow(project, "The poster's task")) == {"svd"}
    assert project.metrics()["ssfl-baselines", "digit-parity", "svd", "", "0", "auc"] > 0.6
    assert "svd" in project.read("results/demo/tables/ssfl-baselines.md")


def test_an_untuned_run_takes_the_references_settings(project):
    project.run(*SMALL, "--methods", "plst", "--workdir", "second")
    (fit,) = project.work.glob("second/results/demo/records/digits/plst/*.json")
    assert json.loads(fit.read_text())["chosen_by"] == "reference"
    assert project.metrics("second/results/demo").items() <= project.metrics("first/results/demo").items()


def test_rows_are_not_taken_under_another_protocol(project):
    project.write("other.yaml", "protocol: {replicates: 50}")
    options = ("--methods", "prior", "--with-reference", "--configfile", "other.yaml", "--workdir", "third")
    assert "The reference run differs in its protocol or aim" in " ".join(
        project.run(*SMALL, *options).split()
    )
    assert {key[2] for key in project.metrics("third/results/demo")} == {"prior"}


def test_a_broken_baseline_fails_alone(tmp_path):
    project = Project(tmp_path)
    project.cli("new-baseline", "sound")
    for name, spoil in BROKEN.items():
        project.write(f"baselines/{name}.py", spoil(project.read("baselines/sound.py")))
    printed = project.run(*SMALL, "--methods", ",".join(["sound", *BROKEN]), status=1)
    assert {key[2] for key in project.metrics()} == {"sound"}
    for name in BROKEN:
        assert re.search(rf"\| {name} +\| +failed", project.read("results/demo/tables/table4.md"))
        log = re.search(rf"Error: {name} failed on digits\..* See (\S+)\.$", printed, re.MULTILINE)[1]
        assert project.read(log)
    for name, cause in {
        "raises": "RuntimeError: on purpose",
        "dies": "It was killed, as a job is that runs out of memory",
        "exits": "It called sys.exit(0)",
        "exits-saying": "It called sys.exit('No licence')",
        "vanishes": "It ended its process with status 0",
    }.items():
        assert f"{name} failed on digits. {cause}" in printed
    assert "on purpose" in project.read("results/demo/report.html")

    assert "raises: failed" in project.run(*SMALL, "--methods", "raises", status=1)  # It is tried again.
    assert "Earlier cells that are failed: 9" in project.run(*SMALL, "--methods", "sound")

    for name in BROKEN:
        (project.work / f"baselines/{name}.py").unlink()
    project.write("baselines/raises.py", project.read("baselines/sound.py"))
    assert trained(project.run(*SMALL, "--methods", "sound,raises")) == {"raises"}
    assert "failed" not in project.read("results/demo/tables/table4.md")
