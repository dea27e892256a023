"""docs/tutorial.md, carried out from top to bottom in an empty folder."""

import re
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from tests.tables.test_writers import run_pdflatex
from tests.workflow.project import ROOT, Project

TAGS = ["baking", "bread", "soup", "herbs", "fish", "rice"]


def posts(n_rows, seed):
    """Each tag brings words of its own."""
    random, rows = np.random.default_rng(seed), []
    for _ in range(n_rows):
        tags = random.choice(TAGS, random.integers(1, 3), replace=False)
        words = [random.choice([*tags, "any"]) + random.choice(list("abcdefgh")) for _ in range(40)]
        rows.append((" ".join(words), ";".join(tags)))
    return pd.DataFrame(rows, columns=["body", "tags"])


class WithMirror(Project):
    @property
    def environment(self):
        return super().environment | {"ADIOS_DATA_MIRROR": str(self.mirror)}


@pytest.mark.slow
def test_the_tutorial_runs_as_written(tmp_path, mirror, monkeypatch):
    pytest.importorskip("gensim")
    monkeypatch.chdir(tmp_path)
    project, printed, names = WithMirror(tmp_path), {}, {}
    project.mirror = mirror
    posts(200, 0).to_csv("posts.csv", index=False)
    posts(30, 1)[["body"]].to_csv("new.csv", index=False)

    page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "sh":
            for _, *arguments in map(shlex.split, block.replace("\\\n", "").splitlines()):
                printed[arguments[0]] = project.cli(*arguments)
        elif block.startswith("# baselines/"):
            project.write(block.split()[1], block)
        elif language == "python":
            exec(block, names)
        elif language == "latex" and shutil.which("pdflatex"):
            assert "Overfull" not in run_pdflatex(tmp_path, block)

    assert "Hamming loss" in printed["run"] and "over 5 folds" in printed["run"]
    table = pd.read_csv("paper/tables/table4.csv")
    assert list(table["Block"].unique()) == ["emotions", "yeast", "posts"]
    assert len(table) == 12 and table["Method"][3] == "Weighted kNN"
    assert table[["miF1", "miF1 sd", "Hamming loss", "LRAP"]].notna().all(axis=None)
    assert "Of 12 comparisons on 3 datasets, Weighted kNN" in printed["compare"]
    assert "too few datasets" in printed["compare"]
    assert "Weighted kNN against" in project.read("results/quick/report.html")
    assert names["scores"].shape == (40, 6) and len(names["hardest"]) == 3
    exported = pd.read_parquet("exported/predictions/posts/knn.parquet")
    assert sorted(exported.query("label == 'soup'")["row"]) == list(range(200))
    truth = posts(30, 1)["tags"].str.get_dummies(";")
    assert f1_score(truth, pd.read_csv("labelled.csv")[truth.columns], average="micro") > 0.6
