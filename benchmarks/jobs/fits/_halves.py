"""G1 and G2 under a published order."""

import numpy as np

from adios.g1_size import count_g1
from benchmarks.errors import UserError
from benchmarks.jobs.fits import Job


def halves(job: Job, n_labels: int) -> list[np.ndarray]:
    assert job.label_order is not None
    if len(job.label_order) != n_labels:
        raise UserError(
            f"The published order has {len(job.label_order)} labels, but the data has {n_labels}."
        )
    return np.split(job.label_order, [count_g1(job.options["g1_size"], n_labels)])
