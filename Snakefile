# fetch → prepare → partition → fit (which tunes, and scores itself) → evaluate → draw

from benchmarks.dag.session import Session
from benchmarks.errors import plain_errors
from benchmarks.planning.demands import TO_EVALUATE

with plain_errors():
    session = Session(dict(config), workflow)

RESULTS = str(session.folder)


wildcard_constraints:
    dataset="[^/]+",
    method="[^/]+",
    name="[^/]+",


include: "workflow/rules/data.smk"
include: "workflow/rules/runs.smk"


# It names no output, since Snakemake deletes a job's outputs first, and a user may have edited a table.
rule draw:
    default_target: True
    input:
        once_prepared(session.targets),
    localrule: True
    run:
        session.draw()


onstart:
    with plain_errors():
        session.begin(logger)


onsuccess:
    with plain_errors():
        session.end(failed=False)


onerror:
    with plain_errors():
        session.end(failed=True)
