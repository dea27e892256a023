"""Fit the coefficients of workflow/config/costs.yaml to the records of results folders.

    python -m scripts.fit_costs results/quick results/demo results/reference

The file says which products each method's cost is made of, and only their coefficients change.
Records that hold `cpu_seconds` must have been made on this machine, with a warm compile cache. Older ones
show how a cost varies with the dataset, once they are brought to the level of the newer.
"""

import sys
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np
import yaml
from scipy.optimize import nnls

from benchmarks import config
from benchmarks.data.outlook import expected_shape
from benchmarks.planning import costs, host
from benchmarks.records import formats, locations
from benchmarks.records.runs import Run, Settings

FILE = locations.workflow() / "config" / "costs.yaml"


@dataclass(frozen=True)
class Measurement:
    run: Run
    summary: Settings
    record: Settings
    seconds: float

    @property
    def is_new(self) -> bool:
        return "cpu_seconds" in self.record

    @property
    def case(self) -> str:
        """Shared by the seeds of one run."""
        return repr(replace(self.run, seed=0, fold=0))


def measurements(folder: Path, slowness: float) -> list[Measurement]:
    index, catalogue = formats.read_index(folder), config.load({})["datasets"]
    tunings = [path for of_dataset in index.get("tunings", {}).values() for path in of_dataset.values()]
    found = []
    for path in sorted({*tunings, *(cell["record"] for cell in index["cells"])}):
        if (record := formats.result(folder / path)) and record.get("threads", 1) == 1:
            run = Run(**record["run"])
            summary = index["datasets"][run.dataset]
            values = summary["features"] and expected_shape(catalogue.get(run.dataset, {})).values_a_row
            seconds = record["cpu_seconds"] / slowness if "cpu_seconds" in record else record["fit_seconds"]
            found.append(Measurement(run, {"values_a_row": values} | summary, record, seconds))
    return found


def levelled(fits: list[Measurement]) -> list[Measurement]:
    """One for each case: the mean of the new records, or else of the older at the new ones' level."""
    cases: dict[bool, dict[str, list[Measurement]]] = {True: defaultdict(list), False: defaultdict(list)}
    for fit in fits:
        cases[fit.is_new][fit.case].append(fit)
    old, new = (
        {
            case: replace(seeds[0], seconds=geometric_mean(s.seconds + 0.01 for s in seeds))
            for case, seeds in of.items()
        }
        for of in (cases[False], cases[True])
    )
    # By the dearest shared case, since an older record's time is without the job's start and its predictions.
    shared = sorted(old.keys() & new.keys(), key=lambda case: old[case].seconds)
    ratios = {new[case].run.method: new[case].seconds / old[case].seconds for case in shared}
    usual = median(ratios.values()) if ratios else 1
    scaled = {
        case: replace(m, seconds=m.seconds * ratios.get(m.run.method, usual)) for case, m in old.items()
    }
    return list((scaled | new).values())


def fitted(
    terms: Settings, entry: Settings, cases: list[Measurement], targets: list[float]
) -> tuple[Settings, np.ndarray]:
    """Coefficients of zero or more, with the least relative error, and each estimate over its target."""
    known = [costs.quantities(m.run, m.summary, m.record["hyperparameters"], entry) for m in cases]
    design = np.array([[costs.product(term, each) for term in terms] for each in known]) / np.c_[targets]
    scales = np.maximum(design.max(axis=0), 1e-30)
    weights = np.ones(len(cases))
    for _ in range(20):  # Reweighted, so that half the time is as wrong as twice.
        solution = nnls(design / scales * weights[:, None], weights)[0] / scales
        weights = np.sqrt(weights / np.sqrt(np.maximum(design @ solution, 0.01)))
    return {
        term: float(f"{value:.2g}") for term, value in zip(terms, solution, strict=True)
    }, design @ solution


def trial_share(tunings: list[Measurement], fits: list[Measurement]) -> float | None:
    """What one trial of a tuning costs beside a fit, both from one run."""
    shares = [
        tuning.seconds / len(tuning.record["facts"]["trials"]) / median(alike)
        for tuning in tunings
        if tuning.record["facts"]["trials"]
        if (
            alike := [
                f.seconds
                for f in fits
                if (f.run.dataset, f.is_new) == (tuning.run.dataset, tuning.is_new) and not f.run.options
            ]
        )
    ]
    return round(median(shares), 2) if shares else None


def main(folders: list[Path]) -> None:
    slowness, text = host.slowness(), FILE.read_text(encoding="utf-8")
    everything = [m for folder in folders for m in measurements(folder, slowness)]
    fits = [m for m in everything if "candidates" not in m.run.options]
    tunings = [m for m in everything if "candidates" in m.run.options]
    cases, entries = levelled(fits), yaml.safe_load(text)["costs"]
    for name, entry in entries.items():
        own_cases, own_fits, own_tunings = (
            [m for m in ms if m.run.method == name] for ms in (cases, fits, tunings)
        )
        if not own_cases:
            continue
        entry["seconds"], ratios = fitted(entry["seconds"], entry, own_cases, [m.seconds for m in own_cases])
        beside_data = [max(m.record["peak_rss_mb"] - costs.data_mb(m.summary), 50) for m in own_cases]
        entry["mb"], _ = fitted(entry["mb"], entry, own_cases, beside_data)
        if share := trial_share(own_tunings, own_fits):
            entry["trial"] = share
        print(f"{name}: {len(ratios)} cases, estimated at {ratios.min():.2f} to {ratios.max():.2f} times")
    body = yaml.safe_dump({"costs": entries}, default_flow_style=None, sort_keys=False, width=200)
    FILE.write_text(text[: text.index("\ncosts:") + 1] + body, encoding="utf-8")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
