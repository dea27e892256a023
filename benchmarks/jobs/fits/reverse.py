"""Table 3 the other way round: predict G1 from the true labels of G2."""

from dataclasses import replace

import numpy as np

from adios.g1_size import count_g1
from benchmarks.data.store import Dataset, load
from benchmarks.jobs.fits import Job, Outcome, multilabel


def run(job: Job) -> Outcome:
    assert job.label_order is not None
    data = load(job.data)
    g1, g2 = np.split(job.label_order, [count_g1(job.options["g1_size"], len(job.label_order))])
    parts = (data.train, data.validation, data.test)
    train, validation, test = (replace(part, X=part.Y[:, g2], Y=part.Y[:, g1]) for part in parts)
    turned = Dataset(train, validation, test, [data.label_names[label] for label in g1])
    finish = multilabel.trial(replace(job, label_order=None), turned).finish
    assert finish is not None
    return finish()
