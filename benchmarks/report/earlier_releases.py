"""What releases 0.1 and 0.2 drew. They kept no list of their files."""

from itertools import product

from benchmarks.records.results import Results

_TABLES = """
    ablation ablation-effects ablation-plus ablation-plus-effects ablation-thresholds chains chains-effects
    figure1 figure2 known-labels known-labels-effects leaderboard leaderboard-datasets leaderboard-dependence
    leaderboard-pairs matches ssfl-baselines ssfl-method ssfl-plus ssfl-stages ssfl-variance stability
    table1 table2 table3 table4 table4-labels table4-ranking table4-thresholds table5 table5-plus
    targets targets-effects verdicts
"""
_FIGURES = """
    cost critical-difference dependence figure1 figure2 leaderboard
    ssfl-pipeline ssfl-rounds ssfl-stages ssfl-variance verdicts
"""


def drawings(results: Results) -> list[str]:
    """Every file that they may have drawn from these results."""
    duels = [f"compare-{method}{end}" for method in results.own_methods for end in ("", "-across", "-labels")]
    stems = [
        stem for stem in _TABLES.split() if stem.startswith((*results.experiments, "matches", "verdicts"))
    ]
    tables = product([*stems, *duels], ("md", "tex", "csv"))
    figures = product(_FIGURES.split(), ("png", "pdf"))
    return [
        "metrics.csv",
        "report.html",
        "tables/claims.csv",
        *(f"tables/{stem}.{suffix}" for stem, suffix in tables),
        *(f"figures/{stem}.{suffix}" for stem, suffix in figures),
    ]
