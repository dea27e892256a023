"""Bad input is refused before anything runs, with its cause."""

from collections import OrderedDict

import pytest

from benchmarks import config
from benchmarks.commands.new_baseline import new_baseline
from benchmarks.errors import UserError
from benchmarks.planning.options import to_request
from benchmarks.planning.request import Request


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"suite": "quik"}, "Unknown suite 'quik'. Did you mean 'quick'"),
        ({"suite": "reference"}, "no run writes into results/reference"),
        ({"only": {"datasets": ["delicous"]}}, "Did you mean 'delicious'"),
        ({"only": {"methods": ["FastXML"]}}, "Did you mean 'fastxml'"),
        ({"only": {"experiments": ["tabel4"]}}, "Did you mean 'table4'"),
        ({"only": {"datasets": ["digits"], "methods": ["k-means"]}}, "not of one task"),
        ({"folds": 5, "split": "standard"}, "cannot go with --folds"),
        ({"folds": 5, "only": {"datasets": ["digit-parity"]}}, "test rows are given"),
        ({"split": "standard", "only": {"datasets": ["digits"]}}, "no published split of digits.*bibtex"),
        ({"split": "random", "only": {"datasets": ["digit-parity"]}}, "test rows are given"),
        ({"only": {"datasets": ["digits"], "experiments": ["table4", "ssfl-method"]}}, "for ssfl-method"),
        ({"only": {"datasets": ["digits", "digit-parity"], "experiments": ["table4"]}}, "for digit-parity"),
        ({"only": {"datasets": ["digit-parity"]}, "tuning": {"aim": "p@1"}}, "tuned to their AUC"),
        ({"methods": {"adios-rnd": {"search_space": {"h0": [0]}}}}, "takes no `search_space`"),
        ({"datasets": {"yeast": {"encoder": "x"}}, "only": {"datasets": ["yeast"]}}, "encoder"),
        ({"experiments": {"table3": {"g1_sizes": {"yest": 3}}}}, "Did you mean 'yeast'"),
        ({"experiments": {"table4": {"datasets": ["ssfl"]}}}, "Unknown dataset for table4"),
        ({"sedes": 3}, "Did you mean 'seeds'"),
        ({"seeds": "three"}, "seeds: 'three' is not of type 'integer'"),
        ({"methods": {"plts": {"params": {}}}}, "Did you mean 'plst'"),
        ({"methods": {"br": {"param": {}}}}, "methods.br: .* Did you mean 'params'"),
        ({"methods": {"br": {"estimator": "a.B"}}}, "both define 'br'"),
        ({"methods": {"br": {"borrow": {"method": "adios-rnd"}}}}, "itself borrows"),
        ({"methods": {"../up": {"estimator": "a.B"}}}, "does not match"),
        ({"datasets": {"mine": {"pth": "a.csv"}}}, "Did you mean 'path'"),
        ({"experiments": {"figure2": {"g1_fraction": [0.5]}}}, "Did you mean 'g1_fractions'"),
        ({"experiments": {"figure2": {"g1_fractions": 0.5}}}, "g1_fractions must be like"),
        ({"experiments": {"figure2": {"datasets": ["digts"]}}}, "Did you mean 'digits'"),
        ({"verdicts": {"level": 5}}, "verdicts.level: 5 is greater than"),
        ({"verdicts": {"min_seeds": 1}}, "verdicts.min_seeds: 1 is less than"),
        ({"verdicts": {"stable": "high"}}, "verdicts.stable: 'high' is not of type"),
        ({"verdicts": {"levle": 0.1}}, "Did you mean 'level'"),
    ],
)
def test_a_bad_request_names_its_cause(tmp_path, changes, message):
    with pytest.raises(UserError, match=message):
        Request.build(changes, tmp_path)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "message"), [("a: [", "not valid YAML"), ("- a", "key: value"), ("a: .inf", "finite numbers")]
)
def test_a_bad_configuration_file_is_named(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(UserError, match=f"mine.yaml.*{message}"):
        config.read_changes(tmp_path / "mine.yaml")


def test_paths_in_a_configuration_are_taken_from_its_folder(tmp_path):
    (tmp_path / "mine.yaml").write_text("datasets: {mine: {path: rows.csv, labels: 2}}", encoding="utf-16")
    assert config.read_changes(tmp_path / "mine.yaml")["datasets"]["mine"]["path"] == str(
        tmp_path / "rows.csv"
    )


def test_a_change_to_a_catalogue_entry_keeps_the_rest_of_it(tmp_path):
    request = Request.build({"datasets": {"sun2012": {"encoder": "microsoft/resnet-50"}}}, tmp_path)
    assert request.config["datasets"]["sun2012"]["role"] == "paper"


def test_a_users_file_never_takes_a_catalogue_datasets_name(tmp_path):
    (tmp_path / "yeast.csv").write_text("a,L\n1,1\n")
    request = to_request({"datasets": f"yeast,{tmp_path / 'yeast.csv'}", "labels": "L", "workdir": tmp_path})
    assert request.datasets == ["yeast", "yeast-file"]


def test_two_files_of_one_name_stay_two_datasets(tmp_path):
    def name_of(folder):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "train.csv").write_text("a,L\n1,1\n")
        file = str(tmp_path / folder / "train.csv")
        request = to_request({"datasets": file, "labels": "L", "workdir": tmp_path})
        request.remember()
        return request.datasets[0]

    first, second = name_of("a"), name_of("b")
    assert first == "train" != second
    assert (name_of("a"), name_of("b")) == (first, second)


def test_a_users_experiment_settings_win_over_the_suites(tmp_path):
    (tmp_path / "mine.yaml").write_text("experiments: {figure2: {g1_fractions: [1e-1]}}")
    settings = Request.build(config.read_changes(tmp_path / "mine.yaml"), tmp_path).settings("figure2")
    assert (settings["g1_fractions"], settings["train_fractions"]) == ([0.1], [0.1, 0.4, 1])


@pytest.mark.parametrize("name", ["plst", "adios_mbc", "mine", "../up", "2nd", "ssfl"])
def test_a_new_baseline_overwrites_and_shadows_nothing(tmp_path, name):
    new_baseline("mine", workdir=tmp_path)
    path = tmp_path / "baselines/mine.py"
    path.write_text("# My edits.\n")
    with pytest.raises(UserError, match=r"taken|cannot name"):
        new_baseline(name, workdir=tmp_path)
    assert path.read_text() == "# My edits.\n"


def test_a_users_params_win_over_the_shipped_ones_for_a_dataset(tmp_path):
    entry = {"params": {"n_components": 7}, "datasets": {"bibtex": {"n_components": 9}}}
    methods = Request.build({"methods": {"plst": entry}}, tmp_path).methods
    assert [methods["plst"].fixed(name)["n_components"] for name in ("delicious", "bibtex")] == [7, 9]
    assert methods["mlcs"].fixed("delicious") == {"n_components": 50}


def test_snakemakes_ordered_sections_are_accepted(tmp_path):
    changes = {"experiments": {"ablation": {"variants": [OrderedDict(h0=0)]}}}
    assert Request.build(changes, tmp_path).settings("ablation")["variants"] == [{"h0": 0}]
