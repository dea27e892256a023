"""Algorithm 1 on the training labels."""

import numpy as np
from scipy import sparse

from adios.common.arrays import label_counts
from adios.g1_size import count_g1
from adios.partition import mbc_order
from benchmarks.data.store import load
from benchmarks.jobs.fits import Job, Outcome
from benchmarks.jobs.fits._clock import Stopwatch
from benchmarks.jobs.fits._subset import thinned
from benchmarks.records.runs import thinning

N_NEAREST = 5


def run(job: Job) -> Outcome:
    data = load(job.data)
    Y = thinned(data, job.options, job.seed).train.Y
    with Stopwatch() as clock:
        order = mbc_order(Y, k=job.options["k"], gain=job.options["gain"])
    outcome = Outcome(fit_seconds=clock.seconds, facts={"order": order})
    if not thinning(job.options):
        outcome.facts |= {"label_names": data.label_names, "label_counts": label_counts(Y)}
        outcome.facts["nearest"] = _nearest(Y, *np.split(order, [count_g1(0.5, len(order))]))
    return outcome


def _nearest(Y: sparse.csr_array, g1: np.ndarray, g2: np.ndarray) -> dict[int, np.ndarray]:
    """For each label of G2, the labels of G1 that are most positively correlated with it."""
    share = label_counts(Y) / Y.shape[0]
    covariance = (Y[:, g2].T @ Y[:, g1]).toarray() / Y.shape[0] - np.outer(share[g2], share[g1])
    spread = np.sqrt(share[g1] * (1 - share[g1]))
    ranked = np.argsort(-covariance / np.where(spread > 0, spread, np.inf), axis=1, kind="stable")
    return dict(zip(g2.tolist(), g1[ranked[:, :N_NEAREST]], strict=True))
