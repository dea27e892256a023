"""The report: one page that needs no network, no script and no other file."""

import base64
import io
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from benchmarks.errors import UserError
from benchmarks.records import storage
from benchmarks.records.results import PROBLEMS, Results
from benchmarks.report import draw, html_gaps, html_tables, html_verdicts
from benchmarks.report.html_provenance import Provenance
from benchmarks.verdicts import tables as verdict_tables
from benchmarks.verdicts.judgement import Judgement, of_reference

# In the order shown. Any other figure follows, under its name.
_CAPTIONS = {
    "figure1": "Figure 1. The networks, as they were trained",
    "figure2": "Figure 2. Macro-F1 as G1 grows, and as the training set shrinks",
    "critical-difference": "Table 5's ranks, and the critical difference between two of them",
    "ssfl-pipeline": "The poster's four stages",
    "ssfl-rounds": "RankBoost's AUC against its rounds",
    "ssfl-stages": "AUC by stage",
    "ssfl-variance": "The spread of AUC against the number of unlabelled rows",
    "cost": "Each method of Table 4",
}
_FOLDERS = re.compile(r"""(?<![^\s'"`(=\[])~?(?:/[^\s/'"`,;:)]+)+(?=/[^\s/])""")


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    data: str | None  # A PNG in base 64. None if the figure has not been drawn.


def write(results: Results, out: Path) -> None:
    """Write `out/report.html`, with the figures that `out/figures` holds, and the verdicts' tables."""
    run, gaps = Judgement.of(results), html_gaps.find(results)
    try:
        reference = of_reference(results)
    except UserError as error:
        reference = None
        gaps.insert(0, html_gaps.Gap("damaged", str(error), ["the reference run"]))
    draw.write_table(verdict_tables.claims_table(run, reference), "verdicts", out)
    draw.write_table(verdict_tables.matches_table(run, reference), "matches", out)

    done = {entry.path: entry for entry in results.entries if entry.state == "done"}.values()
    figures = draw.figure_names(results.experiments)
    pictures = {name: _picture(name, out) for name in _CAPTIONS | dict.fromkeys(figures) if name in figures}
    page = (
        _environment(results)
        .get_template("report.html")
        .render(
            results=results,
            run=run,
            reference=reference,
            runs=len(done),
            seeds=len({entry.seed for entry in done}),
            untuned=sorted({entry.method for entry in done if entry.record.get("chosen_by") == "default"}),
            boards=html_verdicts.boards(run, reference),
            scorecards=html_verdicts.scorecards(run, reference),
            sheets=html_tables.sheets(results, reference.results if reference else None),
            cost=pictures.pop("cost", None),
            pictures=pictures.values(),
            gaps=gaps,
            problems=Counter(gap.state for gap in gaps if gap.state in PROBLEMS),
            provenance=Provenance(results),
        )
    )
    storage.write_text(out / "report.html", re.sub(r"\n\s+", "\n", page))


def _environment(results: Results) -> Environment:
    def portable(text: object) -> str:
        """Messages and settings may name this machine's folders, and the page is passed around."""
        shown = str(text).replace(f"{results.folder.absolute()}/", "")
        return _FOLDERS.sub("…", shown.replace(f"{Path.home()}/", "~/"))

    environment = Environment(
        loader=PackageLoader("benchmarks.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"portable": portable, "thousands": "{:,}".format, "tails": html_tables.tails}
    environment.globals |= {"words": verdict_tables, "view": html_verdicts}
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
