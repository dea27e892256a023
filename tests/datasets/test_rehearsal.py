"""The rehearsal's generated sources, through the real download and recipes."""

import jsonschema
import numpy as np
import pytest

from benchmarks.config import merged
from scripts.rehearsal import sources
from scripts.rehearsal.__main__ import gaps
from scripts.rehearsal.host import serving
from scripts.rehearsal.labels import label_sets
from scripts.rehearsal.staging import save_encoder, stage
from tests.harness import reference


@pytest.fixture
def rehearsed(made, catalogue, schema, monkeypatch):
    """Downloads are on, and `stage` leaves the dataset no address but the host's."""
    monkeypatch.setenv("ADIOS_OFFLINE", "0")
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def rehearse(name, cut=None, **settings):
        if cut:
            monkeypatch.setitem(sources.SOURCES, name, (sources.SOURCES[name][0], cut))
        with serving() as host:
            entry = merged(catalogue[name], stage(name, catalogue[name], host)) | settings
            jsonschema.Draft202012Validator(schema).validate(entry)
            summary, _ = made(name, **entry)
        assert set(host.requests.values()) == {2}
        assert summary["generated"] and not summary["comparable"]
        return summary

    return rehearse


def shape(summary):
    return summary["rows"], summary["features"], summary["labels"], summary["cardinality"]


@reference.drawn_once
def test_the_final_check_reads_todays_tables_and_names_what_the_reference_lacks():
    found = gaps(reference.drawn())
    assert {"table4 lacks bioasq, br.", "table4-authors lacks sun2012, adios-authors."} < set(found)
    assert "table5 does not rank the methods over five datasets." in found
    assert not [gap for gap in found if gap.startswith("table4") and "delicious" in gap]


def test_label_sets_have_their_sizes_and_reach_every_part():
    sizes, parts = np.arange(60) % 4 + 1, np.split(np.arange(60), 3)
    sets = label_sets(sizes, 50, parts)
    assert [len(labels) for labels in sets] == sizes.tolist()
    assert [set().union(*(sets[row] for row in part)) for part in parts] == [set(range(50))] * 3


@pytest.mark.parametrize(
    ("name", "cut", "expected"),
    [
        ("delicious", 100, (161, 500, 983, 19.0)),
        ("mediamill", 200, (219, 120, 101, 4.5)),
        ("nus-wide", 1000, (269, 500, 81, 2.4)),
    ],
)
def test_the_arff_sources_have_table_2s_shape(rehearsed, name, cut, expected):
    if name == "nus-wide":
        pytest.importorskip("libarchive")
    *counts, labels_a_row = shape(rehearsed(name, cut))
    assert (*counts, pytest.approx(labels_a_row, rel=0.1)) == expected


@pytest.mark.parametrize("name", ["ssfl", "url-reputation"])
def test_the_binary_sources(rehearsed, name):
    summary = rehearsed(name, 1000)
    assert summary["split"] == {"train": 50, "test": 50, "unlabelled": 1000}
    assert 0.25 < summary["positive_share"] < 0.75


def test_bioasq_keeps_the_tenth_with_few_tags(rehearsed):
    pytest.importorskip("gensim")
    summary = rehearsed("bioasq", 5000, dimensions=4, epochs=1, shared_labels=False, max_labels=27_000)
    assert (summary["rows"], summary["cardinality"]) == (236, pytest.approx(4.7, abs=0.2))


@pytest.mark.slow
def test_bioasq_has_table_2s_shape(rehearsed):
    pytest.importorskip("gensim")
    assert shape(rehearsed("bioasq", epochs=1)) == (5906, 500, 4587, pytest.approx(4.7, abs=0.05))


@pytest.mark.slow
def test_sun2012_has_table_2s_shape(rehearsed, tmp_path):
    pytest.importorskip("transformers")
    save_encoder(tmp_path / "encoder")
    summary = rehearsed("sun2012", encoder=str(tmp_path / "encoder"))
    assert shape(summary) == (8333, 1024, 2304, pytest.approx(9.8, abs=0.2))
    assert "1 unreadable picture" in summary["warnings"][0]
