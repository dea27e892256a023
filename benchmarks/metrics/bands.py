"""Macro-F1 on the frequent, the middling and the rare labels, which shows where a gain comes from."""

from collections.abc import Iterator

import numpy as np

from adios.common.metrics import f1_from_counts
from benchmarks.metrics.sample import Sample
from benchmarks.records.formats import LABEL_BANDS


def by_band(sample: Sample) -> Iterator[tuple[str, np.ndarray]]:
    """Each band is a third of the labels, by their number of training rows."""
    counts = sample.found.training_counts
    if counts is not None and sample.found.decisions is not None and len(counts) >= len(LABEL_BANDS):
        f1 = f1_from_counts(*sample.label_counts)
        thirds = np.array_split(np.argsort(-counts, kind="stable"), len(LABEL_BANDS))
        for part, labels in zip(LABEL_BANDS, thirds, strict=True):
            yield part, f1[labels].mean(axis=0)
