"""The paper's thresholds beside the common ones, and how much of ADIOS's lead they make."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from benchmarks.analysis import columns
from benchmarks.experiments import _effects
from benchmarks.experiments import _values as values
from benchmarks.experiments._adios import methods_of
from benchmarks.records.results import Entry, Results
from benchmarks.tables.model import Block, Row, Table, Value

F1 = ("macro_f1", "micro_f1")
PAPERS_NOTE = (
    "The paper's thresholds are regressed on each row's features, for each of ADIOS's two layers apart. "
    "It cuts fastxml at 0.5."
)
_RULES = {
    "frequency": "scale with label frequency, as chosen on validation rows",
    "tuned": "are one cut, chosen on validation rows",
    "adaptive": "are the paper's regression",
    "fixed": "are a cut at 0.5",
}
_SPLIT = ("adios-mbc", "mlp-matched", "mlp")


def rule_of(entry: Entry) -> str:
    """The first release recorded a rule only as a parameter, and the paper's was its default."""
    rule = entry.facts.get("threshold") or entry.record.get("hyperparameters", {}).get("threshold")
    return rule if isinstance(rule, str) and rule in _RULES else "adaptive"


def note(entries: Iterable[Entry]) -> str:
    """Which rule the rows have."""
    done = [entry for entry in entries if entry.state == "done"]
    users = {rule: methods_of(e for e in done if rule_of(e) == rule) for rule in _RULES}
    used = sorted(filter(users.get, users), key=lambda rule: -len(users[rule]))
    others = (f" Those of {values.listed(users[rule])} {_RULES[rule]}." for rule in used[1:])
    return f"Thresholds {_RULES[used[0]]}.{''.join(others)}" if used else ""


def differ_from_papers(entries: Iterable[Entry]) -> bool:
    return any(_papers_part(entry) != entry.part for entry in entries)


def as_in_paper(entries: Sequence[Entry], metric: str) -> list[Entry]:
    """The same fits under the paper's thresholds, if the metric depends on any."""

    def depends(entry: Entry) -> bool:
        return metric in F1 or metric in entry.record.get("parts", {}).get(_papers_part(entry), {})

    return [replace(entry, part=_papers_part(entry)) if depends(entry) else entry for entry in entries]


def table4_as_in_paper(results: Results) -> Results:
    """For scores alone: the replicates stay those of the fits' own rule."""

    def recut(entry: Entry) -> Entry:
        parts = entry.record.get("parts", {})
        scores = parts.get("", {}) | parts.get(_papers_part(entry), {})
        return replace(entry, record=entry.record | {"parts": {"": scores}})

    return replace(results, entries=list(map(recut, results.select("table4"))))


def _papers_part(entry: Entry) -> str:
    """The entry's own part, where that has the paper's rule or no other was stored."""
    rule = "fixed" if entry.method == "fastxml" else "adaptive"
    part = f"threshold={rule}"
    return part if rule_of(entry) != rule and part in entry.record.get("parts", {}) else entry.part


def tables(results: Results) -> dict[str, Table]:
    """None unless the three networks were scored under both kinds of threshold."""
    datasets = [
        dataset
        for dataset in results.datasets_in("table4")
        if all(differ_from_papers(results.select("table4", dataset=dataset, method=m)) for m in _SPLIT)
    ]
    blocks = [
        Block([_split(results, dataset, column) for dataset in datasets], Value(column.title))
        for column in (columns.described(results, "table4", metric) for metric in F1)
    ]
    names = ("Lead", "Thresholds", "Size", "Chain")
    notes = [
        "Lead is adios-mbc minus mlp under the paper's thresholds, in points: the sum of the other three. "
        "Chain is adios-mbc minus mlp-matched, and Size is mlp-matched minus mlp, both under Table 4's "
        "thresholds. The rest is due to the paper's.",
        PAPERS_NOTE,
        "± is half the width of a paired interval, not corrected. Bold: it excludes zero.",
    ]
    header = ["Dataset", *(title for name in names for title in (name, f"{name} ±"))]
    table = Table("What makes ADIOS's lead over the MLP", header, blocks, notes)
    return {"table4-thresholds": table} if datasets else {}


def _split(results: Results, dataset: str, column: columns.Column) -> Row:
    adios, matched, mlp = (results.select("table4", dataset=dataset, method=method) for method in _SPLIT)
    lead = [(1.0, as_in_paper(adios, column.name)), (-1.0, as_in_paper(mlp, column.name))]
    size, chain = [(1.0, matched), (-1.0, mlp)], [(1.0, adios), (-1.0, matched)]
    sums = [lead, [*lead, (-1.0, adios), (1.0, mlp)], size, chain]
    level = results.config["verdicts"]["level"]
    effects = (value for terms in sums for value in _effects.effect(results, terms, column, level))
    return [values.dataset_label(results, dataset), *effects]
