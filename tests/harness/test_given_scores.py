"""`splits` and `--scores`: a method that runs elsewhere."""

import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import RidgeCV

from benchmarks.data.readers import read
from benchmarks.data.store import Part
from benchmarks.errors import UserError
from benchmarks.jobs import exchange
from benchmarks.jobs.fits._score_files import read_scores
from benchmarks.records.formats import folds_of
from tests.harness.inside import entries, run
from tests.workflow.project import Project

INSIDE = "methods: {inside: {estimator: sklearn.linear_model.RidgeCV}}"


def write_splits(folder, **options):
    summary = run(folder, methods="prior", only=lambda task: False, **options).datasets.in_use["digits"]
    exchange.write_folds("digits", folds_of(summary), folder, folder / "splits")


def script(splits, out):
    """What a user would write, with nothing of ours."""
    for fold in splits.glob("*/fold-*"):
        train = np.load(fold / "train.npz")
        model = RidgeCV().fit(train["X"], train["Y"])
        (out / fold.relative_to(splits)).mkdir(parents=True, exist_ok=True)
        for part in "validation", "test":
            scores = model.predict(np.load(fold / f"{part}.npz")["X"])
            np.save(out / fold.relative_to(splits) / f"{part}-scores.npy", scores)


@pytest.fixture
def folder(tmp_path):
    write_splits(tmp_path, folds=3)
    script(tmp_path / "splits", tmp_path / "scores")
    return tmp_path


def test_the_files_hold_each_row_once_and_no_test_label(folder):
    files = {
        name: np.load(folder / f"splits/digits/fold-1/{name}.npz") for name in ("train", "validation", "test")
    }
    assert sorted(np.concatenate([file["rows"] for file in files.values()])) == list(range(3000))
    assert set(files["test"]) == {"X", "rows", "label_names"}
    again = read(folder / "splits/digits/fold-1/train.npz")
    assert np.array_equal(again.Y.toarray(), files["train"]["Y"])


def test_sparse_rows_are_written_as_the_reader_takes_them(tmp_path, monkeypatch):
    monkeypatch.setattr(exchange, "_MOST_DENSE_LABELS", 0)
    X = sparse.random_array((30, 9), density=0.3, format="csr", dtype=np.float32, rng=0)
    Y = sparse.csr_array((X[:, :4].toarray() > 0).astype(np.float32))
    np.savez(tmp_path / "a.npz", **exchange._arrays(Part(X, Y, None, np.arange(30)), with_labels=True))
    again = read(tmp_path / "a.npz")
    assert not (again.X != X).nnz and not (again.Y != Y).nnz


def test_scores_from_a_script_get_the_metrics_of_the_same_estimator_inside(folder):
    (folder / "inside.yaml").write_text(INSIDE)
    run(
        folder,
        methods="inside",
        scores=[f"outside={folder}/scores"],
        folds=3,
        configfile=folder / "inside.yaml",
    )
    pairs = list(zip(entries(folder, "inside"), entries(folder, "outside"), strict=True))
    assert len(pairs) == 3
    for inside, outside in pairs:
        assert inside.metrics.keys() - outside.metrics.keys() == {"fit_seconds", "peak_rss_mb"}
        for part, metrics in outside.record["parts"].items():
            assert metrics == inside.record["parts"][part]
        assert outside.metrics["micro_f1"] > 0.7 and "threshold=adaptive" in outside.record["skipped"]


def test_scores_stay_without_the_option_until_their_files_change(folder):
    run(folder, scores=[f"r={folder}/scores"], folds=3)
    assert {entry.method for entry in entries(folder) if entry.state == "done"} == {"r"}
    run(folder, methods="prior", folds=3)
    file = folder / "scores/digits/fold-1/test-scores.npy"
    np.save(file, np.load(file) / 2)
    assert [entry.state for entry in entries(folder, "r")] == ["done", "stale", "done"]
    assert len(run(folder, scores=[f"r={folder}/scores"], folds=3).to_do) == 1
    shutil.copytree(folder / "scores", folder / "others")
    np.save(
        folder / "others/digits/fold-0/test-scores.npy", np.load(file.parents[1] / "fold-0" / file.name) / 2
    )
    before = entries(folder, "r")[0].metrics
    run(folder, scores=[f"r={folder}/others"], folds=3)
    assert entries(folder, "r")[0].metrics != before


def test_a_missing_fold_is_refused_by_name(folder):
    shutil.rmtree(folder / "scores/digits/fold-2")
    with pytest.raises(
        UserError, match=r"scores/digits/fold-2/validation-scores.npy and .csv are both missing"
    ):
        run(folder, scores=[f"r={folder}/scores"], folds=3)


def test_scores_for_another_split_are_refused_with_or_without_its_stamp(folder):
    script(folder / "splits", folder / "splits")
    with pytest.raises(UserError, match="was made for another split"):
        run(folder, scores=[f"r={folder}/splits"], folds=3, split="stratified")
    with pytest.raises(UserError, match="holds scores for another split"):
        write_splits(folder, folds=3, split="stratified")
    shutil.rmtree(folder / "scores/digits/fold-0")
    shutil.copytree(folder / "scores/digits/fold-1", folder / "scores/digits/fold-0")
    with pytest.raises(UserError, match="fold-0 seem to be for another split"):
        run(folder, scores=[f"r={folder}/scores"], folds=3)


def test_scores_that_are_alike_in_every_row_suit_any_split(folder):
    for file in folder.glob("scores/*/*/*.npy"):
        np.save(file, np.full_like(np.load(file), 0.25))
    run(folder, scores=[f"r={folder}/scores"], folds=3)
    assert {entry.state for entry in entries(folder, "r")} == {"done"}


@pytest.mark.parametrize(
    ("scores", "message"), [("br=.", "another name"), ("r=nowhere", "needs a folder"), ("scores", "NAME=DIR")]
)
def test_a_faulty_option_is_refused(tmp_path, scores, message):
    with pytest.raises(UserError, match=message):
        run(tmp_path, scores=[scores])


LABELS, ROWS = ["a", "b, c", "7"], np.array([5, 9, 2, 40])
SCORES = np.random.default_rng(0).random((4, 3)).astype(np.float32)
NAMED = pd.DataFrame(SCORES, columns=LABELS)
AS_IN_R = pd.DataFrame(SCORES, columns=["V1", "V2", "V3"], index=["1", "2", "3", "4"])
WRITTEN = {
    "bare": NAMED.to_csv(header=False, index=False),
    "spaces": NAMED.to_csv(header=False, index=False, sep=" "),
    "pandas": pd.DataFrame(SCORES).to_csv(),
    "named": NAMED.to_csv(index=False),
    "other order": NAMED[LABELS[::-1]].to_csv(index=False, sep="\t"),
    "by rows": NAMED.set_index(ROWS).to_csv(),
    "write.csv": AS_IN_R.to_csv(quoting=2),
    "write.csv2": AS_IN_R.to_csv(sep=";", decimal=","),
    "spreadsheet": "\ufeff" + NAMED.to_csv(index=False, lineterminator="\r\n") + ",,\r\n\r\n",
}


@pytest.mark.parametrize("form", WRITTEN)
def test_a_csv_of_any_usual_form_gives_the_same_scores(tmp_path, form):
    (tmp_path / "s.csv").write_text(WRITTEN[form], encoding="utf-8", newline="")
    assert np.array_equal(read_scores(tmp_path / "s", ROWS, LABELS), SCORES)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SCORES.T, "is 3 × 4, but this part has 4 rows × 3 labels"),
        (np.where(SCORES[2, 1] == SCORES, np.nan, SCORES), "missing or infinite, in row 3"),
        (SCORES - 2, "logistic function"),
        (100 * SCORES, "between 0 and 1"),
        (np.array([{}]), "no matrix of scores"),
        ("", "no matrix of scores"),
        (pd.concat([NAMED, NAMED[:1]]).to_csv(header=False, index=False), "one row too many"),
        (NAMED.rename(columns={"a": "z"}).to_csv(index=False), "'z'"),
        (NAMED.set_index(ROWS[::-1]).to_csv(), "does not number the rows"),
        (NAMED[:3].to_csv(index=False), "is 3 × 3, but"),
        (AS_IN_R[:3].to_csv(), "is 3 × 3, but"),
        (AS_IN_R.T.to_csv(), "is 3 × 4, but"),
        (pd.concat([AS_IN_R, AS_IN_R[:1]]).to_csv(), "is 5 × 3, but"),
        (AS_IN_R.mask(SCORES[1, 1] == AS_IN_R).to_csv(na_rep="NA"), "missing or infinite, in row 2"),
        (pd.DataFrame(SCORES[:3]).to_csv(index=False), "is 3 × 3, but"),
    ],
)
def test_a_faulty_file_is_refused_by_name(tmp_path, content, message):
    if isinstance(content, str):
        (tmp_path / "s.csv").write_text(content)
    else:
        np.save(tmp_path / "s.npy", content)
    with pytest.raises(UserError, match=message) as refusal:
        read_scores(tmp_path / "s", ROWS, LABELS)
    assert str(tmp_path / "s.") in str(refusal.value)


def test_the_command_prepares_the_data_and_fits_nothing(tmp_path):
    project = Project(tmp_path)
    project.cli("splits", "--datasets", "digits", "--folds", "2", "--out", "rows")
    assert len(list(tmp_path.glob("rows/digits/fold-[01]/*.npz"))) == 6 and not project.records("quick")
    assert "yeast" in project.cli("splits", "--datasets", "yeast", "--out", "rows", status=1)
