import pytest

from benchmarks.analysis.columns import Column
from benchmarks.tables import values
from benchmarks.tables.model import Value


def seeds(made_up, *runs):
    for seed, (value, how) in enumerate(runs):
        made_up.add("table4", "d", "br", {"p@1": value}, seed=seed, **how)
    return made_up.load().fits("table4")


def test_a_value_is_the_mean_and_sample_deviation_over_seeds(made_up):
    entries = seeds(made_up, (0.1, {}), (0.2, {}), (0.6, {}))
    assert str(values.score(entries, Column("p@1"))) == "30.00 ± 26.46"
    assert str(values.score(entries, Column("p@1", percent=False, digits=3))) == "0.300 ± 0.265"
    assert str(values.score(entries.where(seed=0), Column("p@1"))) == "10.00"
    assert values.score(entries, Column("p@1")).entries == tuple(entries)


@pytest.mark.parametrize(
    ("state", "reason"),
    [
        ("failed", "logs/made-up.log"),
        ("stale", "Its code has changed."),
        ("damaged", "runs/0.json"),
        ("not run", "has not reached it"),
    ],
)
def test_a_gap_shows_its_state_and_reason(made_up, state, reason):
    value = values.score(seeds(made_up, (0.5, {"state": state})), Column("p@1"))
    assert (value.text, value.number, value.gap) == (state, None, True)
    assert reason in value.notes[0].text


def test_a_damaged_seed_is_named_beside_the_mean_of_the_others(made_up):
    value = values.score(seeds(made_up, (0.2, {}), (0.9, {"state": "damaged"}), (0.4, {})), Column("p@1"))
    assert value.number == pytest.approx(30)
    assert value.notes[0] == values.SOME_SEEDS
    assert "runs/1.json" in value.notes[1].text


@pytest.mark.parametrize(
    ("how", "marks"),
    [
        ({}, ""),
        ({"chosen_by": "reference"}, ""),
        ({"chosen_by": "default"}, "†"),
        ({"from_reference": True}, "‡"),
    ],
)
def test_a_row_is_marked_by_where_it_came_from(made_up, how, marks):
    assert values.label("br", seeds(made_up, (0.5, how))).marks == marks


@pytest.mark.parametrize(
    ("summary", "label"),
    [
        ({}, "d"),
        ({"role": "other", "comparable": False}, "d"),
        ({"comparable": False}, "d (not strictly comparable)"),
        ({"role": "stand-in", "stands_in_for": "bioasq"}, "d (stand-in for bioasq)"),
        ({"role": "built-in"}, "d (built in)"),
    ],
)
def test_a_dataset_is_labelled_by_its_role(made_up, summary, label):
    made_up.dataset("d", **summary)
    assert values.dataset_label(made_up.load(), "d").text == label


def test_bold_goes_to_all_that_read_the_same_and_never_to_the_paper():
    column = [Value(f"{number:.1f}", number, merit=number) for number in (1, 2.04, 1.96)]
    column += [values.printed("9"), values.gap()]
    rows = values.best_in_bold([[value] for value in column])
    assert [row[0].bold for row in rows] == [False, True, True, False, False]
