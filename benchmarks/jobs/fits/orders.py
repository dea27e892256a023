"""One reading of Algorithm 1 against a published order, of which only these counts are stored."""

import numpy as np
from scipy import sparse

from adios.common.arrays import label_counts
from adios.partition import mbc_order
from benchmarks.data.store import load
from benchmarks.jobs.fits import Job, Outcome
from benchmarks.jobs.fits._halves import halves
from benchmarks.jobs.fits.authors import as_published

_COMMONEST = 50


def run(job: Job) -> Outcome:
    data = load(job.data)
    if "test_rows" in job.options:
        data = as_published(data, *job.options["test_rows"])
    Y = sparse.vstack([data.train.Y, data.validation.Y], format="csr")
    order, counts = mbc_order(Y, **job.options["reading"]), label_counts(Y)
    theirs, _ = halves(job, len(order))
    commonest = np.argsort(-counts, kind="stable")[:_COMMONEST]

    def described(g1: np.ndarray) -> dict[str, float]:
        return {
            "shared": np.isin(g1, theirs).mean(),
            "commonest": np.isin(g1, commonest).sum(),
            "labels_a_row": counts[g1].sum() / Y.shape[0],
        }

    size = len(theirs)
    facts = {"order": order, "size": size, "ours": described(order[:size]), "theirs": described(theirs)}
    return Outcome(facts=facts)
