"""docs/tutorial.md, carried out from top to bottom in an empty folder."""

import re
import shlex
import shutil
from string import Template

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from tests.tables.test_writers import run_pdflatex
from tests.workflow.project import ROOT, WithMirror

TAGS = ["baking", "bread", "soup", "herbs", "fish", "rice"]


def posts(n_rows, seed):
    """Each tag brings words of its own."""
    random, rows = np.random.default_rng(seed), []
    for _ in range(n_rows):
        tags = random.choice(TAGS, random.integers(1, 3), replace=False)
        words = [random.choice([*tags, "any"]) + random.choice(list("abcdefgh")) for _ in range(40)]
        rows.append((" ".join(words), ";".join(tags)))
    return pd.DataFrame(rows, columns=["body", "tags"])


@pytest.mark.slow
def test_the_tutorial_runs_as_written(tmp_path, mirror, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project, printed, names, variables = WithMirror(tmp_path), {}, {}, {}
    posts(200, 0).to_csv("posts.csv", index=False)
    posts(30, 1)[["body"]].to_csv("new.csv", index=False)

    page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "sh":
            for line in block.splitlines():
                first, *arguments = shlex.split(Template(line).substitute(variables))
                if arguments:
                    printed[arguments[0]] = project.cli(*arguments)
                else:
                    variables |= dict([first.split("=")])
        elif block.startswith("# "):
            project.write(block.split()[1], block)
        elif language == "python":
            exec(block, names)
        elif language == "latex" and shutil.which("pdflatex"):
            assert "Overfull" not in run_pdflatex(tmp_path, block)

    summary = pd.read_csv("paper/tables/summary-micro_f1.csv", index_col="Dataset")
    methods = ["br", "mlp", "random-forest", "ridge", "knn", "LAN"]
    assert len(summary) == 5 and summary[methods].astype(float).notna().all(axis=None)
    study = pd.read_csv("paper/tables/study-lan.csv").query("Variant != 'LAN'")
    assert len(study) == 4 * 4 and study[["miF1", "miF1 ±"]].astype(float).notna().all(axis=None)
    assert "too few datasets" in printed["compare"]
    assert "LAN against" in project.read("results/paper/report.html")
    assert {"lan.py", "lan.yaml", "knn.py"} <= {
        path.name for path in tmp_path.glob("results/paper/rerun/**/*")
    }
    assert names["scores"].shape == (40, 6) and len(names["hardest"]) == 3
    exported = pd.read_parquet("exported/predictions/posts/br.parquet")
    assert sorted(exported.query("label == 'soup'")["row"]) == list(range(200))
    truth = posts(30, 1)["tags"].str.get_dummies(";")
    assert f1_score(truth, pd.read_csv("labelled.csv")[truth.columns], average="micro") > 0.6
