from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from benchmarks.analysis.estimates import Estimate
from benchmarks.analysis.intervals import Interval
from benchmarks.analysis.rules import Rules
from benchmarks.tables import say
from benchmarks.verdicts import claims as judging
from benchmarks.verdicts.judgement import Judgement
from benchmarks.verdicts.tables import matches_table
from tests.verdicts.folders import (
    KERNELS,
    METRICS,
    PAPERS_METHODS,
    RULES,
    add_scores,
    add_with_papers_thresholds,
    fill,
    folder,
)


@pytest.fixture
def made(tmp_path):
    return folder(tmp_path / "run")


def assess(results):
    return Judgement(results).claims


def verdicts(assessment, dataset="delicious"):
    """The dataset's headline, then its detail."""
    return [assessment.verdict(finding) for finding in assessment.findings[dataset]]


def ends(assessment):
    interval = assessment.interval(assessment.headline.finding)
    return interval.low, interval.high


@pytest.mark.parametrize(
    ("key", "low", "high", "verdict"),
    [
        ("mlp", 0.003, 0.019, "supported"),
        ("mlp", -0.025, -0.002, "contradicted"),
        ("mlp", -0.004, 0.016, "undecided"),
        ("mlp", -0.004, 0.009, "negligible"),
        ("mlp", -0.013, 0.005, "at most negligible"),
        ("mlp", -0.013, 0.0101, "undecided"),
        ("best", -0.026, 0.007, "at most negligible"),
        ("stable", 0.72, 0.805, "undecided"),
        ("nearly-all", -0.009, -0.0045, "undecided"),
        ("mlp", 0.001, 0.007, "negligible"),
        ("mlp", -0.007, -0.001, "negligible"),
        ("best", 0.001, 0.007, "supported"),
        ("best", -0.007, -0.001, "contradicted"),
        ("best", -0.004, 0.009, "negligible"),
        ("stable", 0.801, 0.807, "supported"),
        ("stable", 0.795, 0.807, "negligible"),
        ("nearly-all", -0.0048, -0.0042, "supported"),
        ("stumps", 0.0002, 0.0009, "negligible"),
        ("stumps", 0.0002, 0.002, "supported"),
        ("variance", 0.81, 1.24, "negligible"),
        ("variance", 0.78, 1.24, "at most negligible"),
        ("variance", 0.78, 1.26, "undecided"),
        ("variance", 1.1, 1.3, "supported"),
    ],
)
def test_the_word_that_an_interval_earns(made, key, low, high, verdict):
    found = Estimate(effect=(low + high) / 2, intervals=lambda alpha: Interval(low, high))
    assert assess(made.load())[key].verdict(found) == verdict


def test_rules_stored_without_the_margins_get_the_shipped_ones():
    stored = {key: value for key, value in RULES.items() if key != "negligible"}
    assert Rules(**stored) == Rules(**RULES)


def test_one_headline_stands_for_metrics_that_go_each_way(made):
    add_scores(made, "adios-mbc", dict(zip(METRICS, [0.55, 0.47, 0.5, 0.5, 0.5], strict=True)))
    for rival in ("mlp", "adios-rnd"):
        add_scores(made, rival, 0.5)
    claims = assess(made.load())
    assert verdicts(claims["mlp"]) == [
        "negligible",
        "supported",
        "supported",
        "contradicted",
        *["negligible"] * 3,
    ]
    of_f1s = claims["mlp"].headline.beside
    assert (of_f1s.effect, of_f1s.published) == pytest.approx((0.01, (2.57 + 0.5) / 200))
    found = claims["mlp"].headline.finding
    assert (found.effect, found.published) == pytest.approx((0.004, (2.57 + 0.5 + 1.54 + 1.99 + 0.55) / 500))
    found = claims["partition"].headline.finding
    assert (found.effect, found.published) == pytest.approx((0.01, 0.013))


@pytest.mark.parametrize(("lead", "is_ruled_out"), [(0.005, True), (0.014, False), (0.03, True)])
def test_only_the_papers_own_protocol_can_rule_its_effect_out(made, lead, is_ruled_out):
    for experiment, score in ("table4", 0.9), ("theirs", 0.5 + lead):
        add_scores(made, "adios-mbc", score, experiment=experiment)
        add_scores(made, "mlp", 0.5, experiment=experiment)
    ours = assess(made.load())["mlp"]
    assert ours.rules_out(ours.headline.finding) is None
    assert "+1.43 is from another protocol" in say("verdicts.reason", ours)
    theirs = judging.assess(made.load(), replace(ours.claim, experiment="theirs", own_protocol=True))
    assert theirs.rules_out(theirs.headline.finding) is is_ruled_out
    assert ("+1.43 is ruled out" in say("verdicts.measured", theirs, theirs.headline)) is is_ruled_out
    assert "protocol" not in say("verdicts.reason", theirs)


def add_datasets(made, role, leads, **families):
    for dataset, lead in leads.items():
        made.dataset(dataset, role=role, family=families.get(dataset))
        add_scores(made, "adios-mbc", 0.5 + lead, dataset=dataset)
        add_scores(made, "mlp", 0.5, dataset=dataset)
    return assess(made.load())["mlp"]


@pytest.mark.parametrize(
    ("leads", "families", "overall", "why"),
    [
        ({"a": 0.05, "b": 0.03}, {}, "supported", ""),
        ({"a": -0.05, "b": -0.03}, {}, "contradicted", ""),
        ({"a": -0.05, "b": 0}, {}, "undecided", "do not all point one way"),
        ({"a": -0.05, "b": 0.05}, {}, "undecided", "do not all point one way"),
        ({"a": -0.05}, {}, "undecided", "On it alone, the claim is contradicted"),
        ({"a": 0.05, "b": 0.03}, {"a": "x", "b": "x"}, "undecided", "One stand-in decides nothing"),
    ],
)
def test_stand_ins_decide_only_where_several_agree(made, leads, families, overall, why):
    found = add_datasets(made, "stand-in", leads, **families)
    assert found.overall == overall
    assert why in say("verdicts.reason", found)
    assert [each.datasets for each in found.summaries] == [[name] for name in leads]


def test_other_data_counts_a_family_once_and_has_students_interval_over_families(made):
    leads = {"a": 0.09, "b": 0.07, "c": 0.08, "d": -0.02, "e": 0.01, "f": 0.03}
    found = add_datasets(made, "other", leads, a="x", b="x", c="x")
    assert found.headline.finding.effect == pytest.approx(0.025)
    assert ends(found) == pytest.approx(stats.ttest_1samp([0.08, -0.02, 0.01, 0.03], 0).confidence_interval())
    assert found.interval(found.headline.beside) == pytest.approx(ends(found))


def test_datasets_that_agree_by_luck_keep_their_own_noise(made):
    for dataset in "abcd":
        made.dataset(dataset, role="other")
        add_leads(made, dataset, [0.01, 0.02, 0.03])
    half = 4.3027 * 0.01 / np.sqrt(3) / np.sqrt(4)
    assert ends(assess(made.load())["mlp"]) == pytest.approx((0.02 - half, 0.02 + half), abs=1e-6)


def test_the_partitions_lead_is_also_given_under_the_papers_thresholds(made):
    add_with_papers_thresholds(made, "adios-mbc", 0.5, 0.45)
    add_with_papers_thresholds(made, "adios-rnd", 0.5, 0.42)
    found = assess(made.load())["partition"]
    assert found.overall == "negligible"
    assert "Under the paper's thresholds: +3.00 points" in say("verdicts.measured", found, found.headline)


@pytest.mark.parametrize("role", ["stand-in", "other"])
def test_the_verdict_rests_on_the_papers_data(made, role):
    made.dataset("pubmed", role=role, stands_in_for="bioasq")
    for dataset, score in {"pubmed": 0.9, "delicious": 0.4}.items():
        add_scores(made, "adios-mbc", score, dataset=dataset)
        add_scores(made, "mlp", 0.5, dataset=dataset)
    found = assess(made.load())["mlp"]
    assert (found.overall, found.headline.datasets) == ("contradicted", ["delicious"])
    assert say("verdicts.elsewhere", found).startswith("Supported: +40.00 points")
    assert say("verdicts.elsewhere", found).count(f"on {role} data (pubmed). Mean of the F1s: +40.00") == 1


def test_two_seeds_give_an_effect_but_decide_nothing(made):
    add_scores(made, "adios-mbc", 0.9)
    add_scores(made, "mlp", 0.5, seeds=2)
    claims = assess(made.load())
    assert claims["mlp"].overall == "undecided"
    assert say("verdicts.reason", claims["mlp"]).startswith("2 fits decide nothing")
    assert claims["mlp"].headline.finding.effect == pytest.approx(0.4, abs=0.002)
    assert claims["matched"].overall == claims["variance"].overall == "untested"


def add_leads(made, dataset, leads, by="seed"):
    for index, lead in enumerate(leads):
        scores = dict(zip(METRICS, 0.5 + np.broadcast_to(lead, 5), strict=True))
        made.add("table4", dataset, "adios-mbc", scores, noise=0, **{by: index})
        made.add("table4", dataset, "mlp", dict.fromkeys(METRICS, 0.5), noise=0, **{by: index})


def test_the_metrics_are_averaged_within_each_seed(made):
    leads = np.random.default_rng(0).normal(0.02, 0.01, (4, 5))
    add_leads(made, "delicious", leads)
    expected = stats.ttest_1samp(leads.mean(axis=1), 0).confidence_interval()
    assert ends(assess(made.load())["mlp"]) == pytest.approx(expected)


def test_five_folds_of_one_dataset_join_three_seeds_of_another(made):
    add_leads(made, "delicious", [0.01, 0.03, 0.02, 0.05, 0.04], by="fold")
    add_leads(made, "nus-wide", [0.06, 0.07, 0.08])
    add_leads(made, "mediamill", [0.3])
    found = assess(made.load())["mlp"]
    half = np.hypot(2.7764 * np.sqrt(0.00025 * (1 / 5 + 1 / 4)), 4.3027 * 0.01 / np.sqrt(3)) / 2
    assert ends(found) == pytest.approx((0.05 - half, 0.05 + half), abs=1e-6)
    assert found.headline.datasets == ["delicious", "nus-wide"]
    assert found.headline.finding.published == pytest.approx((7.15 + 8.53) / 1000)


@pytest.mark.parametrize(
    ("changes", "overall", "words"),
    [
        ({}, "supported", "against"),
        (
            {"fastxml": dict.fromkeys(METRICS, 0.3) | {"p@10": 0.8}},
            "contradicted",
            "P@10 against the best rival (in our fits, fastxml)",
        ),
        ({"mlcs": None}, "undecided", "Not run: mlcs."),
        ({"mlcs": None, "br": 0.8}, "contradicted", "(in our fits, br)"),
        ({"adios-plus": 0.9}, "supported", "against"),
    ],
)
def test_best_means_ahead_of_all_six_rivals(made, changes, overall, words):
    for method, score in (dict.fromkeys(PAPERS_METHODS, 0.3) | {"adios-mbc": 0.6} | changes).items():
        if score:
            add_scores(made, method, score)
    found = assess(made.load())["best"]
    assert found.overall == overall
    assert words in found.headline.finding.name + say("verdicts.reason", found)
    assert found.headline.finding.published == pytest.approx(0.4936 - 0.4950)


def test_best_is_corrected_only_at_its_upper_end(made):
    add_leads(made, "delicious", [0.01, 0.02, 0.04])
    add_leads(made, "mediamill", [0.31, 0.32, 0.34])
    for dataset in ("delicious", "mediamill"):
        for rival in set(PAPERS_METHODS) - {"mlp", "adios-mbc"}:
            add_scores(made, rival, 0.01, dataset=dataset)
    interval = stats.ttest_1samp([0.01, 0.02, 0.04], 0).confidence_interval
    assert ends(assess(made.load())["best"]) == pytest.approx((interval().low, interval(1 - 0.05 / 60).high))


def test_little_data_is_a_difference_of_differences(made):
    scores = {0.1: (0.30, 0.10), 0.4: (0.42, 0.40), 0.7: (0.50, 0.40), 1: (0.60, 0.50)}
    for share, pair in scores.items():
        for method, score in zip(("adios-mbc", "mlp"), pair, strict=True):
            add_scores(made, method, score, experiment="figure2", setting=f"train={share}")
    found = assess(made.load())["little-data"]
    assert [each.effect for each in found.findings["delicious"]] == pytest.approx([0.01, 0.1, -0.08, 0])
    assert verdicts(found)[1:] == ["supported", "contradicted", "negligible"]


def test_g2_claims_take_the_right_rival(made):
    made.dataset("delicious")
    scores = {"adios-mbc": 0.5, "mlp": 0.4, "mlp-matched": 0.6}
    fill(
        made,
        "figure2",
        methods=scores,
        outcome=lambda cell: {"metrics": dict.fromkeys(METRICS, scores[cell.run.method])},
        g1_fractions=[0.25, 0.5],
        train_fractions=[1],
    )
    claims = assess(made.load())
    assert verdicts(claims["mlp-g2"]) == ["supported"] * 5
    assert verdicts(claims["matched-g2"]) == ["contradicted"] * 3


def test_g1_against_the_features(made):
    for dataset in ("delicious", "nus-wide"):
        how = {"experiment": "table3", "dataset": dataset}
        add_scores(made, "mlp", {"macro_f1": 0.4, "p@5": 0.4}, setting="g1", **how)
        add_scores(made, "mlp", {"macro_f1": 0.2, "p@5": 0.6}, setting="x", **how)
    found = assess(made.load())["g1"]
    assert verdicts(found) == ["supported", "contradicted"]
    assert [each.published for each in found.findings["delicious"]] == pytest.approx([0.1716, -0.0817])
    assert found.headline.finding.published == pytest.approx((0.1716 + 0.1253) / 2)


@pytest.mark.parametrize(
    ("moved", "verdict"),
    [
        ([4, 5, 6], "supported"),
        ([15, 20, 25], "undecided"),
        ([39, 40, 41], "contradicted"),
        ([0], "undecided"),
    ],
)
def test_stability_is_judged_against_its_margin(made, moved, verdict):
    made.add("stability", "delicious", "mbc", setting="all", facts={"order": list(range(200))})
    for seed, count in enumerate(moved):
        order = np.roll(range(200), count).tolist()
        made.add("stability", "delicious", "mbc", setting="train=0.3", seed=seed, facts={"order": order})
    found = assess(made.load())["stable"]
    assert (found.overall, found.headline.finding.effect) == (
        verdict,
        pytest.approx(1 - np.mean(moved) / 100),
    )


def test_stability_allows_for_the_rows_that_folds_share(made):
    for fold, count in enumerate([1, 3, 2, 5, 4]):
        for setting, order in {
            "all": list(range(200)),
            "train=0.3": np.roll(range(200), count).tolist(),
        }.items():
            made.add("stability", "delicious", "mbc", setting=setting, fold=fold, facts={"order": order})
    half = 2.7764 * np.sqrt(0.00025 * (1 / 5 + 1 / 4))
    assert ends(assess(made.load())["stable"]) == pytest.approx((0.97 - half, 0.97 + half), abs=1e-6)


def poster(made, experiments, auc, role="paper", **settings):
    made.dataset("ssfl", task="binary", role=role)
    for experiment in experiments:
        fill(
            made,
            experiment,
            methods=[*KERNELS, "sparse-logistic"],
            outcome=lambda cell: {"metrics": {"auc": auc(cell.run.method, cell.setting)}, "noise": 0.0002},
            **settings,
        )
    return assess(made.load())


def test_nearly_all_allows_the_stated_loss(made):
    aucs = {"sparse-logistic": 0.99, "stumps": 0.988, "grids": 0.985, "neural-20-20": 0.97}
    found = poster(made, ["ssfl-baselines", "ssfl-method"], lambda method, _: aucs.get(method, 0.5))[
        "nearly-all"
    ]
    assert verdicts(found, "ssfl") == ["contradicted", "supported", "negligible", "contradicted"]
    assert [each.published for each in found.findings["ssfl"]] == pytest.approx(
        [-0.0059 / 3, -0.0026, -0.0003, -0.003]
    )


def test_the_unexplained_results_are_found_where_planted(made):
    aucs = {"stages=AD": 0.90, "stages=ABD": 0.95, "stages=ACD": 0.93, "stages=ABCD": 0.92}
    claims = poster(made, ["ssfl-stages"], lambda _, setting: aucs[setting.split()[0]])
    assert (claims["stumps"].overall, claims["grids"].overall) == ("contradicted", "supported")
    assert claims["stumps"].findings["ssfl"][0].published == pytest.approx(0.99517 - (0.99280 + 0.99296) / 2)


def test_a_stand_in_cannot_test_what_happened_on_the_challenges_data(made):
    found = poster(made, ["ssfl-stages"], lambda _, setting: 0.8 + 0.1 * ("ACD" in setting), "stand-in")[
        "stumps"
    ]
    assert found.overall == "untested"
    assert "own data" in say("verdicts.reason", found)
    assert say("verdicts.elsewhere", found).startswith("Supported: +0.1000 AUC")


def test_variance_compares_the_fewest_samples_with_the_most(made):
    random = np.random.default_rng(0)

    def auc(method, setting):
        wide = ("landmarks=100" in setting.split()) == (method == "stumps")
        return random.normal(0.9, 0.01 if wide else 0.001)

    found = poster(made, ["ssfl-variance"], auc, draws=4)["variance"]
    assert verdicts(found, "ssfl") == ["undecided"] + ["supported"] * 2 + ["contradicted"] * 2
    assert found.headline.finding.published == pytest.approx((15 * 17 / 4 * 5 / 4 * 3 / 7) ** 0.25)


def test_the_folds_of_one_seed_decide_the_variance(made):
    random = np.random.default_rng(0)

    def auc(_, setting):
        return random.normal(0.9, 0.01 if "landmarks=100" in setting.split() else 0.001)

    poster(made, ["ssfl-variance"], auc, draws=4)
    for cell in made.index["cells"]:
        cell["run"] |= {"fold": cell["run"]["seed"], "seed": 0}
    assert assess(made.load())["variance"].overall == "supported"


def test_damaged_replicates_are_named_and_give_no_verdict(made):
    add_scores(made, "adios-mbc", 0.9)[0].with_suffix(".npz").write_bytes(b"broken")
    add_scores(made, "mlp", 0.5)
    found = assess(made.load())["mlp"]
    assert found.overall == "undecided"
    assert say("verdicts.reason", found).startswith("runs/0.npz is damaged")


def test_a_lead_that_only_the_thresholds_give_is_a_claim_of_its_own(tmp_path):
    made = folder(tmp_path)
    add_with_papers_thresholds(made, "adios-mbc", 0.5, 0.45)
    add_with_papers_thresholds(made, "mlp", 0.5, 0.35)
    claims = assess(made.load())
    assert (claims["mlp"].overall, claims["mlp-paper"].overall) == ("negligible", "supported")


def test_a_verdict_from_some_of_the_folds_says_so_and_why(made):
    for fold in range(5):
        made.add("table4", "delicious", "mlp", dict.fromkeys(METRICS, 0.5), fold=fold)
        state = "done" if fold < 3 else "stale"
        made.add("table4", "delicious", "adios-mbc", dict.fromkeys(METRICS, 0.6), fold=fold, state=state)
    judgement = Judgement(made.load())
    assert say("verdicts.reason", judgement.claims["mlp"]).startswith(
        "On delicious, only 3 of 5 folds and seeds count. "
        "Stale, 2 fits of adios-mbc on delicious: Its code has changed."
    )
    assert "from only some of the folds" in say("summary.lead", judgement)
    published = matches_table(judgement, None).rows
    assert {row[2].marks for row in published if row[0].text == "adios-mbc" and row[2].number} == {"§"}


def test_a_dataset_that_drops_out_of_a_verdict_is_named(made):
    add_leads(made, "delicious", [0.02, 0.03, 0.04])
    add_scores(made, "mlp", 0.5, dataset="mediamill")
    add_scores(made, "adios-mbc", 0.5, dataset="mediamill", state="failed")
    found = assess(made.load())["mlp"]
    assert found.headline.datasets == ["delicious"]
    assert say("verdicts.reason", found).startswith("Failed, 3 fits of adios-mbc on mediamill: It ran out")
