import json
import os
import socket
import subprocess

import pytest

from prunecv.cli import main, parser
from prunecv.settings import Settings
from tests.browser.harness import FROM_CHECKOUT, ROOT
from tests.questions.writing import LOST_COUNT


def run(*arguments, **variables):
    command, environment = [*FROM_CHECKOUT, *arguments], {**os.environ, **variables}
    return subprocess.run(
        command, env=environment, cwd=ROOT, capture_output=True, text=True, timeout=60
    )


def test_lists_have_the_slug_first(capsys):
    assert main(["list", "families"]) == main(["list", "sets"]) == 0
    slugs = {line.split()[0] for line in capsys.readouterr().out.splitlines()}
    assert slugs >= {
        "pooled-error",
        "pooled-vs-mean",
        "choose-size",
        "audit-procedure",
        "choosing-a-tree",
    }


def test_the_documented_set_passes_the_check_and_exports(tmp_path, capsys):
    example = (ROOT / "docs/problem-sets.md").read_text().split("```toml\n")[1].split("```")[0]
    source, output = tmp_path / "set.toml", tmp_path / "set.json"
    source.write_text(example, encoding="utf-8-sig")
    assert main(["check", str(source)]) == 0
    assert capsys.readouterr().out == f"{source}: valid, with 3 problems\n"
    assert main(["export", str(source), "--format", "json", "-o", str(output)]) == 0
    fixed = json.loads(output.read_text())[2]
    assert (fixed["seed"], fixed["parts"][0]["key"]) == (None, "0.2333")


def test_a_question_file_is_checked_and_exported(tmp_path, capsys):
    (source := tmp_path / "lost.toml").write_text(LOST_COUNT)
    assert main(["check", str(source)]) == 0
    assert capsys.readouterr().out == f"{source}: valid, in 200 draws\n"
    assert main(["export", str(source), "--format", "json", "--variants", "3"]) == 0
    exercises = json.loads(capsys.readouterr().out)
    assert len({each["prompt"] for each in exercises}) == 3
    assert {(each["family"], len(each["parts"])) for each in exercises} == {("lost", 3)}


def test_the_check_names_the_key_the_formula_and_the_values_that_fail(tmp_path, capsys):
    text = 'prompt = "<<k>>?"\nanswer = "6 / (k - 3)"\ngiven.k = "between(1, 40)"'
    (source := tmp_path / "rare.toml").write_text(text)
    assert main(["check", str(source)]) != 0
    message = capsys.readouterr().err
    assert [each for each in ("answer", "6 / (k - 3)", "k = 3") if each not in message] == []


def test_the_families_are_listed_as_json(capsys):
    assert main(["list", "families", "--json"]) == 0
    listed = {each.pop("slug"): each for each in json.loads(capsys.readouterr().out)}
    assert listed["weakest-link"].keys() == {"title", "topic", "conceptual", "extension"}
    assert (listed["weakest-link"]["topic"], listed["weakest-link"]["extension"]) == ("trees", True)
    assert (listed["statements"]["conceptual"], listed["boosting"]["conceptual"]) == (True, False)


def test_the_check_warns_of_a_formula_that_cannot_be_typeset(tmp_path, capsys):
    question = "{ prompt = 'What is $\\nosuch{2}$?', answer = '2' }"
    (source := tmp_path / "set.toml").write_text(f"title = 'T'\n[[problem]]\nquestion = {question}")
    assert main(["check", str(source)]) == 0
    assert "the formula \\nosuch{2} is shown as text" in "".join(capsys.readouterr())


@pytest.mark.slow
def test_a_seed_gives_the_same_bytes_in_any_process():
    arguments = ("export", "choosing-a-tree", "--format", "json", "--variants", "20")
    first, second = (run(*arguments, PYTHONHASHSEED=seed).stdout for seed in "12")
    assert first == second
    assert len(json.loads(first)) == 100


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("export nope --format json", "is not a family"),
        ("export pooled-error --format json --variants 0", "from 1 to 1,000"),
        ("export pooled-error --format json --seed -1", "the seed must be"),
        ("export pooled-error --format json -o no/such/folder.json", "No such file"),
        ("export pooled-error --format doc", "invalid choice"),
        ("check missing.toml", "missing.toml: No such file"),
        ("lab missing.csv --target y", "missing.csv: No such file"),
        ("lab problems/datasets/hitters.csv --target salery", "Did you mean “Salary”"),
        (
            "lab problems/datasets/hitters.csv --target Salary --folds 1",
            "The number of folds must be",
        ),
        ("--port many", "port 'many'"),
        ("frobnicate", "invalid choice"),
    ],
)
def test_an_error_is_one_line_and_a_failing_status(arguments, message):
    result = run(*arguments.split())
    assert result.returncode != 0
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.mark.slow
def test_a_port_in_use_gets_one_clear_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = run(PRUNECV_PORT=port, PRUNECV_DATA_DIR=str(tmp_path))
    assert result.returncode == 1
    assert result.stderr == f"prunecv: port {port} is already in use; choose another with --port\n"


def test_the_default_address_is_loopback():
    assert (Settings().host, Settings().port) == ("127.0.0.1", 8000)


def test_every_setting_and_flag_is_documented():
    manual = (ROOT / "docs/reference.md").read_text()
    assert all(f"PRUNECV_{name.upper()}" in manual for name in Settings.model_fields)
    (commands,) = parser()._subparsers._group_actions
    for command in commands.choices.values():
        for action in command._actions[1:]:
            assert all(flag in manual for flag in action.option_strings)


def test_the_lab_command_matches_rpart(capsys):
    case = json.loads((ROOT / "tests/reference/cases/rpart_hitters_ssr.json").read_text())
    arguments = ["lab", str(ROOT / "problems/datasets/hitters.csv"), "--target", "LogSalary"]
    arguments += [
        "--features",
        "Years,Hits",
        "--fold-column",
        "fold",
        "--min-split",
        "10",
        "--min-leaf",
        "5",
    ]
    assert main([*arguments, "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["selection"] == case["selection"]
    checked = case["rows"][: case["rows_checked"]]
    assert answer["rows"][: len(checked)] == [pytest.approx(row, rel=1e-8) for row in checked]
    assert main(arguments) == 0
    assert f"Selected: {case['selection']['min_leaves']} leaves" in capsys.readouterr().out


@pytest.mark.slow
def test_a_list_is_printed_whatever_the_consoles_encoding():
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [*FROM_CHECKOUT, "list", "families"], env=environment, capture_output=True, check=False
    )
    assert (done.returncode, b"alpha-ranges" in done.stdout) == (0, True)
