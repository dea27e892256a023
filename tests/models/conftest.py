import io
import logging

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from benchmarks.cli import app
from tests.harness.inside import forget_own_baselines

LABELS = ["big", "=1+1", "red, or not"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO, "benchmarks")
    yield tmp_path
    forget_own_baselines()


def cli(command):
    """What the command prints. A `UserError` is raised, as only `main` turns it into a message."""
    forget_own_baselines()
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def predicted(arguments):
    return pd.read_csv(io.StringIO(cli(f"predict {arguments}")))


def things(n_rows=200, seed=0):
    """Each label follows from one column."""
    random = np.random.default_rng(seed)
    size, weight = random.normal(500, 100, n_rows), random.normal(0, 0.01, n_rows)
    colour = random.choice(["red", "green", "blue"], n_rows)
    frame = pd.DataFrame({"size": size, "colour": colour, "weight": weight})
    return frame.assign(
        **dict(zip(LABELS, 1 * np.array([size > 450, weight > 0, colour == "red"]), strict=True))
    )


@pytest.fixture
def model():
    things().to_csv("train.csv", index=False)
    cli("fit br train.csv --labels -3 --out model --no-tune")
    return "model"
