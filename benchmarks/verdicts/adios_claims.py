"""The claims of the ADIOS paper."""

from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.analysis import columns, intervals
from benchmarks.analysis.contrasts import Term
from benchmarks.experiments import stability
from benchmarks.experiments._adios import METRICS, settings_of
from benchmarks.experiments.printed import printed_table
from benchmarks.records.results import Results
from benchmarks.verdicts.findings import PERCENT, Claim, Finding, compare
from benchmarks.verdicts.rules import Rules

ADIOS = "adios-mbc"
_STABILITY_SETTING = "train=0.3"


def _g1_against_x(results: Results, dataset: str) -> list[Finding]:
    metrics = ("macro_f1", "p@5")
    g1, x = (results.select("table3", dataset=dataset, setting=inputs) for inputs in ("g1", "x"))
    paper = partial(_papers_lead, results, dataset, "table3", "setting", ("g1", "x"))
    return [
        compare(results, Finding(metric, published=paper(metric)), [(1, g1), (-1, x)], family=len(metrics))
        for metric in metrics
    ]


def _overall(results: Results, dataset: str, *, rival: str, family: int = len(METRICS)) -> list[Finding]:
    lead = _lead(results, "table4", dataset, rival)
    paper = partial(_papers_lead, results, dataset, "table4", "method", (ADIOS, rival))
    metrics = [metric for metric in METRICS if columns.applies(results, dataset, metric)]
    return [compare(results, Finding(m, published=paper(m)), lead, family=family) for m in metrics]


def _under_one_cut(results: Results, dataset: str) -> list[Finding]:
    """ADIOS fits a threshold for each output layer, which can lift its F1 with no better scores."""
    metrics = ("macro_f1", "micro_f1")
    lead = [
        (weight, [replace(entry, part="threshold=tuned") for entry in entries])
        for weight, entries in _lead(results, "table4", dataset, "mlp")
    ]
    return [compare(results, Finding(metric), lead, family=len(metrics)) for metric in metrics]


def _on_g2(results: Results, dataset: str) -> list[Finding]:
    lead = _lead(results, "figure2", dataset, "mlp", "g1=0.5")
    metrics = [metric for metric in METRICS if columns.applies(results, dataset, metric)]
    return [compare(results, Finding(metric), lead, family=len(METRICS)) for metric in metrics]


def _on_g2_at_equal_size(results: Results, dataset: str) -> list[Finding]:
    sizes = settings_of(results.select("figure2", dataset=dataset), "g1")
    return [
        compare(
            results,
            Finding("macro_f1", f"{share:.0%} in G1"),
            _lead(results, "figure2", dataset, "mlp-matched", setting),
            family=len(sizes),
        )
        for share, setting in sizes.items()
    ]


def _little_data(results: Results, dataset: str) -> list[Finding]:
    shares = settings_of(results.select("figure2", dataset=dataset), "train")
    shares.pop(1, None)
    less_whole = [(-weight, cell) for weight, cell in _lead(results, "figure2", dataset, "mlp", "train=1")]
    return [
        compare(
            results,
            Finding("macro_f1", f"{share:.0%} of rows"),
            _lead(results, "figure2", dataset, "mlp", setting) + less_whole,
            family=len(shares),
        )
        for share, setting in shares.items()
    ]


def _stable(results: Results, dataset: str) -> list[Finding]:
    rules, overlaps = Rules.of(results.config), stability.overlaps(results, dataset, _STABILITY_SETTING)
    entries = [
        e for e in results.select("stability", dataset=dataset) if e.setting in ("all", _STABILITY_SETTING)
    ]
    found = Finding("overlap", bar=rules.stable, entries=tuple(entries))
    if overlaps:
        found = replace(found, effect=float(np.mean(overlaps)), seeds=len(overlaps))
    if not rules.too_few(len(overlaps)):
        found = replace(found, interval=intervals.of_mean(np.array(overlaps), alpha=rules.level))
    return [found]


def _best(results: Results, dataset: str) -> list[Finding]:
    rivals = [row["method"] for row in printed_table("table5") if row["method"] != ADIOS]
    leads = [_overall(results, dataset, rival=rival, family=len(rivals) * len(METRICS)) for rival in rivals]
    return [_deciding(dict(zip(rivals, on_metric, strict=True))) for on_metric in zip(*leads, strict=True)]


def _deciding(leads: dict[str, Finding]) -> Finding:
    """The lead that stands worst for the claim: by its verdict, then by its size."""
    order = ("contradicted", "no verdict", "inconclusive", "supported", "not run")
    rival = min(leads, key=lambda name: (order.index(leads[name].verdict), leads[name].effect or 0))
    found, absent = leads[rival], [name for name, lead in leads.items() if lead.effect is None]
    if found.effect is None:
        return replace(found, published=None)
    remarks = [f"Against {rival}.", f"Not run: {', '.join(absent)}." if absent else "", found.remark]
    return replace(found, remark=" ".join(filter(None, remarks)), complete=not absent)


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
        "adios-mbc minus whichever of the paper's six other methods decides the verdict",
        "table4",
        _best,
        universal=True,
    ),
    Claim("mlp", "ADIOS beats an MLP", "adios-mbc minus mlp", "table4", partial(_overall, rival="mlp")),
    Claim(
        "mlp-one-cut",
        "ADIOS beats an MLP under the same threshold",
        "adios-mbc minus mlp, each with one tuned cut, where in Table 4 ADIOS has a threshold a layer",
        "table4",
        _under_one_cut,
    ),
    Claim(
        "matched",
        "ADIOS beats an MLP of equal size",
        "adios-mbc minus mlp-matched",
        "table4",
        partial(_overall, rival="mlp-matched"),
    ),
    Claim(
        "mlp-g2",
        "On G2's labels, ADIOS beats an MLP",
        "adios-mbc minus mlp on G2, with half of the labels in G1",
        "figure2",
        _on_g2,
    ),
    Claim(
        "matched-g2",
        "On G2's labels, ADIOS beats an MLP of equal size",
        "adios-mbc minus mlp-matched on G2, at each size of G1",
        "figure2",
        _on_g2_at_equal_size,
    ),
    Claim(
        "partition",
        "A learned partition beats a random one",
        "adios-mbc minus adios-rnd",
        "table4",
        partial(_overall, rival="adios-rnd"),
    ),
    Claim(
        "little-data",
        "ADIOS gains more on little data",
        "adios-mbc's lead over mlp on part of the training rows, minus its lead on all of them",
        "figure2",
        _little_data,
    ),
    Claim(
        "g1",
        "G1 predicts G2 better than the features do",
        "an MLP's score on G2 from the true labels of G1, minus its score from X",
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
    ),
]
