"""The claims of the ADIOS paper. docs/verdicts.md ties each headline to the paper's text."""

from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.analysis import columns, intervals
from benchmarks.analysis.contrasts import Term
from benchmarks.analysis.printed import printed_table
from benchmarks.experiments import stability
from benchmarks.experiments._adios import METRICS, settings_of
from benchmarks.experiments._thresholds import F1, as_in_paper
from benchmarks.records.results import Results
from benchmarks.verdicts.claims import PERCENT, Claim
from benchmarks.verdicts.findings import Finding, compare, least, paired_mean
from benchmarks.verdicts.rules import Rules

ADIOS = "adios-mbc"
_STABILITY_SETTING = "train=0.3"
_LITTLE = 0.4  # The one share of the rows that the paper calls small.


def _g1_against_x(results: Results, dataset: str) -> list[Finding]:
    # First the metric in which the paper reports G1 ahead.
    metrics = ("p@5", "macro_f1") if dataset == "nus-wide" else ("macro_f1", "p@5")
    g1, x = (results.select("table3", dataset=dataset, setting=inputs) for inputs in ("g1", "x"))
    paper = partial(_papers_lead, results, dataset, "table3", "setting", ("g1", "x"))
    return [compare(results, metric, [(1, g1), (-1, x)], paper(metric)) for metric in metrics]


def _overall(results: Results, dataset: str, *, rival: str, only_f1: bool = False) -> list[Finding]:
    leads = [_in_table4(results, dataset, rival, metric) for metric in _metrics(results, dataset)]
    name, counted = ("Mean of the F1s", leads[: len(F1)]) if only_f1 else ("Mean of the metrics", leads)
    return [paired_mean(results, name, counted), *leads]


def _as_in_paper(results: Results, dataset: str) -> list[Finding]:
    """There ADIOS fits a threshold for each output layer, which can lift its F1 with no better scores."""
    lead = _lead(results, "table4", dataset, "mlp")
    paper = partial(_papers_lead, results, dataset, "table4", "method", (ADIOS, "mlp"))
    leads = [
        compare(results, metric, [(sign, as_in_paper(cell, metric)) for sign, cell in lead], paper(metric))
        for metric in _metrics(results, dataset)
    ]
    return [paired_mean(results, "Mean of the metrics", leads), *leads]


def _on_g2(results: Results, dataset: str) -> list[Finding]:
    lead = _lead(results, "figure2", dataset, "mlp", "g1=0.5")
    return [compare(results, metric, lead) for metric in _metrics(results, dataset)]


def _on_g2_at_equal_size(results: Results, dataset: str) -> list[Finding]:
    lead = partial(_lead, results, "figure2", dataset, "mlp-matched")
    leads = [
        compare(results, "macro_f1", lead(setting), case=f"{share:.0%} in G1")
        for share, setting in settings_of(results.select("figure2", dataset=dataset), "g1").items()
    ]
    return [paired_mean(results, "Mean over the sizes", leads), *leads]


def _little_data(results: Results, dataset: str) -> list[Finding]:
    lead = partial(_lead, results, "figure2", dataset, "mlp")
    less_whole = [(-weight, cell) for weight, cell in lead("train=1")]
    gains = {
        share: compare(results, "macro_f1", lead(setting) + less_whole, case=f"{share:.0%} of rows")
        for share, setting in settings_of(results.select("figure2", dataset=dataset), "train").items()
        if share < 1
    }
    little = [gain for share, gain in gains.items() if share <= _LITTLE]
    return [paired_mean(results, f"Mean up to {_LITTLE:.0%} of rows", little), *gains.values()]


def _stable(results: Results, dataset: str) -> list[Finding]:
    overlaps = np.array(stability.overlaps(results, dataset, _STABILITY_SETTING))
    wholes, subsets = (
        results.select("stability", dataset=dataset, setting=name, state="done")
        for name in ("all", _STABILITY_SETTING)
    )
    repeats = [(e.fold, e.seed) for e in subsets if e.fold in {whole.fold for whole in wholes}]
    found = Finding("Overlap", entries=(*wholes, *subsets))
    if repeats:
        found = replace(found, effect=float(overlaps.mean()), fits=len(repeats))
    if not Rules.of(results.config).too_few(len(repeats)):
        found = replace(found, interval=partial(intervals.of_mean, overlaps, repeats=repeats))
    return [found]


def _best(results: Results, dataset: str) -> list[Finding]:
    rivals = [row["method"] for row in printed_table("table5") if row["method"] != ADIOS]

    def against(rival: str, metric: str) -> Finding:
        lead = _in_table4(results, dataset, rival, metric)
        return replace(lead, name=rival, remark=f"Not run: {rival}." if lead.effect is None else lead.remark)

    leads = [
        least(f"{columns.title(metric)} against {{}}", [against(rival, metric) for rival in rivals])
        for metric in _metrics(results, dataset)
    ]
    return [least("Least: {}", leads), *leads]


def _metrics(results: Results, dataset: str) -> list[str]:
    return [metric for metric in METRICS if columns.applies(results, dataset, metric)]


def _in_table4(results: Results, dataset: str, rival: str, metric: str) -> Finding:
    paper = _papers_lead(results, dataset, "table4", "method", (ADIOS, rival), metric)
    return compare(results, metric, _lead(results, "table4", dataset, rival), paper)


def _lead(results: Results, experiment: str, dataset: str, rival: str, setting: str = "") -> list[Term]:
    cell = partial(results.select, experiment, dataset=dataset, setting=setting)
    return [(1, cell(method=ADIOS)), (-1, cell(method=rival))]


def _papers_lead(
    results: Results, dataset: str, table: str, column: str, pair: tuple[str, str], metric: str
) -> float | None:
    scores = {row[column]: float(row[metric]) for row in printed_table(table) if row["dataset"] == dataset}
    if results.is_papers(dataset) and set(pair) <= scores.keys():
        return (scores[pair[0]] - scores[pair[1]]) / 100
    return None


CLAIMS = [
    Claim(
        "best",
        "ADIOS-MBC is best on every metric",
        "ADIOS's smallest lead over any of the paper's six other methods, in any of its five metrics",
        "table4",
        _best,
        pass_mark=lambda _: 0,
        universal=True,
    ),
    Claim(
        "mlp",
        "ADIOS beats an MLP",
        "ADIOS's lead over the MLP, as a mean of the paper's five metrics",
        "table4",
        partial(_overall, rival="mlp"),
    ),
    Claim(
        "mlp-paper",
        "ADIOS beats an MLP under the paper's thresholds",
        "ADIOS's lead over the MLP with the paper's thresholds, as a mean of its five metrics",
        "table4",
        _as_in_paper,
    ),
    Claim(
        "matched",
        "ADIOS beats an MLP of equal size",
        "ADIOS's lead over an MLP with as many weights, as a mean of the paper's five metrics",
        "table4",
        partial(_overall, rival="mlp-matched"),
    ),
    Claim(
        "mlp-g2",
        "On G2's labels, ADIOS beats an MLP",
        "ADIOS's lead over the MLP in macro-F1 on G2, with half of the labels in G1",
        "figure2",
        _on_g2,
    ),
    Claim(
        "matched-g2",
        "On G2's labels, ADIOS beats an MLP of equal size",
        "ADIOS's lead over an MLP with as many weights in macro-F1 on G2, as a mean over the sizes of G1",
        "figure2",
        _on_g2_at_equal_size,
    ),
    Claim(
        "partition",
        "A learned partition beats a random one",
        "the learned partition's lead over a random one, as a mean of macro-F1 and micro-F1",
        "table4",
        partial(_overall, rival="adios-rnd", only_f1=True),
    ),
    Claim(
        "little-data",
        "ADIOS gains more on little data",
        f"ADIOS's lead over the MLP in macro-F1 on up to {_LITTLE:.0%} of the rows, minus its lead on all",
        "figure2",
        _little_data,
    ),
    Claim(
        "g1",
        "G1 predicts G2 better than the features do",
        "an MLP's macro-F1 on G2 (P@5 on NUS-WIDE) from the true labels of G1, minus that from the features",
        "table3",
        _g1_against_x,
    ),
    Claim(
        "stable",
        "Partitions are stable",
        "the share of G1 that 30% of the training rows recover, where chance recovers half",
        "stability",
        _stable,
        PERCENT,
        pass_mark=lambda rules: rules.stable,
    ),
]
