"""Which metrics a run records: the built-in ones, and the user's."""

from benchmarks.metrics import own
from benchmarks.planning import fingerprints
from benchmarks.planning.request import Request
from benchmarks.records.runs import Scoring


def scoring(request: Request) -> Scoring:
    files, protocol = own.discover(request.workdir), request.config["protocol"]
    built_in = fingerprints.code("benchmarks.metrics.scoring", harness="metrics/").fingerprint
    prints = {name: fingerprints.code(file, harness="metrics/").fingerprint for name, file in files.items()}
    prints[Scoring.BUILT_IN] = fingerprints.digest([built_in, protocol])
    return Scoring(prints, files, protocol["replicates"], fingerprints.digest(protocol))
