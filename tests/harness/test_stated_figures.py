"""Every figure in the README and the docs is held to its cell of the reference, or is declared to be none.

After an edit to a page, put a result of the reference in `stated_results.py`, and any other figure in
`other_figures.yaml`. After a new reference run, the failures give each passage as it must now read.
"""

import re
from collections import Counter
from pathlib import Path

import pytest
import yaml

from tests.harness import reference, stated_results
from tests.harness.figures import Result, figures, sections, unaccounted
from tests.workflow.project import ROOT

pytestmark = reference.drawn_once

KINDS = {"settings", "examples", "data", "published", "timings", "other runs", "simulations"}
# That loader keeps 0.10 as text.
OTHERS = yaml.load(Path(__file__).with_name("other_figures.yaml").read_text("utf-8"), yaml.BaseLoader)
SECTIONS = {
    (page.relative_to(ROOT).as_posix(), heading): text
    for page in reference.PAGES
    for heading, text in sections(page.read_text(encoding="utf-8")).items()
}
PAGES = list(dict.fromkeys(page for page, _ in SECTIONS))


def passages(place):
    return list(stated_results.PASSAGES.get(place, list)())


def check(place, text, held):
    page, heading = place
    declared = [listed.split() for listed in OTHERS.get(page, {}).get(heading, {}).values()]
    found = unaccounted(text, held)
    stated, known = Counter(found), Counter(figure for listed in declared for figure in listed)
    assert stated == known, f"Nothing holds {list(stated - known)}. No longer stated: {list(known - stated)}."
    for listed in declared:
        remaining = iter(found)
        assert all(figure in remaining for figure in listed), f"Not in the page's order: {listed}"


@pytest.mark.parametrize("place", SECTIONS, ids=": ".join)
def test_every_figure_is_accounted_for(place):
    check(place, SECTIONS[place], passages(place))


def test_nothing_is_held_for_a_section_that_is_gone_or_under_an_unknown_kind():
    declared = {(page, heading): kinds for page in OTHERS for heading, kinds in OTHERS[page].items()}
    assert not (declared.keys() | stated_results.PASSAGES.keys()) - SECTIONS.keys()
    assert {kind for kinds in declared.values() for kind in kinds} <= KINDS


def test_no_result_is_typed_in():
    source = Path(stated_results.__file__).read_text(encoding="utf-8")
    assert not re.findall(r"""Result\([-+"'\d.]+\)""", source)


@pytest.mark.parametrize("page", PAGES)
def test_a_change_to_any_decimal_is_noticed(page):
    for place in (place for place in SECTIONS if place[0] == page):
        text, held = SECTIONS[place], passages(place)
        for decimal in re.finditer(r"(?<![\w.§])\d+\.\d*(\d)(?![\w]|\.\d)", text):
            start, end = decimal.span(1)
            with pytest.raises(AssertionError):
                check(place, f"{text[:start]}{(int(decimal[1]) + 1) % 10}{text[end:]}", held)


@pytest.mark.parametrize(
    "added",
    [
        "It leads by 1.4.",
        "By 3pp.",
        "Its P@1 is `70.1`.",
        "In 12% of rows.",
        "Three times as fast.",
        "**supported**",
    ],
)
def test_a_new_figure_is_noticed_even_if_some_table_has_it(added):
    place = "README.md", "What we found"
    with pytest.raises(AssertionError, match="Nothing holds"):
        check(place, f"{SECTIONS[place]} {added}", passages(place))


@pytest.mark.parametrize(
    ("place", "first", "second"),
    [
        (("README.md", "What we found"), "mlp-authors", "adios-authors"),
        (("README.md", "What we found"), "maF1", "miF1"),
        (("docs/findings.md", "Other datasets"), "`mediamill-part`", "`pubmed`"),
    ],
)
def test_true_figures_under_the_wrong_name_are_noticed(place, first, second):
    other = {first: second, second: first}
    swapped = re.sub(f"(?<= )({first}|{second})(?= )", lambda name: other[name[0]], SECTIONS[place])
    with pytest.raises(AssertionError, match="The reference gives this"):
        check(place, swapped, passages(place))


def test_a_change_to_the_reference_is_noticed(monkeypatch):
    place, table = ("docs/findings.md", "The paper's claims"), stated_results.table
    moved = table("verdicts").assign(Effect=table("verdicts").Effect + 0.01)
    monkeypatch.setattr(stated_results, "table", lambda stem: moved if stem == "verdicts" else table(stem))
    with pytest.raises(AssertionError, match="The reference gives this"):
        check(place, SECTIONS[place], passages(place))


@pytest.mark.parametrize("text", ["It is 15.", "It is 5.2.", "It is 5,000.", "It is −5."])
def test_a_passage_does_not_hold_part_of_a_longer_figure(text):
    assert unaccounted("It is 5.", [f"{Result(5)}"]) == []
    with pytest.raises(AssertionError):
        unaccounted(text, [f"{Result(5)}"])


def test_names_and_places_are_no_figures():
    text = "Table 4 and §5.3 (2016) give P@5 and maF1 on `20ng`, in 0.2.0: −1.5, 1,000 and 7%."
    assert figures(text) == ["−1.5", "1,000", "7%"]
