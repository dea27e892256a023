"""What the manual shows works, and goes on working. `interface.txt` has what released manuals showed."""

import re
from pathlib import Path

import pytest

from tests.promises import interface

RELEASED = Path(__file__).with_name("interface.txt").read_text(encoding="utf-8").splitlines()


def is_kept(line, offered=interface.offered):
    name, words = line.split(": ")
    positional, named = (half.split() for half in words.split("*"))
    try:
        by_position, every = offered(name)
    except (ImportError, AttributeError, KeyError):
        return False
    # The manual gives Y by position, and scikit-learn calls it y.
    is_in_order = [word.lower() for word in by_position[: len(positional)]] == list(
        map(str.lower, positional)
    )
    return is_in_order and set(named) <= set(every)


def test_nothing_that_a_released_manual_showed_is_gone():
    assert [line for line in RELEASED if not is_kept(line)] == []


def test_the_python_names_in_todays_manual_exist():
    names = {name for page in interface.manual() for name in interface.python_names(page)}
    assert "adios.ADIOSClassifier" in names
    assert [name for name in names if not is_kept(f"{name}: *")] == []


def test_the_options_and_keys_in_the_sentences_of_todays_manual_exist():
    """Its blocks of commands and of YAML are run by the tests of the manual."""
    prose = re.sub(r"```.*?```", "", "\n".join(interface.manual()), flags=re.S)
    spans, offered = re.findall(r"`([^`]+)`", prose), interface.commands_and_keys()
    options = {span.split()[0] for span in spans if re.match(r"--\w", span)} - {"--help"}
    assert "--configfile" in options
    assert options - {word for _, words in offered.values() for word in words} == set()

    keys = [match.groups() for span in spans if (match := re.match(r"(\w+)\.(\w+)($|:)", span))]
    keys = [(f"config.{section}", key) for section, key, _ in keys if key not in ("yaml", "py", "json")]
    assert [pair for pair in keys if pair[0] in offered and pair[1] not in offered[pair[0]][1]] == []


def test_only_what_a_page_shows_is_promised():
    page = "```python\nfrom adios import ADIOSClassifier\nADIOSClassifier(h0=8).save(file)\n```\n`--tune`"
    shown = interface.shown([page, "`adios-bench plots --style FILE`, with no dropout."])
    assert shown == {
        "adios.ADIOSClassifier": ([], {"h0"}),
        "adios.ADIOSClassifier.save": (["path"], set()),
        "adios-bench plots": (["results"], {"--style"}),
    }


@pytest.mark.parametrize(
    ("now", "kept"),
    [
        ({"f": (["X", "Y", "Z"], ["X", "Y", "Z", "k", "new"])}, True),
        ({"f": (["X", "Y", "k"], ["X", "Y", "k"])}, True),
        ({"f": (["Y", "X"], ["Y", "X", "k"])}, False),
        ({"f": (["X", "Y"], ["X", "Y"])}, False),
        ({}, False),
    ],
)
def test_only_additions_pass(now, kept):
    assert is_kept("f: X Y * k", now.__getitem__) is kept
