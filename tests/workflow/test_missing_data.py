"""Datasets that cannot be had, or are faulty."""

from tests.workflow.project import Project, trained


def test_with_no_data_the_built_in_runs_and_says_so(tmp_path):
    project = Project(tmp_path)
    printed = project.run("--methods", "prior", "--experiments", "table2,table4")
    assert {key[1] for key in project.metrics("results/quick")} == {"digits"}
    assert "Not run: delicious is not available" in printed
    assert "delicious.arff" in printed and "ADIOS_DATA_MIRROR" in printed
    assert "The built-in digits ran instead" in printed


def test_a_dataset_asked_for_by_name_is_an_error_and_is_sought_again(tmp_path):
    project = Project(tmp_path)
    printed = project.run("--datasets", "bioasq,emotions", "--methods", "prior", status=1)
    assert "allMeSH.zip" in printed and not trained(printed)
    assert "Nothing has been run" in project.cli("status")

    project.write("data/downloads/emotions/emotions.arff", "not the real file")
    assert "Wrong checksum" in project.run("--datasets", "emotions", status=1)


def test_infinite_features_are_one_message(tmp_path):
    project = Project(tmp_path)
    project.write("bad.csv", "a,L1,L2\n" + "1,0,1\n" * 20 + "inf,1,0\n")
    printed = project.run("--datasets", "bad.csv", "--labels", "L*", status=1)
    assert printed.count("Error:") == 1 and "line 22" in printed
