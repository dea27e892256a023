"""The reference run's drawings. Git holds only those that the manual links to, so the tests draw the rest."""

import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from benchmarks.records import locations
from benchmarks.records.results import Results
from benchmarks.report.redraw import redraw
from tests.workflow.project import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
drawn_once = pytest.mark.xdist_group("reference")
_FOLDER = TemporaryDirectory(prefix="reference-")


@cache
def drawn():
    redraw(Results.load(locations.reference()), Path(_FOLDER.name))
    return Path(_FOLDER.name)


def linked():
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    return set(re.findall(r"\]\((?:\.\./)?results/reference/([^)]+)\)", text))


def tracked():
    records = [f"records/{path.name}" for path in locations.reference().glob("records/*")]
    return {"index.json", *records, *linked()}
