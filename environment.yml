# From the root of a checkout: micromamba create -f environment.yml
name: adios-bench
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - libarchive
  - pip:
      # Snakemake is not on conda-forge, so pip installs it, with the rest at their pinned versions.
      - --constraint constraints.txt
      - snakemake[reports]
      - --editable .[paper]
