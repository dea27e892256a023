"""Starting Snakemake, running its jobs, and following its progress."""
