"""The report: one page that needs no network, no script and no other file."""

import base64
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from PIL import Image

from benchmarks.analysis.comparison import compare
from benchmarks.analysis.shareable import without_folders
from benchmarks.errors import UserError
from benchmarks.experiments import _comparison
from benchmarks.records import storage
from benchmarks.records.results import PROBLEMS, Results
from benchmarks.report import draw, html_gaps, html_tables, html_verdicts
from benchmarks.report.html_provenance import Provenance, made_by, trials
from benchmarks.tables import spreadsheet
from benchmarks.tables.model import Table
from benchmarks.verdicts import summary, wording
from benchmarks.verdicts import tables as verdict_tables
from benchmarks.verdicts.judgement import WORKS, Judgement, of_reference

# In the order shown. Any other figure follows, under its name.
_CAPTIONS = {
    "verdicts": "The paper's claims about ADIOS's lead",
    "figure1": "Figure 1. The networks, as they were trained",
    "figure2": "Figure 2. Macro-F1 as G1 grows, and as the training set shrinks",
    "critical-difference": "Table 5's ranks, and the critical difference between two of them",
    "leaderboard": "The leaderboard: mean rank, and quality against time",
    "dependence": "The gain of one method over another, against the dependence among the labels",
    "ssfl-pipeline": "The poster's four stages",
    "ssfl-rounds": "RankBoost's AUC against its rounds",
    "ssfl-stages": "AUC by stage",
    "ssfl-variance": "The spread of AUC against the number of unlabelled rows",
    "cost": "Each method of Table 4",
}


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    data: str | None  # A PNG in base 64. None if the figure has not been drawn.


@dataclass(frozen=True)
class Opening:
    sentences: list[str]
    picture: Picture
    is_references: bool


@dataclass(frozen=True)
class Duel:
    """A user's method against the best built-in one."""

    sentence: str
    choice: str  # How that one was chosen.
    tables: dict[str, Table]  # By file stem.


def write(results: Results, out: Path) -> None:
    """Write `out/report.html`, with the figures in `out/figures`, and the tables that only it needs.

    The verdicts are on the whole run, whichever rows were chosen for the tables.
    """
    whole = results.whole
    run, gaps = Judgement.of(whole), html_gaps.find(whole)
    try:
        reference = of_reference(whole)
    except UserError as error:
        reference = None
        gaps.insert(0, html_gaps.Gap("damaged", str(error), ["the reference run"]))
    duels = list(_duels(results))
    tables = {stem: table for duel in duels for stem, table in duel.tables.items()}
    tables["verdicts"] = verdict_tables.claims_table(run, reference)
    tables["matches"] = verdict_tables.matches_table(run, reference)
    for earlier in (out / "tables").glob("compare-*"):
        earlier.unlink()
    for stem, table in tables.items():
        draw.write_table(table, stem, out)
    claims = pd.DataFrame(verdict_tables.headlines(run))
    claims["datasets"] = claims["datasets"].map(spreadsheet.as_text)
    storage.write_text(out / "tables" / "claims.csv", claims.to_csv(index=False, float_format="%.6g"))

    done = {entry.path: entry for entry in whole.entries if entry.state == "done"}.values()
    theirs = [entry for entry in done if entry.from_reference] or (
        reference.results.entries if reference else []
    )
    figures = draw.figure_names(results.experiments)
    pictures = {name: _picture(name, out) for name in _CAPTIONS | dict.fromkeys(figures) if name in figures}
    page = (
        _environment(whole)
        .get_template("report.html")
        .render(
            results=whole,
            run=run,
            reference=reference,
            runs=len(done),
            seeds=len({entry.seed for entry in done}),
            folds=len({entry.fold for entry in done}),
            made_by=made_by(entry for entry in done if not entry.from_reference),
            reference_made_by=made_by(theirs),
            generated=[name for name in whole.datasets if whole.role(name) == "generated"],
            warned=[name for name, summary in whole.datasets.items() if summary.get("warnings")],
            untuned=sorted({entry.method for entry in done if entry.record.get("chosen_by") == "default"}),
            partly_tuned=_partly_tuned(results),
            duels=duels,
            opening=_opening(run, reference, out),
            works=WORKS,
            scorecards=html_verdicts.scorecards(run, reference),
            sheets=html_tables.sheets(results, reference.results if reference else None),
            cost=pictures.pop("cost", None),
            pictures=pictures.values(),
            gaps=gaps,
            problems=Counter(gap.state for gap in gaps if gap.state in PROBLEMS),
            provenance=Provenance(whole),
        )
    )
    storage.write_text(out / "report.html", re.sub(r"\n\s+", "\n", page))


def _opening(run: Judgement, reference: Judgement | None, out: Path) -> Opening | None:
    """What this run found, or the reference run where this one is too small to find anything."""
    for earlier in (out / "figures").glob("verdicts.*"):
        earlier.unlink()
    if found := summary.sentences(run):
        draw.write_figure(run.results, "verdicts", out, run)
        return Opening(found, _picture("verdicts", out), False)
    if reference and (found := summary.sentences(reference)):
        return Opening(found, _picture("verdicts", reference.results.folder), True)
    return None


def _duels(results: Results) -> Iterator[Duel]:
    # Leaving a method out of the tables does not excuse it from being the rival.
    entries = [entry for entry in results.whole.entries if entry.dataset in results.datasets]
    everyone = replace(results, entries=entries)
    for method in results.own_methods:
        if method in results.config.get("rows", [method]) and (
            found := _comparison.rival_of(everyone, method)
        ):
            with suppress(UserError):  # It has none of the chosen metrics, as Table 4 says.
                compared = compare(everyone, method, found[0])
                tables = _comparison.tables(everyone, compared)
                named = {f"compare-{method}{suffix}": table for suffix, table in tables.items()}
                yield Duel(_comparison.sentence(everyone, compared), found[1], named)


def _partly_tuned(results: Results) -> dict[str, dict[str, None]]:
    """The methods, by how many of their settings were tried."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for entry in results.main_entries:
        if entry.fold == entry.seed == 0 and (words := trials(results, entry)):
            found[words][results.name_of(entry.method)] = None
    return found


def _environment(results: Results) -> Environment:
    environment = Environment(
        loader=PackageLoader("benchmarks.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "portable": lambda text: without_folders(str(text).replace(f"{results.folder.absolute()}/", "")),
        "lines": lambda text: escape(text).replace(
            "\n", Markup("&#10;")
        ),  # The page's own lose their indent.
        "thousands": "{:,}".format,
        "tails": html_tables.tails,
    }
    environment.globals |= {"words": verdict_tables, "wording": wording, "view": html_verdicts}
    return environment


def _picture(name: str, out: Path) -> Picture:
    caption = _CAPTIONS.get(name, name)
    packed = io.BytesIO()
    try:
        with Image.open(out / "figures" / f"{name}.png") as image:
            # A palette cuts the size to about a third, which keeps the page small enough to commit.
            image.convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE).save(packed, "PNG")
    except OSError:
        return Picture(name, caption, None)
    return Picture(name, caption, base64.b64encode(packed.getvalue()).decode())
