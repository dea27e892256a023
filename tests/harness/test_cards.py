"""Finding the GPUs, and dealing them out. None is needed."""

import pytest

from benchmarks.dag.cards import Cards
from benchmarks.planning import host
from benchmarks.planning.host import VISIBLE_CARDS


@pytest.mark.parametrize(
    ("visible", "torch", "driver", "expected"),
    [
        (None, "2.13.0", "echo GPU-a; echo GPU-b", ("GPU-a", "GPU-b")),
        (None, "2.13.0", "echo No devices were found; exit 6", ()),
        (None, "2.13.0+cpu", "echo GPU-a", ()),
        (None, "2.13.0+rocm7", "exit 1", ("",)),
        ("2, 0", "2.13.0", "echo GPU-a", ("2", "0")),
        ("1,-1,0", "2.13.0", "echo GPU-a", ("1",)),
        ("", "2.13.0", "echo GPU-a", ()),
    ],
)
def test_the_cards_that_a_run_may_use(tmp_path, monkeypatch, visible, torch, driver, expected):
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{driver}\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv(VISIBLE_CARDS, raising=False)
    if visible is not None:
        monkeypatch.setenv(VISIBLE_CARDS, visible)
    monkeypatch.setattr(host.platform, "system", lambda: "Linux")
    monkeypatch.setattr(host.metadata, "version", lambda _: torch)
    assert host.here().cards == expected


def test_each_job_has_its_own_card_and_gives_it_back_when_it_fails():
    cards = Cards(("a", "b"))
    with cards.taken(1, "auto") as first:
        with pytest.raises(MemoryError), cards.taken(1, "cuda") as second:
            raise MemoryError
        with cards.taken(1, "auto") as third, cards.taken(0, "cpu") as none:
            assert [seen[VISIBLE_CARDS] for seen in (first, second, third, none)] == ["a", "b", "b", ""]


def test_the_choice_of_a_cluster_or_of_the_user_stands():
    with Cards(()).taken(1, "auto") as on_a_node, Cards(("a", "b")).taken(2, "cuda:1") as by_number:
        assert on_a_node == by_number == {}
