"""All the verdicts on one results folder."""

from functools import cached_property

from benchmarks.analysis.frame import Frame
from benchmarks.analysis.ranks import Contest
from benchmarks.tables import say
from benchmarks.verdicts import adios_claims, poster_claims
from benchmarks.verdicts.claims import assess
from benchmarks.verdicts.matches import match

WORKS = {"ADIOS": adios_claims.CLAIMS, "The SSFL poster": poster_claims.CLAIMS}


class Judgement:
    def __init__(self, frame: Frame) -> None:
        self.frame, self.rules = frame, frame.rules
        self.claims = {claim.key: assess(frame, claim) for claims in WORKS.values() for claim in claims}
        self.matches = match(frame)

    @property
    def has_effects(self) -> bool:
        """Whether the run measures anything that a claim is about."""
        return any(assessment.summaries for assessment in self.claims.values())

    @property
    def has_verdicts(self) -> bool:
        return any(assessment.has_intervals for assessment in self.claims.values())

    @property
    def is_partial(self) -> bool:
        return any(each.finding.is_partial for claim in self.claims.values() for each in claim.summaries)

    @property
    def has_matches(self) -> bool:
        return any(cell.ours is not None for cell in self.matches)

    @cached_property
    def summary(self) -> str:
        """For a reader who knows only the paper. Empty where ADIOS's lead over the MLP has no interval."""
        headline = self.claims["mlp"].headline
        if not (headline and headline.finding.intervals):
            return ""
        contest = Contest.of_leaderboard(self.frame) if "leaderboard" in self.frame.experiments else None
        return say("summary.found", self.claims, contest, self.is_partial)
