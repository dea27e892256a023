# Every output appears whole or not at all, and the harness holds a lock that dies with its process.
# So Snakemake's own lock and its marks of unfinished jobs, which outlive a killed run, are not needed.
nolock: true
ignore-incomplete: true
# Snakemake's other triggers cannot see the modules that a job imports. A record keeps those itself.
rerun-triggers: [mtime]
keep-going: true
scheduler: greedy
# Each job starts a process of its own, forked with its libraries already imported.
force-use-threads: true
