"""Saved experiments replay the same run, and a damaged one is refused in words."""

import json
import random
import re
import tomllib
from pathlib import Path

import pytest
from command_line import command, fit, inspect, printed, quoted, refusal, start, table, trace
from random_runs import random_run, whole_state

from perceptron_lab import limits
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.changing import change_settings, replace_settings
from perceptron_lab.experiment.edits import Edit
from perceptron_lab.explain import trace as traces
from perceptron_lab.explain.fit_report import fit_report
from perceptron_lab.files.writing import write
from perceptron_lab.run.run import Run
from perceptron_lab.saved.documents import parse
from perceptron_lab.saved.loading import load
from perceptron_lab.saved.saving import saved_text
from perceptron_lab.work import complete

SAVED = Path(__file__).with_name("saved")
FIGURES = tomllib.loads((SAVED / "figures.toml").read_text("utf-8"))
ODD_VALUES = [
    "0", "-1", "1", "2", "0.5", "1e30", "-1e30", "1e-320", "1e999", "nan", "true", '""', '"x1"',
    '"all"', '"network"', '"add"', "[]", "[[]]", "[0]", '["a", "a"]', "[1, 2, 3]", "{}", "{a = 1}",
    "1979-05-27", "9" * 30, "9" * 400,
]  # fmt: skip


def text_of(run):
    return "".join(saved_text(run.experiment, run.state.step, run.applied))


def reopened(text):
    opened = load(parse(text.encode(), "saved.toml"))
    run = Run(opened.experiment)
    complete(run.go(min(opened.step, 60), opened.applied))
    return run


def trace_of(run, form):
    return "".join(traces.trace(run, form))


@pytest.fixture
def saved(tmp_path):
    def save(line):
        printed(f"inspect {line} --save {quoted(tmp_path / 'saved.toml')} --force")
        return quoted(tmp_path / "saved.toml")

    return save


@pytest.mark.parametrize("seed", range(150))
def test_any_run_reopens_as_it_was(seed):
    run = random_run(seed)
    again = reopened(text_of(run))
    assert whole_state(again) == whole_state(run)
    for form in "json", ("text", "csv", "markdown", "latex")[seed % 4]:
        assert trace_of(again, form) == trace_of(run, form)
    assert tomllib.loads(text_of(again)) == tomllib.loads(text_of(run))


@pytest.mark.parametrize("seed", range(60))
def test_any_run_can_start_afresh_with_its_points(seed):
    run = reopened(text_of(random_run(seed)))
    asked = {**run.experiment.asked, "pocket": True}
    revised = replace_settings(run.experiment, asked)
    rows = len(run.setup.data) + len(run.experiment.held_out)
    assert (len(revised.used), revised.edits) == (rows, ())
    assert revised.setup.data.features == run.setup.data.features


def damaged(text, draw):
    for _ in range(draw.choice([1, 1, 2])):
        lines = text.splitlines()
        k, how = draw.randrange(len(lines)), draw.randrange(6)
        if how == 0:
            del lines[k]
        elif how == 1:
            lines.insert(draw.randrange(len(lines)), lines.pop(k))
        elif how < 4 and " = " in lines[k]:
            lines[k] = f"{lines[k].partition(' = ')[0]} = {draw.choice(ODD_VALUES)}"
        elif spots := list(re.finditer(r'"[^"]*"|-?\b[\d.]+', lines[k])):
            begin, end = draw.choice(spots).span()
            lines[k] = lines[k][:begin] + draw.choice(ODD_VALUES) + lines[k][end:]
        text = "\n".join(lines)
    return text


@pytest.mark.parametrize("seed", range(40))
def test_a_damaged_file_gives_a_run_or_a_message(seed):
    text, draw = text_of(random_run(seed)), random.Random(seed)
    for _ in range(30):
        try:
            run = reopened(damaged(text, draw))
        except InputError as error:
            assert 0 < len(str(error)) < 500
            continue
        report = fit_report(run, complete(run.judge.as_asked(run.state)))
        json.dumps(report.fields, allow_nan=False)
        trace_of(run, "json")


def test_a_file_cut_short_is_never_taken_for_a_whole_one():
    text = text_of(random_run(3)).rstrip()
    for end in range(0, len(text), 7):
        with pytest.raises(InputError):
            reopened(text[:end])


@pytest.mark.parametrize("name", FIGURES)
def test_files_of_the_first_format_still_open(name):
    figures = FIGURES[name]
    result = fit(f"{quoted(SAVED / f'{name}.toml')} --steps {figures['step']}")
    assert result["weights"] == pytest.approx(figures["weights"], abs=2e-8)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 3", "newer Perceptron Lab"),
        ("[settings]", "[settings", "damaged"),
        ("alpha =", "alfa =", "no setting “alfa”"),
        ("[0, 1, 0]", "[0, 1]", "row 2 has 2 values"),
        ('kind = "alpha"', 'kind = "beta"', "edit 1"),
    ],
)
def test_damage_is_named(old, new, message, tmp_path):
    path = tmp_path / "bad.toml"
    path.write_text((SAVED / "perceptron.toml").read_text("utf-8").replace(old, new), "utf-8")
    assert message in refusal(f"fit {quoted(path)}")


def test_a_saved_file_needs_no_other(tmp_path, saved):
    data = table(tmp_path, [(1, "Cat"), (2, "cat"), ("?", "dog"), (4, "dog")], "size,pet")
    before, file = trace(data), saved(data)
    (tmp_path / "data.csv").unlink()
    assert trace(file) == before


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ('"a, ""b""",c\\d,é 数', ""),
        ("a*b,a,b", "--features 1,2 --target b"),
        ("a*b,c^2,f", "--features 1*2,2^2"),
        ("a*b,a,f", "--features 1^2,2*1"),
        ("2,1,3", "--header yes"),
        ("a,A,a", ""),
        (",,", "--header yes --target 3"),
        ("x,y,f", "--features x,x,y*x"),
        ("x,y,f", "--target x --rule linear"),
    ],
)
def test_any_column_names_survive_saving(header, options, tmp_path, saved):
    line = f"{table(tmp_path, [(1, 2, 0), (2, 5, 1), (4, 3, 1)], header)} {options}"
    steps = "--steps 6 --format csv"
    assert printed(f"trace {saved(line)} {steps}") == printed(f"trace {line} {steps}")


def test_saving_replaces_nothing_unasked(tmp_path, saved):
    data = table(tmp_path, [(1, 0), (2, 1)])
    assert "--force" in refusal(f"fit and --save {saved('or')}")
    assert "never changed" in refusal(f"fit {data} --save {data} --force")
    assert "folder" in refusal(f"fit and --save {quoted(tmp_path / 'no' / 'a.toml')}")


def test_a_write_that_is_stopped_leaves_the_old_file(tmp_path):
    path = tmp_path / "saved.toml"
    path.write_text("old")
    work = write(path, ["new", "and more"])
    next(work)
    work.close()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("first", "change", "same_as"),
    [
        ("xor --rule network", "--rule sigmoid", "xor"),
        ("xor --hidden 1 --weights 1,2,3,4,5 --alpha 5", "--rule linear", "xor"),
        ("xor --hidden 1 --weights 1,2,3,4,5", "--hidden 3", "xor"),
        ("xor --rule network", "--seed 4", "xor --rule network"),
        ("and --alpha 1 --tie mistake --weights 1,2,3", "--rule linear", "and --weights 1,2,3"),
        ("and --weights 1,2,3", "--features x1", "and"),
        ("line", "--batch all", "line"),
        ("line --scale --pocket", "--no-scale", "line --pocket"),
        ("moons --test 0.2 --scale", "--seed 3 --size 30", "moons --test 0.2 --scale"),
        ("spirals", "--rule network", "spirals"),
        ("iris", "--target petal_width", "iris --no-scale"),  # format 1 never scales unasked
        ("iris --rule sigmoid", "--positive virginica", "iris --rule sigmoid"),
    ],
)
def test_a_changed_setting_gives_what_a_fresh_start_would(first, change, same_as, saved):
    line = f"{saved(first)} {change} --steps 20"
    assert fit(line) == fit(f"{same_as} {change} --steps 20")
    assert "no effect" not in command(f"fit {line}").err


@pytest.mark.parametrize("rule", ["perceptron", "linear", "sigmoid", "network"])
def test_a_run_whose_rows_were_all_deleted_has_not_converged(rule, tmp_path):
    run, path = start("and", rule=rule), tmp_path / "emptied.toml"
    complete(run.go(2))
    for _ in range(4):
        run.edit(Edit(2, "delete"))
    path.write_text(text_of(run), "utf-8")
    assert (fit(quoted(path))["status"], inspect(quoted(path))["rows"]) == ("limit", 0)
    assert len(trace(f"{quoted(path)} --epochs 3")) == 2


def test_a_dropped_setting_is_mentioned(saved):
    assert "--alpha" in command(f"inspect {saved('and --alpha 1')} --rule linear").err


def test_other_settings_keep_the_edited_points():
    assert inspect(f"{quoted(SAVED / 'perceptron.toml')} --rule sigmoid")["rows"] == 5


@pytest.mark.parametrize("limit", ["SAVED_BYTES", "SAVED_VALUES"])
def test_what_would_be_too_long_to_open_is_not_saved(tmp_path, monkeypatch, limit):
    path = tmp_path / "iris.toml"
    printed(f"fit iris --save {quoted(path)}")
    whole = path.read_bytes()
    monkeypatch.setattr(limits, limit, 500)
    assert "past the limit" in refusal(f"fit {quoted(path)}")
    assert "past the limit" in refusal(f"fit iris --steps 1 --force --save {quoted(path)}")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [whole]


def test_points_keep_the_columns_that_are_not_in_use(tmp_path):
    run = start("blank")
    for point in (1, 2, 1), (3, 4, 0), (5, 6, 1):
        run.edit(Edit(0, "add", point))
    run = Run(change_settings(run.experiment, {"features": ("x1",)}))
    run.edit(Edit(0, "delete", row=1))
    run.edit(Edit(0, "add", (7, 0)))
    path = tmp_path / "mine.toml"
    path.write_text("".join(saved_text(run.experiment, 0, 2)), "utf-8")
    steps = trace(f"{quoted(path)} --features x1,x2 --epochs 1")
    assert [step["x"][1:] for step in steps] == [[1, 2], [5, 6], [7, 0]]


@pytest.mark.parametrize(
    ("line", "version"),
    [
        ("and --alpha 0.1", 1), ("xor --rule network", 1), ("line --scale", 1),
        ("and --rule signed", 2), ("and --order 2,1,3,4", 2), ("and --loss f*z", 2),
        ("iris --rule linear", 2), ("iris --classes all", 2), ("xor --output sigmoid", 2),
        ("surface", 2), ("xor --kernel dot", 2), ("anscombe1 --rule network", 2),
    ],
)  # fmt: skip
def test_only_what_is_new_needs_the_new_format(line, version, tmp_path):
    path = tmp_path / "saved.toml"
    first = fit(f"{line} --steps 50 --save {quoted(path)}")
    assert f"\nformat = {version}\n" in path.read_text("utf-8")
    assert fit(f"{quoted(path)} --steps 50") == first
