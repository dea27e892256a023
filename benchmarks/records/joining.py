"""What merging and publishing share: whether two indexes agree, and one index of the two."""

from benchmarks.records import formats
from benchmarks.records.formats import Record
from benchmarks.records.runs import QUALITY
from benchmarks.records.storage import digest

_BY_DATASET = ("searches", "tunings", "refits")


def other_rules(first: Record, second: Record) -> str | None:
    """Why the scores of two indexes do not compare, if they do not."""
    for key, usual in ("protocol", None), ("aim", QUALITY):
        one, other = (index["config"].get(key, usual) for index in (first, second))
        if one != other:
            return f"the `{key}`: {one} against {other}"
    return None


def other_rows(first: Record, second: Record) -> str | None:
    """How the rows differ that two summaries of a dataset describe, if they do."""
    ones, others = ([fold["fingerprints"] for fold in formats.folds_of(each)] for each in (first, second))
    if ones[0]["data"] != others[0]["data"] and ones[0]["split"] == others[0]["split"]:
        return "the data"
    if len(ones) != len(others):
        return f"the folds ({len(ones)} against {len(others)})"
    for key in "data", "split":
        if [prints[key] for prints in ones] != [prints[key] for prints in others]:
            return f"the {key}"
    return None


def other_fit(first: Record, second: Record) -> str | None:
    """How two records of one run differ, beyond the machines that made them, if they do."""
    if first["made_by"] != second["made_by"]:
        return f"the version of adios-bench ({first['made_by']} against {second['made_by']})"
    if first.get("budget") != second.get("budget"):
        trials = " against ".join(str(record.get("budget") or "none") for record in (first, second))
        return f"the trials of its tuning ({trials})"
    ones, others = first["hyperparameters"], second["hyperparameters"]
    for name in sorted(ones.keys() | others.keys()):
        if ones.get(name) != others.get(name) and not name.endswith("device"):
            return f"the setting {name} ({ones.get(name)} against {others.get(name)})"
    return None


def run_of(cell: Record) -> str:
    """The same for cells that ask for the same fit."""
    return digest(cell["run"])


def joined(first: Record, second: Record, cells: list[Record]) -> Record:
    """An index of `cells`. Where both speak of a dataset, a method or an experiment, `first` holds."""
    experiments = second["config"]["experiments"] | first["config"]["experiments"]
    index = first | {
        "config": first["config"] | {"experiments": experiments},
        "experiments": list(dict.fromkeys(second["experiments"] + first["experiments"])),
        "methods": second.get("methods", {}) | first.get("methods", {}),
        "datasets": second["datasets"] | first["datasets"],
        "cells": sorted(cells, key=lambda cell: (cell["experiment"], cell["run"]["dataset"])),
    }
    for section in _BY_DATASET:
        ones, others = first.get(section, {}), second.get(section, {})
        index[section] = {name: others.get(name, {}) | ones.get(name, {}) for name in others | ones}
    return index


def only(index: Record, methods: set[tuple[str, str]]) -> Record:
    """With the tunings of these alone, each a dataset and a method."""
    return index | {
        section: {
            dataset: {key: found[key] for key in found if (dataset, key.partition("/")[0]) in methods}
            for dataset, found in index.get(section, {}).items()
        }
        for section in _BY_DATASET
    }


def method_of(cell: Record) -> tuple[str, str]:
    return cell["run"]["dataset"], cell["run"]["method"]


def tunings_of(index: Record, dataset: str) -> list[str]:
    """Their records."""
    searches = index.get("searches", {}).get(dataset, {})
    return [
        *(each["record"] for each in searches.values()),
        *index.get("tunings", {}).get(dataset, {}).values(),
    ]
