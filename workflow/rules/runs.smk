# A stale record stays, and the plan gives its task a new name. So what is to be done is simply missing.
RECORD = "{dataset}/{method}/{step}-{name}"


def record(**wildcards):
    return f"records/{RECORD}.json".format(**wildcards)


def demand(**wildcards):
    return session.demand(record(**wildcards))


rule fit:
    input:
        once_prepared(lambda **wildcards: ancient(session.needs(record(**wildcards)))),
    output:
        f"{RESULTS}/records/{RECORD}.json",
    log:
        f"{RESULTS}/logs/{RECORD}.log",
    wildcard_constraints:
        step="fit",
    priority: lambda wildcards: demand(**wildcards).priority
    threads: lambda wildcards: demand(**wildcards).threads
    resources:
        **resources_of(demand),
    run:
        session.fit(record(**wildcards), Path(log[0]), threads)


use rule fit as partition with:
    wildcard_constraints:
        step="partition",


# For the user's metrics, and for a fit whose metrics have been edited. It adds them to the fit's record.
rule evaluate:
    input:
        once_prepared(lambda **wildcards: session.to_evaluate(record(**wildcards))),
    output:
        touch(f"{session.receipts}/{RECORD}.json"),
    log:
        f"{RESULTS}/logs/{RECORD}.evaluate.log",
    wildcard_constraints:
        step="fit",
    priority: 10**9  # At once, so that a run that is stopped leaves its fits scored.
    resources:
        **resources_of(lambda **wildcards: TO_EVALUATE),
    run:
        session.evaluate(record(**wildcards), Path(log[0]))
