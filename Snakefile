# fetch → prepare → partition → tune → fit → evaluate → metrics → tables and figures → report

from benchmarks.dag import preparing
from benchmarks.dag.session import Session
from benchmarks.dag.wiring import Wiring
from benchmarks.errors import plain_errors
from benchmarks.planning import host


def find_host():
    """Snakemake knows its executor only after it has read this file."""
    if workflow.non_local_exec or workflow.remote_exec:
        return host.CLUSTER
    return host.here(workflow.resource_settings.cores)


with plain_errors():
    wiring = Wiring(dict(config), find_host, leading=workflow.is_main_process)
    session = Session(wiring)

RESULTS = str(wiring.folder)
MARKERS = str(wiring.markers)


report: "workflow/report.rst"


wildcard_constraints:
    dataset="[^/]+",
    method="[^/]+",
    name="[^/]+",


include: "workflow/rules/data.smk"
include: "workflow/rules/runs.smk"
include: "workflow/rules/drawing.smk"


rule all:
    default_target: True
    input:
        once_prepared(wiring.targets),
    localrule: True
    run:
        pass  # With something to run, the handlers are called even when every file is there.


onstart:
    with plain_errors():
        session.begin(logger)


onsuccess:
    with plain_errors():
        session.end(failed=False)


onerror:
    with plain_errors():
        session.end(failed=True)
