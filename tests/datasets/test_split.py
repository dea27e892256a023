import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.data.split import grouped_split, rotated, shuffled_split, split_rows, validation_fifth
from benchmarks.errors import UserError


def test_the_standard_split_is_numpys_frozen_shuffle():
    assert [part.tolist() for part in shuffled_split(10)] == [[2, 8, 4, 9, 1, 6], [7, 3], [0, 5]]


@given(st.lists(st.integers(0, 12), min_size=3).filter(lambda groups: len(set(groups)) >= 3))
def test_every_row_and_every_group_lies_in_exactly_one_part(groups):
    groups = np.array(groups)
    parts = grouped_split(groups)
    assert all(len(part) for part in parts)
    assert sorted(np.concatenate(parts)) == list(range(len(groups)))
    assert sum(len(set(groups[part])) for part in parts) == len(set(groups))


def test_groups_of_one_row_give_the_standard_split():
    for grouped, standard in zip(grouped_split(np.arange(103)), shuffled_split(103), strict=True):
        assert grouped.tolist() == standard.tolist()


def test_uneven_groups_are_cut_by_rows():
    groups = np.repeat(np.arange(400), np.random.RandomState(1).geometric(0.1, 400))
    shares = [len(part) / len(groups) for part in grouped_split(groups)]
    assert shares == pytest.approx([0.6, 0.2, 0.2], abs=0.01)


def test_too_few_groups():
    with pytest.raises(UserError, match="2 group"):
        grouped_split(np.array([0, 0, 1, 1]))


def test_the_validation_fifth_has_its_share_of_a_rare_class():
    y = (np.arange(100) < 5).astype(int)
    assert np.bincount(y[validation_fifth(y)]).tolist() == [19, 1]


@pytest.mark.parametrize("folds", [2, 3, 4, 5, 10])
@pytest.mark.parametrize("grouped", [False, True])
def test_rotating_folds_test_each_labelled_row_once(folds, grouped):
    random = np.random.RandomState(folds)
    labelled, groups = random.rand(203) < 0.9, random.randint(60, size=203) if grouped else None
    splits = [rotated(labelled, groups, fold, folds) for fold in range(folds)]
    rows = np.flatnonzero(labelled).tolist()
    assert sorted(np.concatenate([test for *_, test in splits])) == rows
    for parts in splits:
        assert sorted(np.concatenate(parts)) == rows
        assert len(parts[0]) > 2 * len(parts[1]) > 0
        assert not grouped or sum(len(set(groups[part])) for part in parts) == len(set(groups[labelled]))


def test_fold_0_of_five_is_the_single_split():
    parts = split_rows(np.ones(10, dtype=bool), None, {"fold": [0, 5]})
    assert [part.tolist() for part in parts] == [[2, 8, 4, 9, 1, 6], [7, 3], [0, 5]]


def test_given_test_rows_are_kept_and_a_fifth_of_the_rest_validates():
    train, validation, test = split_rows(np.arange(14) != 1, None, {"test_rows": [0, 4]})
    assert test.tolist() == [0, 2, 3]
    assert len(validation) == 2 and sorted([*train, *validation]) == list(range(4, 14))
