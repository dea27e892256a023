import json

import pytest
from scipy import stats

from benchmarks.analysis.comparison import rival_of
from benchmarks.commands.compare import compare
from benchmarks.errors import UserError
from tests.tables.test_choosing import DESCRIBED
from tests.tables.test_experiments import scores


@pytest.fixture
def answer(made_up, capsys):
    def answer(first="a", second="b", **options):
        compare(first, second, results=made_up.load().folder, as_json=True, **options)
        return json.loads(capsys.readouterr().out)

    return answer


def add_leads(made_up, leads, metric="p@1"):
    for number, lead in enumerate(leads):
        for method, value in ("a", 0.5 + lead), ("b", 0.5):
            made_up.add("table4", f"d{number}", method, {metric: value}, record=DESCRIBED, random=False)


@pytest.mark.parametrize(
    ("metric", "word", "counts"), [("p@1", "better", [6, 1, 1]), ("hamming_loss", "worse", [1, 1, 6])]
)
def test_wins_and_the_signed_rank_test_follow_the_metrics_direction(made_up, answer, metric, word, counts):
    leads = [0.001, -0.03, 0.04, 0.05, 0.06, 0.07, 0.08, 0.09]
    add_leads(made_up, leads, metric)
    found = answer(metrics=metric)
    (across,) = found["across"]
    assert [each["difference"] for each in found["differences"]] == pytest.approx(leads)
    assert [across[key] for key in ("wins", "ties", "losses")] == counts
    assert across["p"] == pytest.approx(stats.wilcoxon(leads).pvalue) == 6 / 2**8
    assert f"across the datasets it is {word} in" in found["summary"]
    assert answer("b", "a", metrics=metric)["across"][0]["wins"] == across["losses"]


@pytest.mark.parametrize(
    ("leads", "conclusion"),
    [
        ([0.1, 0.11, 0.12, 0.13, 0.14], "too few datasets"),
        ([0.1, 0.11, 0.12, 0.13, 0.14, 0.15], "better"),
        ([0] * 6, "no clear difference"),
    ],
)
def test_five_datasets_are_too_few_even_if_all_agree(made_up, answer, leads, conclusion):
    add_leads(made_up, leads)
    assert answer()["across"][0]["conclusion"] == conclusion


def test_a_stand_in_does_not_count_beside_its_original(made_up, answer):
    made_up.dataset("d1", role="stand-in", stands_in_for="d0")
    add_leads(made_up, [0.1, 0.1])
    assert answer()["across"][0]["wins"] == 1


@pytest.mark.parametrize("related", [2, 3])
def test_a_family_counts_once_in_the_test(made_up, answer, related):
    for number in range(related):
        made_up.dataset(f"d{number}", family="first")
    add_leads(made_up, [0.01, -0.06, 0.02, 0.03, 0.04, 0.05, 0.06])
    expected = stats.wilcoxon([-0.025, 0.02, 0.03, 0.04, 0.05, 0.06]).pvalue
    assert answer()["across"][0]["p"] == (pytest.approx(expected) if related == 2 else None)


@pytest.mark.parametrize("folds", [1, 5])
def test_a_users_metric_has_an_interval_only_over_folds(made_up, answer, folds):
    leads = [1.0, 1.2, 0.9, 1.1, 0.8][:folds]
    for fold, lead in enumerate(leads):
        for method, value in ("a", 3 * fold), ("b", 3 * fold + lead):
            made_up.add("table4", "d", method, {"miscount": value}, fold=fold, record=DESCRIBED)
    (found,) = answer(metrics="miscount")["differences"]
    half_width = 2.7764 * (0.025 * (1 / 5 + 1 / 4)) ** 0.5  # Their variance is 0.025.
    expected = (pytest.approx(-1 + half_width, abs=1e-4), "win") if folds > 1 else (None, "no interval")
    assert (found["high"], found["outcome"]) == expected


@pytest.mark.parametrize("folds", [1, 5])
def test_only_a_single_training_is_said_to_have_had_one_seed(made_up, capsys, folds):
    for fold in range(folds):
        for method, value in ("a", 0.5), ("b", 0.6 + fold / 100):
            made_up.add("table4", "d", method, {"p@1": value}, fold=fold, record=DESCRIBED)
    compare("a", "b", results=made_up.load().folder, metrics="p@1")
    assert ("one seed" in capsys.readouterr().out) == (folds == 1)


@pytest.mark.parametrize(
    ("second", "message"), [("a", "two different"), ("bb", "Did you mean 'b'"), ("c", "no dataset in common")]
)
def test_what_cannot_be_compared_is_refused(made_up, answer, second, message):
    add_leads(made_up, [0.1])
    made_up.add("table4", "elsewhere", "c", scores(0.5))
    with pytest.raises(UserError, match=message):
        answer("a", second)


@pytest.mark.parametrize(
    ("has_validation", "rival", "rows"), [(True, "br", "validation"), (False, "mlp", "test")]
)
def test_the_rival_is_the_best_built_in_method_on_validation_rows(made_up, has_validation, rival, rows):
    made_up.index["methods"] = {"mine": {"own": True}, "also-mine": {"own": True}}
    measured = {
        "mine": (0.5, 0.5),
        "also-mine": (0.9, 0.9),
        "prior": (0.1, 0.1),
        "br": (0.6, 0.7),
        "mlp": (0.7, 0.6),
    }
    for method, (test, validation) in measured.items():
        parts = {"": scores(test)} | ({"validation": scores(validation)} if has_validation else {})
        made_up.add("table4", "d", method, scores(test), parts=parts)
    assert rival_of(made_up.load(), "mine") == (rival, 3, rows)


def test_a_comparison_from_some_of_the_folds_says_so_and_why(made_up, answer, capsys):
    for fold, state in enumerate(["done", "done", "done", "not run", "stale"]):
        made_up.add("table4", "d", "a", {"p@1": 0.6 + fold / 100}, fold=fold, state=state)
        made_up.add("table4", "d", "b", {"p@1": 0.5 - fold / 100}, fold=fold)
    for method, state in ("a", "failed"), ("b", "done"):
        made_up.add("table4", "e", method, {"p@1": 0.5}, state=state)
    found = answer(metrics="p@1")
    (difference,) = found["differences"]
    assert (difference["difference"], difference["partial"]) == (pytest.approx(0.12), True)
    assert found["summary"].endswith("On d, that is from only some of the folds or seeds.")
    assert found["missing"] == [
        "On d, only 3 of 5 folds and seeds count.",
        "Not run, 1 fit of a on d: The run has not reached it.",
        "Stale, 1 fit of a on d: Its code has changed.",
        "Failed, 1 fit of a on e: It ran out of memory. See logs/made-up.log.",
    ]
    compare("a", "b", results=made_up.folder, metrics="p@1")
    printed = capsys.readouterr().out
    assert all(sentence in printed for sentence in found["missing"])


def test_a_method_whose_fits_are_all_stale_is_refused_with_the_reason(made_up, answer):
    made_up.add("table4", "d", "a", scores(0.5), state="stale")
    made_up.add("table4", "d", "b", scores(0.5))
    with pytest.raises(UserError, match="Stale, 1 fit of a on d: Its code has changed"):
        answer()


def test_a_metric_that_a_dataset_lacks_is_named(made_up, answer):
    made_up.dataset("few", labels=6)
    for method in "ab":
        made_up.add("table4", "few", method, scores(0.5))
        made_up.add("table4", "many", method, scores(0.5) | {"lrap": 0.5})
    assert answer(metrics="p@10,lrap,p@1")["missing"] == [
        "On few: P@10 is left out where there are fewer than 10 labels.",
        "On few: Some fits have no lrap: it was not recorded when they were scored.",
    ]


def test_the_posters_methods_are_not_compared_in_a_metric_that_was_not_asked_for(made_up, answer):
    made_up.add("table4", "d", "br", scores(0.5))
    made_up.dataset("urls", task="binary")
    for method in "ab":
        made_up.add("ssfl-baselines", "urls", method, {"auc": 0.9})
    assert [each["metric"] for each in answer()["differences"]] == ["auc"]
    with pytest.raises(UserError, match="cannot be compared in micro_f1"):
        answer(metrics="micro_f1")


def test_the_configured_level_sets_the_interval_and_the_test(made_up, answer):
    made_up.index["config"]["verdicts"]["level"] = 0.2
    for dataset in "cdef":
        for seed, lead in enumerate([0.1, 0.2, 0.4]):
            made_up.add("table4", dataset, "a", {"p@1": 0.5 + lead}, seed=seed, noise=0)
            made_up.add("table4", dataset, "b", {"p@1": 0.5}, seed=seed, noise=0)
    found = answer()
    expected = stats.ttest_1samp([0.1, 0.2, 0.4], 0).confidence_interval(0.8)
    assert (found["differences"][0]["low"], found["differences"][0]["high"]) == pytest.approx(expected)
    assert found["across"][0]["conclusion"] == "better"  # At 5%, four datasets are too few.
