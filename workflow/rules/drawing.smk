rule metrics:
    input:
        once_prepared(wiring.results),
    output:
        report(f"{RESULTS}/metrics.csv", category="Tables"),
    log:
        f"{RESULTS}/logs/metrics.log",
    localrule: True
    resources:
        mem_mb=500,
    run:
        session.draw(log[0], "metrics")


rule tabulate:
    input:
        rules.metrics.output,
    output:
        f"{RESULTS}/" + "tables/{name}.md",
        f"{RESULTS}/" + "tables/{name}.tex",
        report(f"{RESULTS}/" + "tables/{name}.csv", category="Tables"),
    log:
        f"{RESULTS}/" + "logs/tables/{name}.log",
    localrule: True
    resources:
        mem_mb=500,
    run:
        session.draw(log[0], "table", wildcards.name)


rule figure:
    input:
        rules.metrics.output,
    output:
        report(f"{RESULTS}/" + "figures/{name}.png", category="Figures"),
        f"{RESULTS}/" + "figures/{name}.pdf",
    log:
        f"{RESULTS}/" + "logs/figures/{name}.log",
    localrule: True
    resources:
        mem_mb=1000,
    run:
        session.draw(log[0], "figure", wildcards.name)


rule page:
    input:
        rules.metrics.output,
        once_prepared(wiring.drawings),
    output:
        report(f"{RESULTS}/report.html", category="Report"),
    log:
        f"{RESULTS}/logs/report.log",
    localrule: True
    resources:
        mem_mb=1000,
    run:
        session.draw(log[0], "page")
