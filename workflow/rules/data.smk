PREPARED = "data/prepared/{dataset}"


def preparation(wildcards):
    return wiring.preparation(wildcards.dataset, wildcards.get("folder"))


def limit_gpus():
    """To this machine's cards, unless the user has set a limit."""
    if wiring.host.cards and "gpu" not in workflow.global_resources.keys():
        workflow.register_resource("gpu", len(wiring.host.cards))


def once_prepared(files):
    """Which fits there are, and their fingerprints, depend on the prepared data."""

    def after_the_checkpoint(wildcards):
        limit_gpus()  # Here, since the executor is known by now and the scheduler is not yet made.
        # A call that only looks, such as --report or -n, makes do with the datasets as they were last found.
        only_looks = workflow.execution_settings is None or workflow.dryrun
        if wiring.unready and not (only_looks and all(fold.summary() for fold in wiring.unready)):
            checkpoints.datasets.get()
        with plain_errors():
            return files(**wildcards)

    return after_the_checkpoint


rule begin:
    output:
        touch(MARKERS + "/begun-{token}"),
    localrule: True


rule fetch:
    input:
        lambda wildcards: wiring.if_unready(wildcards.dataset),
    output:
        PREPARED + "/fetched-{name}.json",
    log:
        PREPARED + "/fetch-{name}.log",
    localrule: True  # A cluster's nodes often have no network.
    resources:
        mem_mb=500,
    run:
        preparing.fetch(preparation(wildcards), Path(log[0]))


rule prepare:
    input:
        lambda wildcards: ancient(str(preparation(wildcards).fetched_file)),
        lambda wildcards: wiring.if_unready(wildcards.dataset, wildcards.folder),
    output:
        PREPARED + "/{folder}/summary.json",
    log:
        PREPARED + "/{folder}/prepare.log",
    threads: lambda wildcards: wiring.demand_to_prepare(**wildcards).threads
    resources:
        mem_mb=lambda wildcards, attempt: attempt * wiring.demand_to_prepare(**wildcards).mem_mb,
        runtime=lambda wildcards, attempt: attempt * wiring.demand_to_prepare(**wildcards).minutes,
        gpu=lambda wildcards: wiring.demand_to_prepare(**wildcards).gpus,
    run:
        session.prepare(wildcards.dataset, wildcards.folder, log[0], threads)


checkpoint datasets:
    input:
        wiring.summaries,
    output:
        touch(f"{MARKERS}/prepared-{wiring.token}"),
    localrule: True
