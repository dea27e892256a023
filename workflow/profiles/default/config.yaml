# Every output appears whole or not at all, and the harness holds a lock that dies with its process.
# So Snakemake's own lock and its marks of unfinished jobs, which outlive a killed run, are not needed.
nolock: true
ignore-incomplete: true
# Fingerprints in the files' names decide what is rerun.
rerun-triggers: [mtime]
# A marker (see benchmarks/dag/wiring.py) must also redo a file that is asked for by name.
forcerun: [begin, plan]
keep-going: true
scheduler: greedy
# Each job starts a process of its own, forked with its libraries already imported.
force-use-threads: true
