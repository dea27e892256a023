PREPARED = "data/prepared/{dataset}"


def once_prepared(files):
    """Which fits there are, and their names, depend on the prepared data."""

    def after_the_checkpoint(wildcards):
        with plain_errors():
            if session.waits_for_data():
                checkpoints.datasets.get()
            return files(**wildcards)

    return after_the_checkpoint


def resources_of(demand):
    """A cluster's job that ran out of memory or time asks for more at each attempt."""
    resources = {
        "mem_mb": lambda wildcards, attempt: attempt * demand(**wildcards).mem_mb,
        "runtime": lambda wildcards, attempt: attempt * demand(**wildcards).minutes,
        "gpu": lambda wildcards: demand(**wildcards).gpus,
    }
    if queues := session.request.config.get("slurm_partitions"):
        resources["slurm_partition"] = lambda wildcards: queues["gpu" if demand(**wildcards).gpus else "cpu"]
    return resources


rule fetch:
    output:
        PREPARED + "/fetched-{name}.json",
    log:
        PREPARED + "/fetch-{name}.log",
    localrule: True  # A cluster's nodes often have no network.
    resources:
        mem_mb=500,
    run:
        session.fetch(wildcards.dataset, Path(log[0]))


rule prepare:
    input:
        lambda wildcards: session.to_prepare(**wildcards),
    output:
        PREPARED + "/{name}/summary.json",
    log:
        PREPARED + "/{name}/prepare.log",
    threads: lambda wildcards: session.demand_to_prepare(**wildcards).threads
    resources:
        **resources_of(session.demand_to_prepare),
    run:
        session.prepare(wildcards.dataset, wildcards.name, Path(log[0]), threads)


checkpoint datasets:
    input:
        lambda wildcards: session.summaries(),
    output:
        touch(session.all_prepared),
    localrule: True
