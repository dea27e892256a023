# fetch → prepare → partition → tune → fit → metrics → tables and figures → report

import sys

from benchmarks.errors import plain_errors
from benchmarks.dag.session import STEP, Session
from benchmarks.dag.arguments import run_no_job

with plain_errors():
    dry_run = workflow.output_settings.dryrun or run_no_job(sys.argv[1:])
    session = Session(dict(config), leading=workflow.is_main_process, dry_run=dry_run)

RESULTS = str(session.folder)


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
        once_prepared(session.targets),
    localrule: True
    shell:
        "{STEP} conclude {RESULTS:q}/logs/all.log {RESULTS:q}"


# The same files, for `adios-bench run`, which has the last word itself.
rule results:
    input:
        once_prepared(session.targets),
    localrule: True
