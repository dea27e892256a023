PREPARED = "data/prepared/{dataset}"


def preparation(wildcards):
    return wiring.preparation(wildcards.dataset, wildcards.get("folder"))


def once_prepared(files):
    """Which fits there are, and their fingerprints, depend on the prepared data."""

    def after_the_checkpoint(wildcards):
        if wiring.unready:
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
    threads: lambda wildcards: demands.of_preparation(preparation(wildcards).entry).threads
    resources:
        mem_mb=lambda wildcards, attempt: attempt
        * demands.of_preparation(preparation(wildcards).entry).mem_mb,
        runtime=lambda wildcards, attempt: attempt
        * demands.of_preparation(preparation(wildcards).entry).minutes,
    run:
        device = wiring.request.config["networks"].get("device")
        preparing.prepare(preparation(wildcards), Path(log[0]), threads=threads, device=device)


checkpoint datasets:
    input:
        wiring.summaries,
    output:
        touch(f"{MARKERS}/prepared-{wiring.token}"),
    localrule: True
