"""The manual's snippets run, its links lead somewhere, and the committed figures are the measured ones."""

import re
from statistics import fmean

import pandas as pd
import pytest

from benchmarks.analysis.frame import Frame
from benchmarks.records import locations
from benchmarks.records.results import Results
from benchmarks.report.redraw import redraw
from tests.workflow.project import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def run_snippets(page):
    text, names = (ROOT / "docs" / page).read_text(encoding="utf-8"), {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names)
    return names


def test_the_python_pages_snippets_run_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = run_snippets("python.md")
    assert names["micro_f1"](names["Y_test"], names["predicted"]) > 0.4


def test_the_poster_pages_snippets_run_in_order():
    names = run_snippets("poster.md")
    assert names["svm"].score(names["features"].transform(names["X_test"]), names["y_test"]) > 0.8


def test_the_snippets_beyond_the_papers_run():
    names = run_snippets("beyond.md")
    assert names["model"].score(names["X"][300:], names["Y"][300:]) > 0.3
    assert names["features"].shape == (400, 10)


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors_of(target), f"{file}#{anchor}"


def test_the_committed_tables_are_what_the_committed_records_give(tmp_path):
    reference = locations.reference()
    redraw(Results.load(reference), tmp_path)
    tables = sorted(f"tables/{path.name}" for path in (tmp_path / "tables").iterdir())
    assert tables == sorted(f"tables/{path.name}" for path in (reference / "tables").iterdir())
    for file in ["metrics.csv", *(name for name in tables if name.endswith(".md"))]:
        assert (tmp_path / file).read_bytes() == (reference / file).read_bytes(), file
    loss = -pd.read_csv(reference / "tables/claims.csv", index_col="key").effect["nearly-all"]
    assert f"change the AUC by −{loss:.4f}" in (tmp_path / "report.html").read_text(encoding="utf-8")


def rows_of(text):
    """The rows of Markdown tables that hold measurements."""
    cells = (line.replace("*", "").replace("`", "").split("|")[1:-1] for line in text.splitlines())
    rows = (tuple(cell.strip() for cell in row) for row in cells)
    return {row for row in rows if len(row) > 3 and re.match(r"[+−]?\d+\.\d\d", row[1])}


def test_the_readmes_table_is_the_reference_runs():
    shown = rows_of((ROOT / "README.md").read_text(encoding="utf-8").split("### Other datasets")[0])
    table = (locations.reference() / "tables/table4.md").read_text(encoding="utf-8")
    assert len(shown) >= 14
    assert shown <= rows_of(table.split("### delicious")[1].split("###")[0])


def test_the_readmes_verdicts_are_the_reference_runs():
    readme = (ROOT / "README.md").read_text("utf-8").replace("−", "-")
    shown = re.findall(r"^\| (.+?) \| \*\*([a-z ]+)\*\* \| (.+)", readme, re.MULTILINE)
    claims = pd.read_csv(locations.reference() / "tables/claims.csv", index_col="claim")
    assert len(shown) >= 5
    for name, word, effect in shown:
        claim = claims.loc[name]
        assert word == claim.verdict
        assert (
            claim.unit != "points" or f"{claim.effect:+.2f} ({claim.low:+.2f} to {claim.high:+.2f})" in effect
        )


def test_the_readmes_sentences_hold_in_the_reference_run():
    tables = locations.reference() / "tables"
    claims, matches = pd.read_csv(tables / "claims.csv", index_col="key"), pd.read_csv(tables / "matches.csv")
    readme = " ".join((ROOT / "README.md").read_text(encoding="utf-8").split())
    assert f"recover {claims.effect['stable']:.0f}% of G1" in readme
    assert f"has it {claims.paper['mlp']:.1f} points ahead" in readme
    undecided = claims.query("verdict == 'undecided' and unit == 'points'")
    assert len(undecided) == 4 and (undecided.high < 1).all()
    gaps = matches.query("Block == 'Table 4, delicious' and Row == 'adios-mbc'")["Diff."]
    assert len(gaps) == 5 and (gaps.astype(float).abs() < 1).all()


def test_the_readmes_effects_on_other_data_are_the_reference_runs():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    shown = [line.split("|")[2:-1] for line in readme.splitlines() if line.startswith("| Over ")]
    verdicts = pd.read_csv(locations.reference() / "tables/verdicts.csv")
    means = verdicts[verdicts.Test.str.startswith("Mean")]
    claims = ("ADIOS beats an MLP:", "ADIOS beats an MLP under", "ADIOS beats an MLP of", "A learned")
    datasets = ("19 other datasets", "mediamill-part (stand-in)", "pubmed (stand-in)")
    for claim, cells in zip(claims, shown, strict=True):
        rows = means[means.Block.str.startswith(claim)].set_index("Dataset")
        for dataset, cell in zip(datasets, cells, strict=True):
            interval = rows.Interval[dataset].lstrip("'")
            bold = "**" * (interval.count("+") != 1)
            effect = f"{rows.Effect[dataset]:+.2f}".replace("-", "−")
            assert cell.strip() == f"{bold}{effect} ({interval}){bold}"


def test_the_readmes_findings_on_other_data_hold_in_the_reference_run():
    tables, readme = locations.reference() / "tables", (ROOT / "README.md").read_text(encoding="utf-8")
    verdicts = pd.read_csv(tables / "verdicts.csv")
    best = verdicts[
        verdicts.Block.str.startswith("ADIOS-MBC is best") & verdicts.Test.str.startswith("Least")
    ]
    decided = best.query("Verdict in ('supported', 'contradicted')").set_index("Dataset").Verdict
    assert decided.to_dict() == {"bibtex (other)": "contradicted", "stackex-cooking (other)": "contradicted"}
    gains = pd.read_csv(tables / "leaderboard-dependence.csv")["95% interval"].dropna()
    assert len(gains) == 3 * 22 and gains.str.startswith(("−", "-")).all()
    p_values = re.findall(r"Its p[ |]+([\d.]+)", (tables / "leaderboard-dependence.md").read_text("utf-8"))
    assert f"with p = {min(p_values)}" in readme


def test_the_manuals_leaderboard_is_the_reference_runs():
    tables = locations.reference() / "tables"
    manual = " ".join(" ".join(page.read_text(encoding="utf-8") for page in PAGES).split())
    board = pd.read_csv(tables / "leaderboard.csv", index_col="Method").query("Block == 'All datasets'")
    ranks, times = board.Rank[board.Time.notna()].astype(float), board.Time.dropna()
    assert (len(ranks), ranks.idxmin(), times.idxmax()) == (14, "adios-plus", "adios-plus")
    assert list(ranks.rank(method="min")[["mlp", "adios-mbc"]]) == [3, 3]
    assert f"less than {float(board.Rank['Critical difference']):.1f} apart" in manual
    assert f"mean rank of {ranks.min():.1f}" in manual
    assert f"by {board.Quality['adios-plus'] - board.Quality['adios-mbc']:.1f} points of quality" in manual
    assert round(times["adios-plus"] / times["adios-mbc"]) == 3
    pairs = pd.read_csv(tables / "leaderboard-pairs.csv", index_col="Method")
    wins = [pairs[str(pairs["No."][rival])]["adios-mbc"].split("–")[0] for rival in ("br", "mlp-matched")]
    assert "BR on {} of the 18, and the MLP of its size on {}.".format(*wins) in manual


def test_the_readmes_sentences_on_the_poster_hold_in_the_reference_run():
    results, tables = Frame.load(locations.reference()), locations.reference() / "tables"
    effects = pd.read_csv(tables / "claims.csv", index_col="key").effect
    readme = (ROOT / "README.md").read_text(encoding="utf-8")

    def auc(method):
        return fmean(
            results.fits("ssfl-baselines").where(dataset="phishing-urls", method=method).values("auc")
        )

    assert f"Three kernels lose {-effects['nearly-all']:.4f}" in readme
    neural = pd.read_csv(tables / "verdicts.csv").query("Test == 'neural-20-20'").Effect.item()
    assert f"loses only {-neural:.4f}" in readme
    assert f"is {effects['variance']:.1f} times as large" in readme
    assert auc("kernel-plus") >= auc("sparse-logistic")


def test_the_tables_beyond_the_papers_are_the_reference_runs():
    shown = rows_of((ROOT / "docs/beyond.md").read_text(encoding="utf-8"))
    tables = "\n".join(path.read_text(encoding="utf-8") for path in locations.reference().glob("tables/*.md"))
    assert len(shown) >= 8
    assert shown <= rows_of(tables)


def test_the_forests_beside_the_literature_are_the_reference_runs():
    page = (ROOT / "docs/literature.md").read_text(encoding="utf-8").split("## Random forests")[1]
    shown = dict(re.findall(r"`([\w-]+)` \| [\d.]+ / [\d.]+ \| ([\d.]+ / [\d.]+) \|", page))
    scores = pd.read_csv(locations.reference() / "tables/leaderboard-datasets.csv", index_col="Block")
    ours = scores.query("Method == 'random-forest'")
    assert len(shown) == 15
    assert shown == {name: f"{ours.miF1[name]:.1f} / {ours.maF1[name]:.1f}" for name in shown}


def test_the_reference_is_small_and_names_no_local_folder():
    untracked = (".html", ".pdf")
    files = [path for path in locations.reference().rglob("*.*") if path.suffix not in untracked]
    assert len(files) < 200 and sum(path.stat().st_size for path in files) < 15e6
    texts = (path.read_text("utf-8") for path in files if path.suffix in (".json", ".md", ".csv"))
    assert not [text[:60] for text in texts if re.search(r'["\s]/(home|tmp|root|Users|work)/', text)]
