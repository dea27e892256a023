"""The list of the files that we wrote, whatever happens while we write."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.errors import UserError
from benchmarks.records import written
from tests.outputs.conftest import files, put

OLD = {"a.txt": "old", "sub/b.txt": "old", "sub/gone.txt": "old"}
NEW = {"a.txt": "new", "sub/b.txt": "new", "sub/c.txt": "new"}
ROOT = Path(__file__).parents[2]


def write(folder, texts, group="group"):
    with written.replacing(folder, group) as staging:
        put(staging, texts)


def texts(folder):
    return {name: content.decode() for name, content in files(folder).items() if name != written.LIST}


@pytest.mark.parametrize("step", range(6))
def test_a_command_that_is_killed_at_any_step_can_be_given_again(tmp_path, step):
    write(tmp_path, OLD)
    put(tmp_path, {"sub/mine.txt": "mine"})
    code = f"""
import itertools, os, sys
from pathlib import Path
from benchmarks.records import written
steps = itertools.count()
def die(event, arguments):
    if event in ("os.rename", "os.remove") and ".partial" not in str(arguments[event == "os.rename"]):
        if next(steps) == {step}:
            os._exit(9)
with written.replacing(Path({str(tmp_path)!r}), "group") as staging:
    (staging / "sub").mkdir()
    for name, text in {NEW}.items():
        (staging / name).write_text(text)
    sys.addaudithook(die)
"""
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 9
    write(tmp_path, {"a.txt": "newer"})
    assert texts(tmp_path) == {"a.txt": "newer", "sub/mine.txt": "mine"}


def test_a_full_disk_leaves_the_folder_as_it_was(tmp_path):
    write(tmp_path, OLD)
    before = files(tmp_path)
    with pytest.raises(OSError, match="No space"), written.replacing(tmp_path, "group") as staging:
        put(staging, NEW)
        raise OSError(28, "No space left on device")
    assert files(tmp_path) == before


@pytest.mark.parametrize("name", ["a.txt", "sub/gone.txt", "sub/c.txt", "sub/c.txt/mine.txt"])
def test_what_we_did_not_write_is_neither_replaced_nor_removed(tmp_path, name):
    write(tmp_path, OLD)
    put(tmp_path, {name: "mine"})
    before = files(tmp_path)
    with pytest.raises(UserError, match=name.removesuffix("/mine.txt")):
        write(tmp_path, NEW)
    assert files(tmp_path) == before


def test_only_a_file_of_ours_is_mended_for_being_cut_short(tmp_path):
    write(tmp_path, OLD)
    put(tmp_path, {"a.txt": "ne", "sub/c.txt": "ne"})
    with pytest.raises(UserError, match=r"edited:\n.*c\.txt\nMove"):
        write(tmp_path, NEW)
    (tmp_path / "sub/c.txt").unlink()
    write(tmp_path, NEW)
    assert texts(tmp_path) == NEW


def test_a_link_is_the_users(tmp_path):
    (tmp_path / "a.txt").symlink_to("elsewhere")
    with pytest.raises(UserError, match=r"a\.txt"):
        write(tmp_path, NEW)


def test_groups_keep_each_others_files_and_may_share_one(tmp_path):
    write(tmp_path, {"shared": "1", "first": "1"}, "first")
    write(tmp_path, {"shared": "2", "second": "2"}, "second")
    write(tmp_path, {}, "second")
    assert texts(tmp_path) == {"shared": "2", "first": "1"}
    write(tmp_path, {"shared": "3"}, "first")
    assert texts(tmp_path) == {"shared": "3"}


def test_a_list_that_is_damaged_or_points_outside_vouches_for_nothing(tmp_path):
    put(tmp_path, {"outside": "mine", "out/a.txt": "mine", f"out/{written.LIST}": '{"groups": ['})
    with pytest.raises(UserError, match=r"a\.txt"):
        write(tmp_path / "out", NEW)
    listed = {"groups": {"group": {"../outside": [written.hash_of(tmp_path / "outside")]}}}
    put(tmp_path / "out", {written.LIST: json.dumps(listed)})
    write(tmp_path / "out", {})
    assert (tmp_path / "outside").read_text() == "mine"


def test_two_commands_can_write_into_one_folder_but_not_the_same_files(tmp_path):
    with written.replacing(tmp_path, "group") as staging:
        put(staging, NEW)
        write(tmp_path, {"other": "other"}, "other")
        with pytest.raises(UserError, match="Another command"):
            write(tmp_path, OLD)
    assert texts(tmp_path) == NEW | {"other": "other"}
    assert set(written.read(tmp_path)) == {"group", "other"}
