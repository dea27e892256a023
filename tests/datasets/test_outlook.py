import importlib.util
import socket
import sys

import pytest

from benchmarks.data import needs
from benchmarks.data.outlook import outlook


@pytest.fixture(autouse=True)
def no_sockets(monkeypatch):
    monkeypatch.setattr(socket, "socket", None)


@pytest.fixture
def installed(monkeypatch):
    modules = set()
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: name if name in modules else None)
    return modules


def test_every_catalogue_dataset_has_a_shape_and_a_cost(catalogue, tmp_path):
    for name, entry in catalogue.items():
        found = outlook(name, entry, tmp_path / "cache")
        assert all(found.counts.values()), name
        assert found.disk_mb and found.prepare_seconds and found.prepare_mb
        assert (
            found.available == (entry["role"] == "built-in") == (not found.reason) == (not found.download_mb)
        )
    assert not list(tmp_path.iterdir())


def test_the_cache_then_a_mirror_then_a_host(catalogue, tmp_path, monkeypatch):
    def seen():
        found = outlook("yeast", catalogue["yeast"], tmp_path / "cache")
        return found.available, found.source, found.download_mb

    assert seen() == (False, "", 2.4)
    monkeypatch.setenv("ADIOS_OFFLINE", "0")
    assert seen() == (True, "raw.githubusercontent.com", 2.4)
    monkeypatch.setenv("ADIOS_DATA_MIRROR", str(tmp_path / "mirror"))
    for place in ("mirror", "cache"):
        (tmp_path / place / "yeast").mkdir(parents=True)
        for file in ("yeast.arff", "yeast.xml"):
            (tmp_path / place / "yeast" / file).touch()
        assert seen() == (True, place, 0)


def test_a_login_and_an_extra_are_both_announced(catalogue, tmp_path, installed, supply):
    reason = outlook("bioasq", catalogue["bioasq"], tmp_path / "cache").reason
    for words in ("gensim", "put allMeSH.zip", "login", str(tmp_path / "cache/bioasq")):
        assert words in reason
    supply("bioasq", "allMeSH.zip", b"")
    assert "login" not in outlook("bioasq", catalogue["bioasq"], tmp_path / "cache").reason
    installed.add("gensim")
    assert outlook("bioasq", catalogue["bioasq"], tmp_path / "cache").source == "cache"


def test_labels_alone(catalogue, tmp_path, installed, monkeypatch):
    monkeypatch.setenv("ADIOS_OFFLINE", "0")
    found = outlook("nus-wide", catalogue["nus-wide"], tmp_path)
    assert (found.available, found.labels_only, found.download_mb) == (True, True, 1.1)
    assert list(found.counts.values()) == [269_648, 269_648 - 60_301, None, None, 81, 2.4]
    assert "pip install libarchive-c" in found.reason


def test_an_encoder_needs_its_library_and_its_weights(catalogue, tmp_path, installed, supply, monkeypatch):
    def reason():
        return outlook("sun2012", catalogue["sun2012"], tmp_path / "cache").reason

    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    supply("sun2012", "SUN2012.tar", b"")
    assert "pip install torchvision" in reason()
    installed.add("torchvision")
    versions = {"torch": "2.13.0+cpu", "torchvision": "0.28.0"}
    monkeypatch.setattr(needs.metadata, "version", versions.get)
    monkeypatch.setattr(sys, "platform", "linux")
    assert "the CPU build of torchvision" in reason()
    versions["torchvision"] += "+cpu"
    assert f"put {needs.GOOGLENET_WEIGHTS}" in reason()
    supply("sun2012", needs.GOOGLENET_WEIGHTS, b"")
    assert reason() == ""


def test_a_users_file(tmp_path):
    entry = {"path": str(tmp_path / "a.csv")}
    assert outlook("a", entry, tmp_path).reason == f"{tmp_path / 'a.csv'} is missing."
    (tmp_path / "a.csv").write_bytes(bytes(500_000))
    found = outlook("a", entry, tmp_path)
    assert (found.available, found.source, found.disk_mb, found.counts["rows"]) == (
        True,
        "your files",
        0.5,
        0,
    )


@pytest.mark.parametrize(
    "name", [pytest.param("delicious", marks=pytest.mark.slow), "corel5k", "emotions", "digits"]
)
def test_it_agrees_with_the_prepared_dataset(real, made, catalogue, tmp_path, name):
    counts = outlook(name, catalogue[name], tmp_path).counts
    summary, _ = made(name)
    for key in ("rows", "features", "labels"):
        assert counts[key] == summary[key]
    assert counts["cardinality"] == pytest.approx(summary["cardinality"], abs=0.05)
