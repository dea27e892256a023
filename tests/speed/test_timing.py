import sys

import pytest

from scripts.speed.remote import Failed, remote
from scripts.speed.timing import race, turns


def sides(*names):
    return [f"tests.speed.made_up:{name}" for name in names]


def test_every_other_round_runs_backwards():
    assert turns(3, 3) == [0, 1, 2, 2, 1, 0, 0, 1, 2]


def test_sides_warm_up_then_alternate_and_report_their_median(tmp_path):
    found = race(sides("small", "large"), tmp_path, threads=1, repeats=3)
    assert (tmp_path / "log").read_text() == "SL" + "sl" + "ls" + "sl"
    assert [side["quality"] for side in found] == [{"bytes": 0}, {"bytes": 10**8}]
    for side in found:
        assert len(side["times"]) == 3 and side["seconds"] == sorted(side["times"])[1]


@pytest.mark.skipif(sys.platform != "linux", reason="measured on Linux")
def test_a_peak_counts_neither_the_parent_nor_an_earlier_repeat(tmp_path):
    ballast = b"x" * 300_000_000
    small, large = race(sides("small", "large"), tmp_path, threads=1, repeats=2)
    assert small["peak_mb"] < len(ballast) / 2e6
    assert large["peak_mb"] - small["peak_mb"] == pytest.approx(100, abs=15)


def test_a_broken_side_leaves_the_others_measured(tmp_path):
    broken, small = race(sides("broken", "small"), tmp_path, threads=1, repeats=1)
    assert broken["failed"] == "ValueError: No good."
    assert len(small["times"]) == 1


def test_a_process_gets_its_threads_and_its_death_is_reported():
    with remote("tests.speed.made_up:dying", threads=3) as steps:
        assert set(next(steps)) == {"3"}
        with pytest.raises(Failed, match="status 3"):
            next(steps)
