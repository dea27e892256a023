# A record's name holds its fingerprint, so a changed method, setting or split has no record yet.
RUN = "{dataset}/{method}/{step}-{name}"


def record(wildcards):
    return f"records/{RUN}.json".format(**wildcards)


def needs(**wildcards):
    return [*map(ancient, wiring.needs(record(wildcards))), *wiring.if_due(record(wildcards))]


rule plan:
    input:
        once_prepared(lambda token: []),
    output:
        touch(MARKERS + "/planned-{token}"),
    localrule: True
    run:
        session.write_plan()


rule fit:
    input:
        once_prepared(needs),
    output:
        f"{RESULTS}/records/{RUN}.json",
    log:
        f"{RESULTS}/logs/{RUN}.log",
    wildcard_constraints:
        step="fit",
    priority: lambda wildcards: wiring.demand(record(wildcards)).priority
    threads: lambda wildcards: wiring.demand(record(wildcards)).threads
    resources:
        mem_mb=lambda wildcards, attempt: attempt * wiring.demand(record(wildcards)).mem_mb,
        runtime=lambda wildcards, attempt: attempt * wiring.demand(record(wildcards)).minutes,
        gpu=lambda wildcards: wiring.demand(record(wildcards)).gpus,
    run:
        session.fit(record(wildcards), log[0], threads)


use rule fit as tune with:
    wildcard_constraints:
        step="tune",


use rule fit as partition with:
    wildcard_constraints:
        step="partition",


# For a fit that lacks a metric, and whose predictions have left the cache. Its record stays meanwhile.
use rule fit as refit with:
    output:
        f"{RESULTS}/scores/{RUN}.npz",


rule evaluate:
    input:
        once_prepared(lambda **wildcards: wiring.to_evaluate(record(wildcards))),
    output:
        touch(f"{RESULTS}/.work/evaluated/{RUN}.json"),
    log:
        f"{RESULTS}/logs/{RUN}.evaluate.log",
    priority: 10**9  # At once, so that a run that is stopped leaves its fits scored.
    localrule: True
    resources:
        mem_mb=2000,
    run:
        session.evaluate(record(wildcards), log[0])
