import csv
import gzip
import importlib.util
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from benchmarks.data.catalogue import entry_for_file, own_files, recipe_module, resolve_paths, with_relatives
from benchmarks.errors import UserError


def test_every_entry_fits_the_schema_and_has_a_recipe(catalogue, schema):
    validator = jsonschema.Draft202012Validator(schema)
    for entry in catalogue.values():
        validator.validate(entry)
        assert importlib.util.find_spec(recipe_module(entry))
        assert entry.keys() >= {"task", "role", "credit"}
        if entry["role"] == "stand-in":
            assert catalogue[entry["stands_in_for"]]["role"] == "paper"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"pth": "a.csv"}, schema)


def test_the_pins_are_the_mirrors(catalogue, mirror):
    with (mirror / "sources.tsv").open() as file:
        pins = {row["file"]: row for row in csv.DictReader(file, delimiter="\t")}
    listed = {
        f"{name}/{file}": spec
        for name, entry in catalogue.items()
        for source in entry.get("sources", [])
        for file, spec in source["files"].items()
    }
    assert len(listed.keys() & pins.keys()) == 65
    for key in listed.keys() & pins.keys():
        assert listed[key]["sha256"] == pins[key]["sha256"]
        assert listed[key].get("urls", [""]) == [pins[key]["url"] or ""]


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("catalogue", "numpy"),
        ("outlook", "numpy"),
        ("store", "benchmarks.data.readers"),
        ("prepare", "gensim"),
    ],
)
def test_imports_stay_narrow(module, unwanted):
    code = f"import sys, benchmarks.data.{module}; print({unwanted!r} in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("content", "task"),
    [
        ("+1 1:1 4:0.5\n-1 2:1 # a comment\n1\n", "binary"),
        ("spam 1:1\nham 2:1\n", "binary"),
        ("0,1 1:1\n1 2:1\n", "multilabel"),
        ("0 1:1\n1 2:1\n2 1:1\n", "multilabel"),
        ("0 1:1\n 2:1\n1 1:1\n", "multilabel"),
        ("2 3 2\n0 1:1\n1 2:1\n", "multilabel"),
        ("a,b\n1,0\n", "multilabel"),
    ],
)
def test_a_files_task(tmp_path, content, task):
    path = tmp_path / "my data $(1).txt.gz"
    path.write_bytes(gzip.compress(content.encode()))
    assert entry_for_file(path, None) == ("my-data-1", {"task": task, "role": "own", "path": str(path)})
    assert entry_for_file(path, "3")[1]["task"] == "multilabel"


def test_relatives_are_a_family_and_what_a_stand_in_stands_for(catalogue):
    found = with_relatives(["corel5k", "mediamill-part", "yeast"], catalogue)
    assert set(found) == {"corel5k", "corel16k001", "mediamill", "mediamill-part", "yeast"}


def test_a_missing_file(tmp_path):
    with pytest.raises(UserError, match=r"no file .*absent\.csv"):
        entry_for_file(tmp_path / "absent.csv", None)


def test_paths_are_resolved_and_nothing_else_is_touched():
    entry = {"train": ["a.arff", "/b.arff"], "test": "c.arff", "labels": "l.xml", "group": "g"}
    assert resolve_paths(entry, Path("/base")) == {
        "train": ["/base/a.arff", "/b.arff"],
        "test": "/base/c.arff",
        "labels": "/base/l.xml",
        "group": "g",
    }
    assert resolve_paths({"labels": "L*"}, Path("/base")) == {"labels": "L*"}


@pytest.mark.parametrize("xml", ["scene.xml", "Scene.XML", "scene-train.xml.gz"])
def test_own_files_include_the_xml_that_the_reader_would_use(tmp_path, xml):
    for name in ("scene-train.arff.gz", xml, "other.xml", "s.xml"):
        (tmp_path / name).touch()
    files = own_files({"path": str(tmp_path / "scene-train.arff.gz")})
    assert [file.name for file in files] == ["scene-train.arff.gz", xml]
