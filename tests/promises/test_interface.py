"""A program written against a release keeps working: the interface in `interface.txt` may only grow."""

from pathlib import Path

import pytest

from tests.promises import interface

RELEASED = Path(__file__).with_name("interface.txt").read_text(encoding="utf-8").splitlines()


def parsed(lines):
    pairs = (line.split(": ") for line in lines)
    return {name: [half.split() for half in words.split("*")] for name, words in pairs}


def broken(released, now):
    now = parsed(now)

    def is_kept(name, positional, named):
        by_position, by_name = now[name]
        return by_position[: len(positional)] == positional and set(named) <= {*by_position, *by_name}

    return [name for name, words in parsed(released).items() if name not in now or not is_kept(name, *words)]


def test_nothing_released_is_gone():
    assert broken(RELEASED, interface.lines()) == []


@pytest.mark.parametrize(
    ("now", "breaks"),
    [
        ("f: X Y Z * k new", False),
        ("f: X Y k *", False),
        ("f: Y X * k", True),
        ("f: X Y *", True),
        ("g: *", True),
    ],
)
def test_only_additions_pass(now, breaks):
    assert bool(broken(["f: X Y * k"], [now])) is breaks
