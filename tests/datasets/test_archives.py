from functools import partial

import pytest

from benchmarks.data.archives import extract
from benchmarks.errors import Unavailable, UserError
from scripts.rehearsal import containers

BUILDERS = {
    "a.tar": containers.tar,
    "a.zip": containers.zipped,
    "a.rar": containers.rar,
    "solid.rar": partial(containers.rar, solid=True),
}


@pytest.fixture(params=BUILDERS)
def archive(request, tmp_path):
    if request.param.endswith(".rar"):
        pytest.importorskip("libarchive")
    path = tmp_path / request.param

    def write(members):
        path.write_bytes(BUILDERS[path.name](members))
        return path

    return write


def test_no_member_lands_outside_the_folder(archive, tmp_path):
    path = archive({"../one.txt": b"1", f"{tmp_path}/two.txt": b"2", "..\\three.txt": b"3", "other": b"4"})
    files = extract(path, ["one.txt", "two.txt", "th*.txt"], tmp_path / "out")
    assert [file.read_bytes() for file in files] == [b"1", b"2", b"3"]
    assert set(tmp_path.rglob("*")) == {path, tmp_path / "out", *files}
    assert {file.parent for file in files} == {tmp_path / "out"}


def test_a_cut_archive(archive, tmp_path):
    path = archive({"one.txt": bytes(50_000)})
    path.write_bytes(path.read_bytes()[:20_000])
    with pytest.raises(UserError, match="damaged or cut short"):
        extract(path, ["one.txt"], tmp_path / "out")
    assert not list(tmp_path.glob("out/*"))


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "mine").write_text("mine")
    (tmp_path / "a.tar").write_bytes(containers.tar({"one.txt": str(tmp_path / "mine")}))
    with pytest.raises(UserError, match=r"no file named one\.txt"):
        extract(tmp_path / "a.tar", ["one.txt"], tmp_path / "out")


def test_a_solid_rar_names_the_program_that_it_needs(tmp_path, monkeypatch):
    pytest.importorskip("libarchive")
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "a.rar").write_bytes(containers.rar({"one": b"1", "two": b"2"}, solid=True, method=0x33))
    with pytest.raises(Unavailable, match=r"solid RAR.*apt install unar"):
        extract(tmp_path / "a.rar", ["two"], tmp_path / "out")
