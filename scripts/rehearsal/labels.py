"""Made-up label sets, in which labels go together by topic."""

from collections.abc import Sequence

import numpy as np

TOPICS, ON_TOPIC = 8, 0.7


def label_sets(sizes: np.ndarray, n_labels: int, parts: Sequence[np.ndarray] = ()) -> list[set[int]]:
    """`sizes[row]` labels for each row, whose topic is `row % TOPICS`. Each of `parts` gets every label.

    At full size every label reaches every part by chance. In a few rows it must be dealt out.
    """
    random = np.random.default_rng(0)
    sets: list[set[int]] = [set() for _ in sizes]
    for part in parts:
        places = random.permutation(np.repeat(part, sizes[part]))
        for label, row in enumerate(places[:n_labels]):
            sets[row].add(label)
    while len(rows := np.repeat(np.arange(len(sets)), sizes - [len(labels) for labels in sets])):
        by_zipf = (TOPICS * (n_labels / TOPICS + 1) ** random.random(len(rows))).astype(int) - TOPICS
        on_topic = (by_zipf // TOPICS * TOPICS + rows % TOPICS) % n_labels
        drawn = np.where(random.random(len(rows)) < ON_TOPIC, on_topic, by_zipf)
        for row, label in zip(rows.tolist(), drawn.tolist(), strict=True):
            sets[row].add(label)
    return sets


def sizes_around(mean: float, n_rows: int, *, least: int = 1) -> np.ndarray:
    return least + np.random.default_rng(1).poisson(mean - least, n_rows)
