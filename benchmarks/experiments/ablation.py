"""Ablation: ADIOS with one thing changed at a time, and every method under each thresholding rule."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from benchmarks.analysis import columns
from benchmarks.experiments import _effects
from benchmarks.experiments._adios import PLUS, methods_of, unavailable, without_stand_ins_for
from benchmarks.experiments._values import best_in_bold, dataset_label, measured, method_label, scores_note
from benchmarks.records.results import Results
from benchmarks.records.runs import Cell, Run, Scope
from benchmarks.tables.model import Block, Row, Table

TASK = "multilabel"

_BASE = "adios-mbc"
_CONTROLS = ("mlp-matched", "mlp")
_RULES = ("adaptive", "fixed", "tuned", "frequency")
_F1 = ("macro_f1", "micro_f1")

_KEY = (
    f"A row with a setting is {_BASE} as in Table 4 with that one setting changed, and not tuned again. "
    "gain is the reading of Algorithm 1; h0=0 removes the layer H0; g1_link=False cuts the link from G1 to "
    "G2; l1 is the penalty on the outputs; stop_on is what early stopping watches."
)
_PLUS_KEY = (
    "All three are ours, not the paper's. The controls are adios-plus with flat networks in place of ADIOS, "
    "as many and with the same extras. mlp-plus has a tuning of its own, with as many trials. "
    "mlp-matched-plus has the settings, depth and parameter count of adios-plus."
)


def cells(scope: Scope) -> Iterator[Cell]:
    for dataset in without_stand_ins_for(scope.with_features, scope.datasets):
        for seed in scope.seeds:
            for method in (_BASE, *_CONTROLS, *PLUS):
                yield Cell(Run("multilabel", dataset, method, seed))
            for params in scope.settings["variants"]:
                yield Cell(Run("multilabel", dataset, _BASE, seed, params), _setting(params))
            for method in scope.methods:
                for part in (f"threshold={rule}" for rule in _RULES):
                    yield Cell(Run("multilabel", dataset, method, seed), part, part)


def tables(results: Results) -> dict[str, Table]:
    def plus(dataset: str) -> _effects.Variants:
        return {
            method: results.select("ablation", dataset=dataset, method=method, part="") for method in PLUS
        }

    title, notes = "Ablation. ADIOS with one thing changed", [_KEY, *_base_settings(results)]
    plus_title = "Ablation. What the output structure earns adios-plus"
    return {
        **_effects.tables(results, "ablation", title, partial(_variants, results), notes),
        "ablation-thresholds": _thresholds(results),
        **_effects.tables(results, "ablation", plus_title, plus, [_PLUS_KEY], stem="ablation-plus"),
    }


def _thresholds(results: Results) -> Table:
    blocks = []
    for dataset in results.datasets_in("ablation"):
        label = dataset_label(results, dataset)
        for metric in _F1:
            heading = replace(label, text=f"{label.text}: {columns.title(metric)}")
            blocks.append(Block(_threshold_rows(results, dataset, metric), heading))
    return Table(
        "Ablation. The rule that turns scores into labels",
        ["Method", *_RULES],
        blocks + unavailable(results, "ablation"),
        [
            f"{scores_note(results.select('ablation'))} Bold: the highest mean under each rule.",
            "adaptive is the paper's: a cut for each row, regressed from its features. fixed cuts at "
            "0.5. tuned is one cut chosen on validation rows. frequency scales cuts by label frequency.",
        ],
    )


def _setting(params: dict[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in params.items())


def _variants(results: Results, dataset: str) -> _effects.Variants:
    """The base, its variants in the configuration's order, then the controls."""
    variants: _effects.Variants = {_BASE: []}
    for params in results.config["experiments"]["ablation"]["variants"]:
        variants[_setting(params)] = []
    for entry in results.select("ablation", dataset=dataset, part=""):
        if entry.method not in PLUS:
            variants.setdefault(entry.setting or entry.method, []).append(entry)
    return variants


def _base_settings(results: Results) -> Iterator[str]:
    """Tuning may have chosen a variant's value already, and that variant then changes nothing."""
    folded = {entry.dataset for entry in results.select("ablation") if entry.fold}
    for entry in results.select("ablation", method=_BASE, setting="", fold=0, seed=0, state="done"):
        varied = [name for params in results.config["experiments"]["ablation"]["variants"] for name in params]
        chosen = entry.record["hyperparameters"]
        if settings := _setting({name: chosen[name] for name in varied if name in chosen}):
            yield f"On {entry.dataset}{' in fold 0' * (entry.dataset in folded)}, {_BASE} has {settings}."


def _threshold_rows(results: Results, dataset: str, metric: str) -> list[Row]:
    rows = []
    for method in methods_of(entry for entry in results.select("ablation", dataset=dataset) if entry.part):
        by_rule = [
            results.select("ablation", dataset=dataset, method=method, part=f"threshold={rule}")
            for rule in _RULES
        ]
        rows.append([method_label(method, by_rule[0]), *(measured(entries, metric) for entries in by_rule)])
    return best_in_bold(rows, columns=range(1, len(_RULES) + 1))
