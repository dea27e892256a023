"""The manual's snippets run, its links lead somewhere, and the committed tables are the measured ones."""

import re

import pytest

from benchmarks.records import locations, written
from tests.harness import reference
from tests.harness.reference import PAGES
from tests.harness.stated_results import claim
from tests.workflow.project import ROOT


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


@reference.drawn_once
def test_the_committed_tables_are_what_the_committed_records_give():
    drawn = reference.drawn()
    for file in reference.linked():
        if not file.endswith(".png"):  # A picture's bytes depend on the machine.
            assert (drawn / file).read_bytes() == (locations.reference() / file).read_bytes(), file
    lead = f"its lead is {claim('mlp').effect:+.2f} points".replace("-", "−")
    assert lead in (drawn / "report.html").read_text(encoding="utf-8")


def test_git_holds_no_drawing_of_the_reference_that_the_manual_does_not_link_to():
    kept = re.findall(r"(?m)^!/results/reference/(.*\w)$", (ROOT / ".gitignore").read_text(encoding="utf-8"))
    assert set(kept) == reference.linked()


def test_the_reference_runs_list_is_true_of_the_tracked_files():
    folder = locations.reference()
    listed = {name: hashes for group in written.read(folder).values() for name, hashes in group.items()}
    found = {name: [written.hash_of(folder / name)] for name in reference.tracked()}
    assert {name: listed.get(name) for name in found} == found
    assert written.read(folder)["records"].keys() <= found.keys()


def test_the_reference_is_small_and_names_no_local_folder():
    files = [locations.reference() / name for name in reference.tracked()]
    assert len(files) < 300 and sum(path.stat().st_size for path in files) < 25e6
    texts = (path.read_text("utf-8") for path in files if path.suffix in (".json", ".md", ".csv"))
    assert not [text[:60] for text in texts if re.search(r'["\s]/(home|tmp|root|Users|work)/', text)]
