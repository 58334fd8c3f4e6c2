"""`simgrade simulate`."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from assessments.cli import main

UNEVEN = """\
broker: {type: kafka, partitions: 6}
consumers:
  count: 4
workload:
  - jobs: 1800
    job_time: 300 ms
"""


@pytest.fixture(autouse=True)
def _scenarios(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("four.yaml").write_text(UNEVEN)
    Path("six.yaml").write_text(UNEVEN.replace("count: 4", "count: 6"))


def simulate(*arguments):
    return CliRunner().invoke(main, ["simulate", *arguments], catch_exceptions=False)


def rows(output):
    return [" ".join(line.split()) for line in output.splitlines()]


def test_the_table_words_the_figures_and_leaves_out_what_did_not_happen():
    table = rows(simulate("four.yaml").stdout)
    assert {"Drain time 3 min", "Jobs per consumer 2 × 600, 2 × 300"} <= set(table)
    assert not any(row.startswith("Dead-lettered") for row in table)


def test_several_files_stand_side_by_side():
    table = rows(simulate("four.yaml", "six.yaml").stdout)
    assert table[0] == "four six"
    assert "Drain time 3 min 1 min 30 s" in table


def test_a_further_group_has_a_column_of_its_own():
    Path("two.yaml").write_text(UNEVEN + "groups: {audit: {count: 1}}")
    table = rows(simulate("two.yaml").stdout)
    assert table[0] == "two two: audit"
    assert "Drain time 3 min 9 min" in table


def test_json_is_an_object_for_one_file_and_a_list_for_several():
    figures = json.loads(simulate("four.yaml", "--json").stdout)
    assert (figures["drain_time"], figures["jobs_per_consumer"]) == (180, [600, 600, 300, 300])
    runs = json.loads(simulate("four.yaml", "six.yaml", "--json").stdout)
    assert {run["file"]: run["drain_time"] for run in runs} == {"four.yaml": 180, "six.yaml": 90}


def test_a_timeline_is_written_beside_the_output():
    assert json.loads(simulate("four.yaml", "--json", "--svg", "run.svg").stdout)
    assert "four: Finishes at 3 min" in ElementTree.parse("run.svg").find("{*}title").text


def test_a_run_that_cannot_finish_is_a_result_and_not_an_error():
    Path("poison.yaml").write_text(UNEVEN + "    poison: true\n")
    result = simulate("poison.yaml")
    assert result.exit_code == 0
    assert "Drain time never" in rows(result.stdout)
    assert "delivery limit" in result.stdout


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("count: 4", "count: 0", ["line 3, consumers.count"]),
        ("job_time", "job_tiem", ["line 6, workload[0].job_tiem", "job_time"]),
        ("300 ms", "-3 s", ["line 6, workload[0].job_time", "negative"]),
        ("partitions: 6", "prefetch: 6", ["line 1, broker.prefetch"]),
        ("  count", "\tcount", ["line 3", "tabs"]),
        ("consumers:", "parts:", ["a question, not a scenario"]),
        (UNEVEN, "", ["line 1"]),
    ],
)
def test_bad_input_names_the_file_the_place_and_the_cause(old, new, expected):
    Path("bad.yaml").write_text(UNEVEN.replace(old, new))
    result = simulate("four.yaml", "bad.yaml")
    assert (result.exit_code, result.stdout) == (2, "")
    for words in ["bad.yaml", *expected]:
        assert words in result.stderr


@pytest.mark.parametrize("arguments", [["absent/x.yaml"], ["four.yaml", "--svg", "absent/x.svg"]])
def test_a_path_that_is_not_there_is_named(arguments):
    result = simulate(*arguments)
    assert result.exit_code == 2
    assert f"{arguments[-1]}: No such file" in result.stderr
