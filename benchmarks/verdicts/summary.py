"""What a run found, in a few sentences for a reader who knows only the paper."""

from collections.abc import Iterator

from benchmarks.experiments import _rankings, _standings
from benchmarks.verdicts import wording
from benchmarks.verdicts.adios_claims import ADIOS
from benchmarks.verdicts.claims import Assessment, Summary
from benchmarks.verdicts.judgement import Judgement

_ANSWERS = {
    "supported": "ADIOS beats a plain network (an MLP).",
    "contradicted": "ADIOS loses to a plain network (an MLP).",
    "negligible": "ADIOS and a plain network (an MLP) do about equally well.",
    "undecided": "It is open whether ADIOS beats a plain network (an MLP).",
}
_OTHER_CONTESTS = {
    "mlp-paper": "With the paper's thresholds, it is",
    "matched": "Against an MLP with as many weights, it is",
}


def sentences(judgement: Judgement) -> list[str]:
    """Empty where ADIOS's lead over the MLP has no interval."""
    lead = judgement.claims["mlp"]
    if not (lead.headline and lead.headline.finding.interval):
        return []
    printed = lead.headline.finding.published
    found = [
        _ANSWERS[lead.overall],
        f"Its lead is {_effect(lead, lead.headline)} {wording.basis(lead.headline)}, "
        "as a mean of the paper's five metrics.",
        *([] if printed is None else [f"The paper reports {lead.claim.unit.text(printed)}."]),
    ]
    found += _other_contests(judgement, lead.headline)
    for summary in lead.summaries:
        if summary.kind != "generated" and summary is not lead.headline:
            where = wording.basis(summary).replace("on", "On", 1)
            found.append(f"{where}, its lead over the MLP is {_effect(lead, summary)}.")
            found += _other_contests(judgement, summary)
    return [*found, *_standing(judgement), *_poster(judgement.claims["nearly-all"])]


def _other_contests(judgement: Judgement, lead: Summary) -> Iterator[str]:
    for key, words in _OTHER_CONTESTS.items():
        for other in judgement.claims[key].summaries:
            if other.datasets == lead.datasets:
                yield f"{words} {_effect(judgement.claims[key], other)}."


def _effect(assessment: Assessment, summary: Summary) -> str:
    ends = wording.interval(assessment, summary.finding)
    return f"{assessment.claim.unit.text(summary.finding.effect or 0)} points" + f" ({ends})" * bool(ends)


def _poster(loss: Assessment) -> Iterator[str]:
    if loss.headline and (ends := wording.interval(loss, loss.headline.finding)):
        effect = loss.claim.unit.text(loss.headline.finding.effect or 0)
        yield (
            f"Beside logistic regression on all features, the poster's 100 change the AUC by {effect} "
            f"({ends}), as a mean of three kernels {wording.basis(loss.headline)}."
        )


def _standing(judgement: Judgement) -> Iterator[str]:
    if "leaderboard" in judgement.results.experiments:
        board = _standings.board(judgement.results)
        ranking, n_datasets = _standings.overall(board), len(_rankings.ranked_datasets(board))
        if ranking and ADIOS in (ranks := ranking.mean_ranks) and n_datasets > 1:
            ahead = [method for method, rank in ranks.items() if rank < ranks[ADIOS]]
            takes = "shares" if list(ranks.values()).count(ranks[ADIOS]) > 1 else "takes"
            first = f", and {board.name_of(ahead[0])} is first" if ahead else ""
            yield (
                f"Among {len(ranks)} methods on {n_datasets} datasets, ADIOS {takes} place "
                f"{len(ahead) + 1} by mean rank{first}."
            )
