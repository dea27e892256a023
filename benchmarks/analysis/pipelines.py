"""What the poster's four tables ask of each kernel, gathered so that one run of it serves them all."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from benchmarks.analysis.frame import Fits
from benchmarks.analysis.printed import printed_row
from benchmarks.errors import UserError
from benchmarks.records.runs import Cell, Run, Scope, Settings

NEURAL = ("neural-5", "neural-20-20", "neural-100-10")
KERNELS = ("stumps", "grids", *NEURAL)
STAGES = ("AD", "ABD", "ACD", "ABCD")
SCALES = ("raw", "normalised")  # The kernel job's, its default first.

# The settings of the published cells, which figures show whatever the run's own are.
POSTER_SETTINGS: Settings = {
    "stump_rounds": [2270, 5000],
    "grid_rounds": [1150, 2000],
    "landmarks": [1000, 5000],
    "variance_landmarks": [100, 1000, 5000],
}


@dataclass(frozen=True)
class Pipeline:
    """One way from a kernel to a score: a part of the kernel job."""

    kernel: str
    stages: str
    rounds: int | None = None
    landmarks: int | None = None
    orthogonalise: bool = False
    scale: str = SCALES[0]
    draw: int = 0

    @property
    def options(self) -> Settings:
        return {key: value for key, value in vars(self).items() if key != "kernel" and value is not None}

    @property
    def name(self) -> str:
        """Its setting in the results, without defaults: "stages=ABCD rounds=2270 landmarks=1000"."""
        shown = {key: value for key, value in self.options.items() if value and value != SCALES[0]}
        return " ".join(f"{key}={'yes' if value is True else value}" for key, value in shown.items())

    def among(self, fits: Fits) -> Fits:
        return fits.where(method=self.kernel, setting=self.name)

    def draws_among(self, fits: Fits) -> Fits:
        return draws(fits, self.kernel, self.name)

    def printed(self, experiment: str) -> dict[str, str]:
        """The poster's numbers, if it has such a cell. It states no scale."""
        return printed_row(experiment, method=self.kernel, setting=replace(self, scale=SCALES[0]).name)


def draws(fits: Fits, method: str, setting: str) -> Fits:
    """Those of every draw of a cell, given the setting of its first."""
    return fits.where(method=method).only(lambda entry: entry.setting.partition(" draw=")[0] == setting)


def arrows(stages: str) -> str:
    return "→".join(stages)


def rounds_of(settings: Settings, kernel: str) -> list[int]:
    """A boosted kernel's numbers of rounds, rising."""
    return _counts(settings, {"stumps": "stump_rounds", "grids": "grid_rounds"}[kernel])


def baseline_rows(settings: Settings) -> list[Pipeline]:
    """RankBoost's own score."""
    return [
        Pipeline(kernel, "A", rounds)
        for kernel in ("stumps", "grids")
        for rounds in reversed(rounds_of(settings, kernel))
    ]


def method_rows(settings: Settings) -> list[Pipeline]:
    sizes, rows = _counts(settings, "landmarks"), []
    for kernel in ("stumps", "grids"):
        *prefixes, whole = rounds_of(settings, kernel)
        for size in sizes:
            rows += [Pipeline(kernel, "ABCD", whole, size, orthogonalise) for orthogonalise in (False, True)]
            if kernel == "stumps":
                rows += [Pipeline(kernel, "ABCD", rounds, size) for rounds in prefixes]
    return rows + [Pipeline(kernel, "ABCD", None, size) for size in sizes for kernel in NEURAL]


def stage_rows(settings: Settings) -> list[list[Pipeline]]:
    """Each row's pipelines, in the order of `STAGES`."""
    return [
        [Pipeline(kernel, stages, rounds, size if "B" in stages else None, scale=scale) for stages in STAGES]
        for scale in SCALES
        for kernel, rounds in _studied(settings)
        for size in _counts(settings, "landmarks")
    ]


def projection_rows(settings: Settings) -> list[tuple[Pipeline, Pipeline]]:
    """Φ without and with the random projection."""
    return [(Pipeline(kernel, "AD", n), Pipeline(kernel, "ACD", n)) for kernel, n in _studied(settings)]


def variance_rows(settings: Settings, summary: Settings | None = None) -> list[list[Pipeline]]:
    """Each row's first draws, without and with the random projection. A dataset's `summary` limits them.

    Draws of more than half of its unlabelled rows share so many that their spread would look too small.
    """
    pool = (summary or {}).get("split", {}).get("unlabelled") or math.inf  # A plan may not know it yet.
    sizes = _counts(settings, "variance_landmarks")
    if len(sizes) > 1 and sizes[1] > pool / 2:
        return []  # One size would be left, and nothing to compare it with.
    rows: list[tuple[str, int | None, int]] = [
        (kernel, rounds, size) for kernel, rounds in _studied(settings) for size in sizes
    ]
    rows += [(kernel, None, _counts(settings, "landmarks")[0]) for kernel in NEURAL[1:]]
    return [
        [Pipeline(kernel, stages, rounds, size) for stages in ("ABD", "ABCD")]
        for kernel, rounds, size in rows
        if size <= pool / 2
    ]


def variance_pipelines(settings: Settings, summary: Settings) -> list[Pipeline]:
    n_draws = settings["draws"]
    if type(n_draws) is not int or n_draws < 2:
        raise UserError(f"The poster's `draws` must be a whole number of 2 or more, not {n_draws!r}.")
    firsts = [first for row in variance_rows(settings, summary) for first in row]
    return [replace(first, draw=draw) for first in firsts for draw in range(n_draws)]


def kernel_cells(scope: Scope, pipelines: Iterable[Pipeline]) -> Iterator[Cell]:
    """A cell for each pipeline, dataset and seed, from runs that are equal in all four experiments."""
    settings, asked = scope.settings, list(dict.fromkeys(pipelines))
    stages = [pipeline for row in stage_rows(settings) for pipeline in row]
    everywhere = baseline_rows(settings) + method_rows(settings) + stages
    for dataset, summary in scope.datasets.items():
        parts: dict[str, Settings] = {kernel: {} for kernel in KERNELS}
        for pipeline in everywhere + variance_pipelines(settings, summary):
            parts[pipeline.kernel][pipeline.name] = pipeline.options
        for pipeline in asked:
            kernel = pipeline.kernel
            params = {} if kernel in NEURAL else {"n_rounds": rounds_of(settings, kernel)[-1]}
            for seed in scope.seeds:
                run = Run("kernel", dataset, kernel, seed, params, {"parts": parts[kernel]})
                yield Cell(run, pipeline.name, pipeline.name)


def _studied(settings: Settings) -> list[tuple[str, int]]:
    """The poster studies the stages on its shorter model of stumps and its longer one of grids."""
    return [("stumps", rounds_of(settings, "stumps")[0]), ("grids", rounds_of(settings, "grids")[-1])]


def _counts(settings: Settings, key: str) -> list[int]:
    values = settings[key]
    if not (isinstance(values, list) and values and all(type(n) is int and n > 0 for n in values)):
        raise UserError(f"The poster's `{key}` must be a list of positive whole numbers, not {values!r}.")
    return sorted(set(values))
