"""The stand-ins that are cut into folds: their rows, and what the experiments ask of so few."""

import numpy as np
import pytest
from scipy import io, sparse
from sklearn.datasets import load_svmlight_files

from benchmarks import experiments
from benchmarks.data.fetch import fetch
from benchmarks.data.prepare import build
from benchmarks.data.recipes import one_label
from benchmarks.data.recipes._folds import in_folds
from benchmarks.errors import UserError
from benchmarks.planning.request import Request
from benchmarks.records.runs import Scope
from benchmarks.verdicts.judgement import Judgement
from tests.poster.test_experiments import made_up, settings_of, table_of
from tests.tables.made_up import MadeUp, defaults


@pytest.fixture
def built(mirror, monkeypatch, tmp_path):
    monkeypatch.setenv("ADIOS_OFFLINE", "1")
    monkeypatch.setenv("ADIOS_DATA_MIRROR", str(mirror))

    def built(name):
        entry = defaults("datasets")[name]
        rows = build(name, entry, fetch(name, entry, tmp_path), tmp_path)
        assert not rows.warnings
        return rows

    return built


def test_the_url_sample_is_read_from_column_zero(built, mirror):
    rows = built("url-reputation-sample")
    theirs = load_svmlight_files(sorted((mirror / "url-reputation-sample").glob("*.svm")), zero_based=True)
    assert (sparse.vstack(theirs[::2]).astype(np.float32) != rows.X).nnz == 0
    assert rows.Y.tolist() == (np.concatenate(theirs[1::2]) == 1).tolist()


def test_dorothea_has_its_published_counts(built, mirror):
    rows = built("dorothea")
    train, test, unlabelled = rows.split
    assert (rows.Y[:800].sum(), rows.Y[800:1150].sum()) == (78, 34)
    assert (rows.X[800:1150] != io.loadmat(mirror / "dorothea" / "dorothea.mat")["X_valid"]).nnz == 0
    assert sorted([*train, *test]) == list(range(1150))
    assert sorted(unlabelled) == [*sorted(train), *range(1150, 1950)]


def test_the_derived_tasks_are_from_the_widest_datasets():
    catalogue = defaults("datasets")
    widths = {
        name: entry.get("shape", {}).get("features", 0)
        for name, entry in catalogue.items()
        if entry["task"] == "multilabel"
    }
    derived = {entry["files_of"] for entry in catalogue.values() if entry.get("recipe") == "one_label"}
    assert derived == set(sorted(widths, key=widths.get)[-2:])


@pytest.mark.parametrize("name", ["rcv1-binary", "yahoo-arts-binary"])
def test_a_derived_tasks_label_means_one_thing_throughout(built, name):
    """Halfway through rcv1subset1, a column turns from a topic on 2% of the rows to one on 44%."""
    shares = [part.mean() for part in np.array_split(built(name).Y, 6)]
    assert 0.2 < min(shares) <= max(shares) < 1.3 * min(shares)


def test_the_label_is_the_nearest_to_half_and_not_the_commonest(tmp_path):
    lines = [f"{row},{int(row < 38)},{int(row < 16)},{int(row < 3)}" for row in range(40)]
    (tmp_path / "a.csv").write_text("\n".join(["x,most,near,rare", *lines]))
    rows = one_label.build({"labels": -3}, {"a.csv": tmp_path / "a.csv"}, tmp_path)
    assert rows.Y.tolist() == [row < 16 for row in range(40)]
    assert rows.X.toarray().ravel().tolist() == list(range(40))


@pytest.mark.parametrize("stratified", [False, True])
@pytest.mark.parametrize("n_folds", [3, 5])
def test_each_row_is_tested_once_and_no_copy_of_it_is_seen(n_folds, stratified):
    kinds = np.r_[:90, :10, 90:110]  # Of the 100 labelled rows, ten repeat another.
    X, y, tested = sparse.csr_array(np.eye(110)[kinds]), kinds[:100] % 3 == 0, []
    for fold in range(n_folds):
        train, test, unlabelled = in_folds(X, y, {"fold": [fold, n_folds], "stratified": stratified}).split
        assert sorted([*train, *test]) == list(range(100))
        assert sorted(unlabelled) == [*sorted(train), *range(100, 120)]
        assert not set(kinds[test]) & set(kinds[unlabelled])
        assert not stratified or y[test].sum() == pytest.approx(y.sum() / n_folds, abs=1)
        tested += test.tolist()
    assert sorted(tested) == list(range(100))


def test_only_those_without_a_split_of_their_own_get_folds(tmp_path):
    request = Request.build({"suite": "paper"}, tmp_path)
    binary = [name for name in request.datasets if request.task_of(name) == "binary"]
    in_five = {name for name in binary if len(request.preparations(name)) == 5}
    assert in_five == {"url-reputation-sample", "dorothea", "rcv1-binary", "yahoo-arts-binary"}
    with pytest.raises(UserError, match="test rows are given"):
        Request.build({"folds": 3, "only": {"datasets": ["phishing-urls"]}}, tmp_path)


@pytest.mark.parametrize(
    ("unlabelled", "sizes"),
    [(10_000, {100, 1000, 5000}), (9999, {100, 1000}), (2000, {100, 1000}), (1999, set())],
)
def test_the_variance_draws_at_most_half_of_the_unlabelled_rows(unlabelled, sizes):
    datasets = {"large": {"split": {"unlabelled": 10**6}}, "small": {"split": {"unlabelled": unlabelled}}}
    cells = {
        name: [
            cell
            for cell in experiments.load(name).cells(Scope(datasets, [], range(1), settings_of(name)))
            if cell.run.dataset == "small"
        ]
        for name in ("ssfl-variance", "ssfl-method")
    }
    assert {cell.run.options["parts"][cell.part]["landmarks"] for cell in cells["ssfl-variance"]} == sizes
    # Nor does another table's run make the draws that are left out.
    parts = [part for cell in cells["ssfl-method"] for part in cell.run.options["parts"].values()]
    assert {part["landmarks"] for part in parts if part["draw"]} == sizes


@pytest.mark.parametrize(("spread_at_1000", "verdict"), [(0.001, "supported"), (0.1, "undecided")])
def test_the_claim_on_variance_takes_each_stand_ins_largest_size(tmp_path, spread_at_1000, verdict):
    def outcome(cell):
        part = cell.run.options["parts"][cell.part]
        spread = {100: 0.01, 1000: spread_at_1000, 5000: 0.0005}[part["landmarks"]]
        return {"metrics": {"auc": 0.7 + spread * part["draw"]}}

    made = MadeUp(tmp_path)
    for name, unlabelled in {"large": 15_000, "middle": 4800, "small": 960}.items():
        made.dataset(name, task="binary", role="stand-in", split={"unlabelled": unlabelled})
    made.fill("ssfl-variance", methods=["stumps"], seeds=3, settings={"draws": 3}, outcome=outcome)
    made.fill("ssfl-variance", methods=["grids"], seeds=3, settings={"draws": 3}, outcome=outcome)
    claim = Judgement(made.load()).claims["variance"]
    ratios = {name: found[0].effect for name, found in claim.findings.items()}
    assert ratios == pytest.approx({"large": 20, "middle": 0.01 / spread_at_1000})
    assert claim.overall == verdict


def test_a_table_marks_each_i_sample_that_was_too_large(tmp_path):
    def outcome(cell):
        fewer = {name: 1720 for name in cell.run.options["parts"] if "landmarks=5000" in name}
        return {"metrics": {"auc": 0.9}, "facts": {"fewer_landmarks": fewer}}

    table = table_of(made_up(tmp_path, ["ssfl-method"], outcome), "ssfl-method")
    assert {(row[2].text, bool(row[2].notes)) for row in table.rows} == {("1,000", False), ("5,000", True)}
    assert any("1,720" in note.text for note in table.footnotes)
