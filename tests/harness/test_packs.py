"""The reference run keeps each replicate in one byte."""

import numpy as np

from benchmarks.records import packs


def test_a_paired_interval_is_well_under_one_percent_wider(tmp_path):
    """The methods err nearly alike, so that their difference is the harder to keep."""
    random = np.random.default_rng(0)
    shared = random.normal(0.4, 0.01, (50, 400))
    first, second = shared + random.normal(0, 0.001, (2, *shared.shape))
    arrays = {name: dict(enumerate(rows)) for name, rows in (("first", first), ("second", second))}
    packs.write(pack := packs.of_dataset(tmp_path, "a.b"), {}, {}, arrays)
    kept = [np.array(list(rows.values())) for rows in packs.arrays(pack).values()]
    assert np.abs(kept[0] - first).max() < 2e-4
    assert 1 <= np.std(kept[0] - kept[1]) / np.std(first - second) < 1.005
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.b.json.gz", "a.b.npz"]
