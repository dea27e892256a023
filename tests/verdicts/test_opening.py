"""The report's three sentences, for each kind of run."""

import pytest

from benchmarks.report.page import Report
from benchmarks.verdicts import opening
from tests.verdicts.folders import KERNELS, add_scores, fill, folder


@pytest.fixture
def made(tmp_path):
    return folder(tmp_path / "run")


def told(made):
    return Report(made.load()).sentences


def add_ranks(made, n_datasets, **scores):
    for number in range(n_datasets):
        made.dataset(f"d{number}", role="other")
        for method, score in scores.items():
            add_scores(made, method.replace("_", "-"), score, dataset=f"d{number}", seeds=1)


UNCLEAR = "though those ranks alone cannot tell {} from chance."


@pytest.mark.parametrize(
    ("n_datasets", "adios", "place"),
    [
        (2, 0.6, "takes first place by mean rank, though so few datasets show nothing in general."),
        (6, 0.6, f"takes first place by mean rank, {UNCLEAR.format('its lead')}"),
        (12, 0.6, "takes first place by mean rank, by more than chance explains."),
        (6, 0.5, "shares first place by mean rank."),
        (6, 0.45, f"takes second place by mean rank and mlp is first, {UNCLEAR.format('that gap')}"),
        (6, 0.4, "shares second place by mean rank and mlp is first, by more than chance explains."),
    ],
)
def test_a_place_breaks_no_tie_and_is_no_surer_than_the_tests(made, n_datasets, adios, place):
    add_ranks(made, n_datasets, mlp=0.5, br=0.4, adios_mbc=adios)
    said = opening.Standing(made.load(), "adios-mbc").sentence()
    assert said == f"among 3 methods on {n_datasets} datasets, ADIOS {place}"


def test_both_protocols_are_told_whichever_way_they_fall(made):
    for method, score in ("adios-mbc", 0.5001), ("mlp", 0.5):
        add_scores(made, method, score)
    for method, score in ("adios-authors", 0.53), ("mlp-authors", 0.5):
        add_scores(made, method, score, experiment="table4-authors", run={"options": {}})
    assert told(made)[0] == (
        "On the dataset delicious, ADIOS and a plain network (an MLP) do about equally well under our "
        "protocol (its lead is +0.01 points), and ADIOS beats the MLP under its authors' protocol "
        "(+3.00 points, where the paper has +1.43)."
    )


def test_one_stand_in_leaves_it_open_however_large_the_lead(made):
    made.dataset("pubmed", role="stand-in", stands_in_for="bioasq")
    for method, score in ("adios-mbc", 0.7), ("mlp", 0.5):
        add_scores(made, method, score, dataset="pubmed")
    assert told(made)[0].startswith("On the stand-in dataset pubmed, it is open whether ADIOS beats")


@pytest.mark.parametrize(
    ("seeds", "second", "doubt"),
    [
        (3, 0.5, "+10.00 points, which is more than chance explains."),
        (3, 0.5999, "+0.01 points, which may be chance."),
        (1, 0.5, "+10.00 points, and this run is too small to tell that from chance."),
    ],
)
def test_a_users_data_is_the_subject_even_where_adios_ran(made, seeds, second, doubt):
    made.dataset("mine", role="own")
    for method, score in ("adios-mbc", 0.6), ("mlp", second), ("br", 0.3):
        add_scores(made, method, score, dataset="mine", seeds=seeds, chosen_by="default")
    assert told(made) == [
        "Among 3 methods on mine, adios-mbc takes first place by quality.",
        f"The lead of adios-mbc over the next, mlp, is {doubt}",
        f"This run has 3 methods (3 untuned) on 1 dataset, with 1 fold and {seeds} seed{'s' * (seeds > 1)}, "
        "so another split may change the order.",
    ]


def test_an_ensemble_is_called_one(made):
    made.index["methods"] = {"blend": {"ensemble": True}}
    add_ranks(made, 3, blend=0.6, br=0.4)
    assert told(made)[1] == "In quality, the ensemble blend is ahead of the next, br, on 3 of those datasets."


def test_generated_rows_say_nothing(made):
    made.dataset("delicious", generated=True)
    for method, score in ("adios-mbc", 0.7), ("mlp", 0.5):
        add_scores(made, method, score)
    first, second, third = told(made)
    assert "only on generated data, which says nothing about the paper" in first
    assert "delicious (generated)" in second
    assert third == "This run decides none of the 15 claims of the paper and the poster."


def test_a_run_of_the_poster_alone_says_nothing_of_adios(made, reference_folder):
    reference = folder(reference_folder)
    for method in "adios-mbc", "mlp":
        add_scores(reference, method, 0.5)
    reference.load()
    made.dataset("phishing-urls", task="binary", role="stand-in", stands_in_for="ssfl")
    for experiment in "ssfl-baselines", "ssfl-method":
        fill(made, experiment, methods=[*KERNELS, "sparse-logistic"])
    said = told(made)
    assert said[0] == (
        "On the stand-in dataset phishing-urls, it stays open whether the poster's 100 features keep nearly "
        "all of the AUC, since one stand-in decides nothing."
    )
    assert len(said) == 3 and "ADIOS" not in " ".join(said)


def test_an_empty_run_claims_nothing(made):
    assert told(made) == ["This run has finished no fit that compares methods."]
