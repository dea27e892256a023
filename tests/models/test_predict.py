import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import baselines
from benchmarks.errors import UserError
from benchmarks.models import labelling
from tests.baselines.methods import learnable
from tests.models.conftest import LABELS, cli, predicted, things


def test_new_rows_get_their_labels_whatever_the_order_of_columns(model):
    new = things(100, seed=1)
    new.to_csv("new.csv", index=False)
    new[["weight", "colour", "size"]].assign(remark="none").to_parquet("other.parquet")
    found = predicted(f"{model} new.csv")
    assert (found.to_numpy() == new[LABELS].to_numpy()).mean() > 0.9
    assert found.equals(predicted(f"{model} other.parquet"))


def test_a_row_gets_the_same_scores_alone_as_among_others(model):
    things(30, seed=1).to_csv("all.csv", index=False)
    things(30, seed=1)[7:8].to_csv("one.csv", index=False)
    assert_allclose(predicted("model one.csv --scores"), predicted("model all.csv --scores")[7:8], atol=1e-6)


def test_a_missing_value_is_the_training_mean_and_its_row_is_kept(model, caplog):
    kept = np.delete(np.random.RandomState(0).permutation(200), slice(120, 160))
    Path("new.csv").write_text(
        f"size,colour,weight\n,red,0\n{things()['size'].iloc[kept].mean()},red,0\n,,\n"
    )
    found = predicted("model new.csv --scores").to_numpy()
    assert len(found) == 3 and "labelled as an average row: 1" in caplog.text
    assert_allclose(found[0], found[1], atol=1e-5)


def test_label_names_stay_text(model):
    cli("predict model train.csv --out deep/er.csv")
    with Path("deep/er.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["big", "'=1+1", "red, or not"]
    assert len(rows) == 200 and {cell for row in rows for cell in row} == {"0", "1"}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("size,colour\n1,red\n", "", "lacks the column 'weight'"),
        ("size,colour,weight\ntall,red,1\n", "", "'size'"),
        ("size,colour,weight\n1e60,red,1\n", "", "'size'"),
        ("size,colour,weight\n1,réd,1\n", "", "--encoding"),
        ("size,colour,weight\n1,red,1\n", "--text colour", "fitted without one"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_and_nothing_is_lost(model, content, options, message):
    Path("new.csv").write_text(content, encoding="cp1252")
    cli("predict model train.csv --out out.csv")
    old = Path("out.csv").read_text()
    with pytest.raises(UserError, match=message):
        cli(f"predict model new.csv --out out.csv {options}")
    assert Path("out.csv").read_text() == old


def test_the_encoding_is_used_and_warnings_are_shown(model, caplog):
    Path("new.csv").write_text("size,colour,weight\n1,rosé,1\n", encoding="cp1252")
    assert len(predicted("model new.csv --encoding cp1252")) == 1
    assert "Warning: The column 'colour' has categories that training lacked: 'rosé'" in caplog.text


def test_an_interrupted_write_leaves_the_old_file(model, monkeypatch, folder):
    def fail(*arguments):
        raise OSError(28, "No space left on device")

    cli("predict model train.csv --out out.csv --scores")
    old = Path("out.csv").read_text()
    before = set(folder.iterdir())
    monkeypatch.setattr(labelling.pyarrow.csv, "write_csv", fail)
    with pytest.raises(OSError, match="No space"):
        cli("predict model train.csv --out out.csv")
    assert Path("out.csv").read_text() == old and set(folder.iterdir()) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("model train.csv --out train.csv", "would replace train.csv"),
        ("model train.csv --out ./model", "would replace model"),
        ("model train.csv --out .", "name of a file"),
        ("model train.csv --out model/x.csv", "Cannot write model/x.csv"),
        ("train.csv model", "train.csv is not a saved model"),
        ("absent train.csv", "no file absent"),
    ],
)
def test_a_wrong_path_is_named(model, arguments, message):
    with pytest.raises(UserError, match=message):
        cli(f"predict {arguments}")


@pytest.mark.parametrize("command", ["predict model train.csv", "fit prior train.csv --labels -3 --no-tune"])
def test_out_replaces_what_we_wrote_and_nothing_else(model, command):
    cli("predict model train.csv --out out --scores")
    earlier = Path("out").read_bytes()
    cli(f"{command} --out out")
    assert Path("out").read_bytes() != earlier
    for name in ("out", "thesis.tex"):
        Path(name).write_text("mine")
        with pytest.raises(UserError, match=name):
            cli(f"{command} --out {name}")
        assert Path(name).read_text() == "mine"


def test_options_that_would_change_nothing_are_refused(model):
    with pytest.raises(UserError, match="would change nothing"):
        cli("predict model train.csv --labels -3")
    for option in ("--group", "--tag-separator"):
        with pytest.raises(AssertionError, match="No such option"):
            cli(f"predict model train.csv {option} colour")


def test_without_a_header_the_labels_cannot_move():
    things().drop(columns="colour").to_csv("train.csv", index=False, header=False)
    cli("fit br train.csv --labels -3 --out model --no-tune")
    assert len(predicted("model train.csv --labels -3")) == 200
    with pytest.raises(UserError, match="--labels 3 is not where"):
        cli("predict model train.csv --labels 3")


def test_a_model_saved_from_python_labels_a_file():
    X, Y = learnable(80, n_labels=2)
    X = pd.DataFrame(X, columns=list("abcdef"))
    estimator = baselines.PLST().fit(X, Y)
    estimator.save("model")
    X.iloc[:, ::-1].to_csv("new.csv", index=False)
    assert_array_equal(predicted("model new.csv"), estimator.predict(X))
    assert_allclose(predicted("model new.csv --scores"), estimator.decision_function(X), atol=1e-6)
    X.assign(a=None).to_csv("new.csv", index=False)
    with pytest.raises(UserError, match="has missing values"):
        cli("predict model new.csv")
