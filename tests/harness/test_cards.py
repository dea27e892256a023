"""Finding the GPUs, dealing them out, and starting jobs as each system wants. No GPU is needed."""

import pytest

from benchmarks.dag import children
from benchmarks.dag.cards import Cards
from benchmarks.planning import host
from benchmarks.planning.host import VISIBLE_CARDS

# As PyTorch answers for a card that its build has no code for.
TORCH = """
import os

def ones(*_, device):
    if os.environ.get("CUDA_VISIBLE_DEVICES") == "GPU-old":
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")
    return type("Tensor", (), dict.fromkeys(["__matmul__", "sum", "item"], lambda self, *_: self))()
"""


@pytest.mark.parametrize(
    ("visible", "torch", "driver", "expected"),
    [
        (None, "2.13.0", "echo GPU-a; echo GPU-b", ("GPU-a", "GPU-b")),
        (None, "2.13.0", "echo GPU-old; echo GPU-b", ("GPU-b",)),
        (None, "2.13.0", "echo GPU-old", ()),
        (None, "2.13.0", "echo No devices were found; exit 6", ()),
        (None, "2.13.0+cpu", "echo GPU-a", ()),
        (None, "2.13.0+rocm7", "exit 1", ("",)),
        ("2, 0", "2.13.0", "echo GPU-a", ("2", "0")),
        ("1,-1,0", "2.13.0", "echo GPU-a", ("1",)),
        ("", "2.13.0", "echo GPU-a", ()),
    ],
)
def test_the_cards_that_a_run_may_use(tmp_path, monkeypatch, capfd, visible, torch, driver, expected):
    (tmp_path / "torch.py").write_text(TORCH)
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{driver}\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    for name in "PATH", "PYTHONPATH":
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.delenv(VISIBLE_CARDS, raising=False)
    if visible is not None:
        monkeypatch.setenv(VISIBLE_CARDS, visible)
    monkeypatch.setattr(host.platform, "system", lambda: "Linux")
    monkeypatch.setattr(host.metadata, "version", lambda _: torch)
    assert host.usable_cards.__wrapped__() == expected
    told = (
        "without the GPU GPU-old, since PyTorch cannot run on it: RuntimeError: CUDA error: no kernel image"
    )
    assert (told in capfd.readouterr().err) == ("old" in driver)


def test_each_job_has_its_own_card_and_gives_it_back_when_it_fails():
    cards = Cards(lambda: ("a", "b"))
    with cards.taken(1, "auto") as first:
        with pytest.raises(MemoryError), cards.taken(1, "cuda") as second:
            raise MemoryError
        with cards.taken(1, "auto") as third, cards.taken(0, "cpu") as none:
            assert [seen[VISIBLE_CARDS] for seen in (first, second, third, none)] == ["a", "b", "b", ""]


def test_the_choice_of_a_cluster_or_of_the_user_stands():
    with (
        Cards(tuple).taken(1, "auto") as on_a_node,
        Cards(lambda: ("a", "b")).taken(2, "cuda:1") as by_number,
    ):
        assert on_a_node == by_number == {}


def test_on_macos_no_job_is_forked_and_accelerate_keeps_to_its_threads(tmp_path, monkeypatch):
    contexts, get_context = [], children.multiprocessing.get_context
    monkeypatch.setattr(children.os, "environ", children.os.environ.copy())
    monkeypatch.setattr(
        children.multiprocessing, "get_context", lambda k: contexts.append(k) or get_context(k)
    )
    with monkeypatch.context() as patch:
        patch.setattr(children.sys, "platform", "darwin")
        children.warm(["torch"])
    assert children.Child("job", tmp_path / "log").call("os:getenv", "VECLIB_MAXIMUM_THREADS") == "1"
    assert contexts == ["spawn"]
