"""Drawing from a stored run: where it may go, and what it shows of data that is gone."""

import pytest

from benchmarks.analysis.frame import Frame
from benchmarks.errors import UserError
from benchmarks.experiments import load
from benchmarks.planning.availability import Availability
from benchmarks.planning.request import Request
from benchmarks.records import formats, locations
from benchmarks.records.results import Results
from benchmarks.report.redraw import redraw


def test_another_runs_folder_is_not_drawn_over(tmp_path):
    (tmp_path / formats.INDEX).write_text("{}")
    with pytest.raises(UserError, match="holds another run"):
        redraw(Results.load(locations.reference()), tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [formats.INDEX]


def test_datasets_that_are_gone_are_drawn_with_one_heading_each(tmp_path):
    index = formats.read_index(locations.reference())
    index["datasets"] = {
        name: {key: summary[key] for key in ("name", "task", "role")} | {"unavailable": "Gone."}
        for name, summary in index["datasets"].items()
    }
    index["cells"] = [cell | {"stale": "Gone.", "withdrawn": True} for cell in index["cells"]]
    results = Results.from_index(locations.reference(), index)
    redraw(results, tmp_path)
    headings = {
        stem: [block.heading.text for block in table.blocks if block.heading]
        for experiment in results.experiments
        for stem, table in load(experiment).tables(Frame.of(results)).items()
    }
    assert "delicious (unavailable)" in headings["table4"]
    assert [stem for stem, texts in headings.items() if len(set(texts)) < len(texts)] == []


def test_a_missing_file_is_named(tmp_path):
    path = tmp_path / "My Songs.arff"
    request = Request.build({"suite": "demo", "datasets": {"songs": {"path": str(path)}}}, tmp_path)
    listed = Availability(request, {"datasets": {"songs": {"unavailable": "Earlier."}}}, asks=False).listed
    assert listed["songs"]["unavailable"] == "My Songs.arff is missing."
