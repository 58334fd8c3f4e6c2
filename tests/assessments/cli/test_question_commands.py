import json
import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner

from assessments.cli import main
from tests.assessments.questions.asking import EXAMPLES, LESSON, source

BACKLOG = [
    EXAMPLES / "grading-backlog.yaml",
    *(f"--set={name}={value}" for name, value in LESSON.items()),
]
EVERY_TYPE = EXAMPLES / "every-type.yaml"


def simgrade(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def as_json(*arguments):
    return json.loads(simgrade(*arguments, "--json").stdout)


def test_variant():
    variant = as_json("variant", *BACKLOG)
    assert variant["params"] == {**LESSON, "jobs": 1800}
    assert variant["text"].startswith("1800 jobs sit evenly on 6 partitions.")
    assert [(part["id"], part["type"], part["key"]) for part in variant["parts"]] == [
        ("drain", "duration", 180)
    ]
    assert "Key: 180 s" in simgrade("variant", *BACKLOG).stdout
    assert "<svg" in simgrade("variant", *BACKLOG, "--html").stdout


def test_grade():
    graded = as_json("grade", *BACKLOG, "--answer", "drain=2:15")
    assert graded["score"] == 0
    assert (
        graded["parts"][0].items()
        >= {"status": "wrong", "read_as": "135 s", "mistake": "even-split"}.items()
    )
    assert (
        simgrade("grade", *BACKLOG, "--answer", "drain=3 min").stdout
        == "drain: right, read as 180 s\nScore: 100%\n"
    )


def test_every_key_that_variant_prints_is_right_in_grade():
    parts = as_json("variant", EVERY_TYPE, "--seed", 7)["parts"][:-1]
    assert {"id": "stable", "text": "Stable"} in parts[2]["options"]
    answers = [f"--answer={part['id']}=" + json.dumps(part["key"]).strip('"') for part in parts]
    assert as_json("grade", EVERY_TYPE, "--seed", 7, *answers)["score"] == pytest.approx(8 / 9)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["variant", *BACKLOG, "--set", "gradrs=4"], "no parameter gradrs. Did you mean graders?"),
        (["variant", BACKLOG[0], "--set", "graders"], "NAME=VALUE"),
        (["variant", BACKLOG[0], "--set", "graders=many"], "expected a number"),
        (["grade", *BACKLOG, "--answer", "time=1"], "no part time"),
        (["variant", "missing.yaml"], "missing.yaml: No such file"),
    ],
)
def test_bad_input_exits_2(arguments, cause):
    result = simgrade(*arguments)
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.parametrize("command", ["variant", "grade", "check"])
def test_a_malformed_file_is_named_with_its_line(command, tmp_path):
    (file := tmp_path / "bad.yaml").write_text(source("type: numbr"))
    result = simgrade(command, file)
    assert result.exit_code == 2
    assert "bad.yaml: line 4, parts[0].type: numbr is not known" in result.stderr


def test_check_walks_a_folder_and_says_how_to_reproduce_a_problem(tmp_path):
    top = "params: {x: {choice: [=1/3, 1, 2]}}\ntext: '{{ x * 3 }}'"
    (tmp_path / "unfit.yaml").write_text(source("type: number, answer: =1 / (3 * x - 1)", top=top))
    (tmp_path / "fit.yml").write_text(source("type: number, answer: 1"))
    (tmp_path / "latin.yaml").write_bytes(b"id: caf\xe9")
    (tmp_path / "quiz.yaml").write_text("title: Week 1\nitems: [{question: q}]")
    found = [
        (one["ok"], [p["code"] for p in one["problems"]])
        for one in as_json("check", tmp_path)["questions"]
    ]
    assert found == [(True, []), (False, ["invalid-file"]), (False, ["expression-failed"])]

    result = simgrade("check", tmp_path)
    assert result.exit_code == 1
    pins = shlex.split(result.stdout.splitlines()[-2])
    assert "division by zero" in simgrade("variant", tmp_path / "unfit.yaml", *pins).stderr
    assert simgrade("check", tmp_path / "fit.yml").exit_code == 0


def test_the_file_commands_do_not_load_django():
    program = (
        "import sys; from assessments.cli import main;"
        "main(sys.argv[1:], standalone_mode=False); assert 'django' not in sys.modules"
    )
    run = subprocess.run(
        [sys.executable, "-c", program, "grade", *map(str, BACKLOG)], capture_output=True
    )
    assert run.returncode == 0, run.stderr
