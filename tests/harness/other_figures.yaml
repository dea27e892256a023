# Every figure of the manual that is no result of the reference run: by page, heading and kind, in the
# page's order. Nothing checks that these are true, only that none changes or appears unnoticed.
# A result of the reference never goes here, but in stated_results.py.
#
#   settings     A rule, default, limit, version or part of a formula
#   examples     Made up to explain something
#   data         A dataset's size or make-up
#   published    Printed by others
#   timings      Time, memory or disk, measured or estimated
#   other runs   Scores that we measured outside the reference run
#   simulations  Printed by a test

README.md:
  adios-bench: {settings: 100 3.11 3.13, data: 5}
  What we found: {settings: 95% 100}

docs/architecture.md:
  What stays working: {settings: 3.11}

docs/authors.md:
  The authors' protocol: {settings: 80 20 0.01 15 5 24 600 24 73}
  What it gives: {published: eight-times}
  What we had to decide: {published: 60 20 20}
  The label order and Table 3: {settings: 50}

docs/baselines.md:
  One file: {settings: 0 1}

docs/beyond.md:
  adios-plus: {settings: 32 8 23 43 74 63 53}

docs/datasets.md:
  How they are prepared: {data: 99%}
  BioASQ and the paper:
    published: 5,000 1,181,338 4.7 1,181,338
    data: 12
  Text and pictures: {other runs: 57.4 56.8 41.4}

docs/findings.md:
  The paper's claims: {settings: 95% 30%}
  The poster: {settings: 100}

docs/formats.md:
  Naming the labels: {examples: 6 -6 1 0 1 −1}
  Index:value text: {settings: 1 0}
  Limits: {settings: "100 5 250,000 500"}

docs/installing.md:
  Installing: {settings: 3.11 3.13 2.28 14 3.11}

docs/literature.md:
  Our baselines beside the literature:
    settings: 1
    published: 62.6 28.8 65.0 53.3  62.4 27.6 65.3 55.3  63.4 28.9 69.6 59.3  57.0 25.4 65.0 54.1
    other runs: 64.4 29.2 68.0 56.7  64.4 29.4 66.2 55.1  62.7 28.2 69.2 59.0  57.1 25.5 63.4 53.3
  Boosted trees: {other runs: 0.0629, published: 0.0620 0.0614}
  C-GMVAE: {published: 76.5 82.4, other runs: 76.3 81.0 0.3 0.5 1.7}
  The paper's own BR and PLST: {published: 65}

docs/metrics.md:
  Built in: {settings: 0 1 1 0 1}
  Your own: {settings: 0 1}
  Rows without labels: {settings: 0, examples: 70% 30%}
  Stored predictions: {timings: 22, settings: 100}

docs/models.md:
  Labelling new data: {settings: 0 1}

docs/poster.md:
  The poster's method: {settings: 100}
  The features' scale: {examples: 10}
  The stand-ins: {data: "800 3,000"}
  The two unexplained results: {settings: 1 10}

docs/protocol.md:
  The contest: {settings: 5 80 0.2% 100 0.5}
  ADIOS: {settings: −1 1 0.85, published: 0.5}
  Baselines: {settings: 50}
  Tables and figures: {settings: 5%}

docs/python.md:
  Thresholds: {settings: 0.5}
  Longer chains, chosen targets and known labels: {examples: 10 11}

docs/reproducing.md:
  When something goes wrong: {settings: 1}
  The reference run: {settings: 1 2.5, other runs: 2.6}

docs/results.md:
  Tables and figures: {examples: 39.5 0.3}
  Comparing two methods: {settings: 95%}
  Predictions: {settings: 0}

docs/speed.md:
  Beside peers: {settings: 2 5 2 1.5 4 2, timings: 7.0 9.4 1.9 1.7 3.7 1.3}
  The networks: {settings: 8, timings: 1.3 28 16}
  On a GPU: {timings: 2.2 5.3 1.6 3.5 4.2 35 2.8 63, other runs: 0.2}
  Larger data: {timings: 5.1}

docs/verdicts.md:
  Verdicts:
    examples: >-
      0.4 0.1 0.7 negligible 0.1 0.7 negligible 0.3 1.9 supported −2.5 −0.2 contradicted
      −1.3 0.5 at-most-negligible −0.4 1.6 undecided untested
    settings: 95% 0.001 0.8 1.25
  What each claim measures: {settings: 30% 80% 0.005}
  Published numbers: {examples: 68 69, settings: 2}
  Intervals:
    settings: 400 95% 15 95% 5% 2.5% 2.5% 2.5%
    simulations: 98% 95% 0.3% 2.5 3.0% 2.0% 3.2%
