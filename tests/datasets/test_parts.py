"""Which of a user's rows and labels go where."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from benchmarks.data.split import rotated
from benchmarks.data.store import load
from tests.datasets.made_up import svmlight

RANDOM = np.random.default_rng(0)
ROWS = pd.DataFrame(RANDOM.normal(size=(60, 2)), columns=["a", "b"]).round(3)
ROWS = ROWS.assign(L1=1 * (ROWS.a > 0.5), L2=1 * (ROWS.b > 0.5))


@pytest.fixture
def parts(made, tmp_path):
    """The summary of a table, and the numbers of its rows in each part."""

    def of(frame, test=None, **keys):
        frame.to_csv(tmp_path / "a.csv", index=False)
        files = {"path": tmp_path / "a.csv"}
        if test is not None:
            test.to_csv(tmp_path / "b.csv", index=False)
            files = {"train": tmp_path / "a.csv", "test": tmp_path / "b.csv"}
        summary, folder = made(**files, labels="L*", **keys)
        data = load(folder)
        return summary, [part.rows for part in (data.train, data.validation, data.test)]

    return of


def is_on_one_side(values, split):
    return sum(len(set(values[part])) for part in split) == len(set(values))


def test_rows_without_labels_stay(parts):
    summary, split = parts(ROWS[:40], ROWS[40:])
    assert (sorted(np.concatenate(split[:2])), list(split[2])) == (list(range(40)), list(range(40, 60)))
    assert summary["labelled_rows"] == (ROWS.L1 | ROWS.L2).sum() < summary["used_rows"] == 60


@pytest.mark.parametrize("keys", [{}, {"fold": [1, 3]}, {"fold": [3, 5], "stratified": True}])
def test_copies_and_groups_stay_on_one_side(parts, keys):
    frame = pd.concat([ROWS, ROWS, ROWS[:20]]).assign(site=np.arange(140) // 2)
    summary, split = parts(frame, group="site", **keys)
    assert is_on_one_side(frame.index, split) and is_on_one_side(frame.site.to_numpy(), split)
    assert (sum(map(len, split)), summary["audit"]["test_rows_in_train"]) == (140, 0)
    assert parts(frame, group="site", ignore_repeats=True, **keys)[0]["audit"]["test_rows_in_train"]


def test_copies_of_given_test_rows_leave_training(parts):
    summary, (train, validation, test) = parts(ROWS[:40], ROWS[30:])
    assert (sorted([*train, *validation]), len(test)) == (list(range(30)), 30)
    assert summary["warnings"][0].startswith("10 training rows have the input")


def test_the_posters_task_keeps_copies_together(made, tmp_path):
    frame = pd.concat([ROWS, ROWS])
    (tmp_path / "a.svm").write_bytes(svmlight(frame[["a", "b"]].to_numpy(), frame.L1.to_numpy()))
    leaks = [
        made(path=tmp_path / "a.svm", task="binary", ignore_repeats=ignore)[0]["audit"]["test_rows_in_train"]
        for ignore in (False, True)
    ]
    assert leaks[0] == 0 < leaks[1]


def test_a_few_categories_are_split_like_any_rows(parts):
    frame = pd.DataFrame({name: RANDOM.choice(list("pqrs"), 300) for name in "abc"})
    frame = frame.assign(L1=1 * (frame.a == "p"), L2=1 * (frame.b == "q"))
    summary, split = parts(frame)
    assert "by nature" in " ".join(summary["notes"])
    np.testing.assert_array_equal(np.concatenate(split), np.random.RandomState(0).permutation(300))


def test_equal_texts_stay_together_and_empty_or_very_common_ones_do_not(parts):
    texts = [f"text {row % 20}" for row in range(40)] + [""] * 9 + ["thanks"] * 11
    summary, split = parts(ROWS.assign(body=texts), text="body", feature_columns="a")
    assert is_on_one_side(np.array([*texts[:40], *map(str, range(20))]), split)
    assert summary["audit"]["duplicate_rows"] == 20 + 10
    for rows in (range(40, 49), range(49, 60)):
        assert sum(np.isin(part, rows).any() for part in split) > 1


def test_rare_labels_are_counted_on_training_rows(parts):
    frame = ROWS[:40].assign(L3=1 * (np.arange(40) < 2))
    summary, split = parts(frame, ROWS[40:].assign(L3=1), min_label_count=3)
    assert (summary["labels"], sum(map(len, split))) == (2, 60)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("size", [1, 2])
def test_stratified_folds_each_get_a_rare_label(seed, size):
    random = np.random.default_rng(seed)
    Y = random.random((200, 5)) < [0.5, 0.3, 0.1, 0, 0]
    Y[random.choice(50, 5, replace=False) * 2, 3] = Y[100 + random.choice(50, 5, replace=False) * 2, 4] = True
    groups = np.arange(200) // size
    folds = [rotated(np.ones(200, bool), groups, fold, 5, Y=sparse.csr_array(Y * 1.0)) for fold in range(5)]
    assert sorted(np.concatenate([test for *_, test in folds])) == list(range(200))
    for split in folds:
        assert is_on_one_side(groups, split) and sum(map(len, split)) == 200
        assert Y[split[2], 3:].sum(axis=0).tolist() == [1, 1]
        assert abs(Y[split[2]].sum(axis=0) - Y.sum(axis=0) / 5).max() <= 3 and abs(len(split[2]) - 40) <= 4
