"""Fit the coefficients of workflow/config/costs.yaml to the records of results folders.

    python -m scripts.fit_costs results/quick results/demo

The file says which products each method's cost is made of, and only their coefficients change.
The records must have been made on this machine, with a warm compile cache.
"""

import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np
import yaml
from scipy.optimize import nnls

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


def measurements(folder: Path, slowness: float) -> list[Measurement]:
    index = formats.read_index(folder)
    tunings = [path for of_dataset in index.get("tunings", {}).values() for path in of_dataset.values()]
    found = []
    for path in sorted({*tunings, *(cell["record"] for cell in index["cells"])}):
        if (record := formats.result(folder / path)) and record.get("threads", 1) == 1:
            run = Run(**record["run"])
            seconds = record["cpu_seconds"] / slowness
            found.append(Measurement(run, index["datasets"][run.dataset], record, seconds))
    return found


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
        if (alike := [f.seconds for f in fits if f.summary is tuning.summary and not f.run.options])
    ]
    return round(median(shares), 2) if shares else None


def main(folders: list[Path]) -> None:
    slowness, text = host.slowness(), FILE.read_text(encoding="utf-8")
    everything = [m for folder in folders for m in measurements(folder, slowness)]
    fits = [m for m in everything if "candidates" not in m.run.options]
    tunings = [m for m in everything if "candidates" in m.run.options]
    entries = yaml.safe_load(text)["costs"]
    for name, entry in entries.items():
        own_cases, own_tunings = ([m for m in ms if m.run.method == name] for ms in (fits, tunings))
        if not own_cases:
            continue
        entry["seconds"], ratios = fitted(entry["seconds"], entry, own_cases, [m.seconds for m in own_cases])
        beside_data = [max(m.record["peak_rss_mb"] - costs.data_mb(m.summary), 50) for m in own_cases]
        entry["mb"], _ = fitted(entry["mb"], entry, own_cases, beside_data)
        if share := trial_share(own_tunings, own_cases):
            entry["trial"] = share
        print(f"{name}: {len(ratios)} cases, estimated at {ratios.min():.2f} to {ratios.max():.2f} times")
    body = yaml.safe_dump({"costs": entries}, default_flow_style=None, sort_keys=False, width=200)
    FILE.write_text(text[: text.index("\ncosts:") + 1] + body, encoding="utf-8")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
