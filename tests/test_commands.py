"""trace, fit, inspect and worksheet: their fields, their formats and their refusals."""

import csv
import io
import os
import re
import shutil
import subprocess
import sys
from fractions import Fraction

import pytest
from click.shell_completion import ShellComplete
from command_line import command, fit, inspect, printed, quoted, refusal, strict, table, trace
from markdown_it import MarkdownIt

from perceptron_lab.cli.commands import commands
from perceptron_lab.data.builtin import ABOUT

COMMANDS = ["trace", "fit", "inspect", "worksheet"]
FORMATS = ["text", "json", "csv", "markdown", "latex"]
PROGRAM = [sys.executable, "-m", "perceptron_lab"]
NAMES = [
    "=1+2", "@SUM(A1)", "-a", "a|b", "<b>c</b>", "**d** _e_", "[f](g)", r"\input{h}",
    "50% & $x$ #1", 'say "i", j', "é−αΔλ²₁₂ 数", "%s %d", "k^~`",
]  # fmt: skip


@pytest.fixture
def awkward(tmp_path):
    path = tmp_path / "a_b & %s.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [[*range(len(NAMES)), "+cat"], [1e-7] * len(NAMES) + ["=dog()"]]
        csv.writer(file).writerows([[*NAMES, "kind"], *rows])
    return quoted(path)


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def test_a_step_in_json():
    assert trace("and --alpha 0.1 --steps 4")[3] == {
        "step": 4, "epoch": 1, "row": 4, "x": [1, 1, 1], "f": 1, "z": -0.1, "h": 0, "alpha": 0.1,
        "updated": True, "weights": [0, 0.1, 0.1],
    }  # fmt: skip


def test_a_step_in_text():
    assert (
        "4  row 4  x = (1, 1, 1)  z = −0.1  h = 0  f = 1 ✗\n"
        "   z = (−0.1)·1 + 0·1 + 0·1 = −0.1\n"
        "   w₀ ← −0.1 + 0.1·1·(1 − 0) =   0\n"
    ) in printed("trace and --alpha 0.1")


def test_a_step_in_each_table():
    line = "trace and --alpha 0.1 --steps 1 --format"
    assert printed(f"{line} csv") == (
        "step,epoch,row,x1,x2,f,z,h,f-h,alpha,w0,w1,w2\n1,1,1,0,0,0,0,1,-1,0.1,-0.1,0,0\n"
    )
    assert "| 0 | 1 | -1 | 0.1 | -0.1 | 0 | 0 |\n" in printed(f"{line} markdown")
    assert r"$-1$ & $0.1$ & $-0.1$ & $0$ & $0$ \\" in printed(f"{line} latex")


def test_a_batch_moves_the_weights_on_its_last_step():
    steps = trace("line --batch all --alpha 0.01 --steps 4")
    assert [step["updated"] for step in steps] == [False, False, False, True]
    assert steps[3]["weights"] == [0.16, 0.47]  # α·Σy and α·Σxy


@pytest.mark.parametrize("name", ["overlapping", "iris --positive versicolor", "sonar"])
def test_printed_numbers_are_exactly_those_on_paper(name):
    line = f"{name} --alpha 0.1 --steps 700"
    steps, table_rows = trace(line), rows_of(printed(f"trace {line} --format csv"))[1:]
    w = [Fraction(0)] * len(steps[0]["x"])
    for step, row in zip(steps, table_rows, strict=True):
        x = [Fraction(str(value)) for value in step["x"]]
        z = sum(a * b for a, b in zip(w, x, strict=True))
        w = [a + b * (step["f"] - (z >= 0)) / 10 for a, b in zip(w, x, strict=True)]
        assert (step["z"], step["weights"]) == (float(z), list(map(float, w)))
        assert list(map(float, row[-len(w) :])) == step["weights"]
    assert fit(line)["weights"] == list(map(float, w))


def test_long_numbers_keep_their_digits(tmp_path):
    data = table(tmp_path, [(1700000000123, 0), (1700000000456, 1)])
    assert rows_of(printed(f"trace {data} --steps 1 --format csv"))[1][3] == "1700000000123"
    assert trace(f"{data} --steps 1")[0]["weights"] == [-1, -1700000000123]


def test_a_diverging_trace_is_strict_json():
    assert abs(trace("line --alpha 100")[-1]["weights"][1]) > 1e90


def test_the_fields_of_fit():
    always = {"status", "steps", "epochs", "updates", "weights", "error"}
    sometimes = {"best_weights", "best_error", "true_error", "test_error"}
    for line, extra in [
        ("and", set()),
        ("and --pocket", {"best_weights", "best_error"}),
        ("separable", {"true_error"}),
        ("iris --test 0.2", {"test_error"}),
    ]:
        assert fit(line).keys() & (always | sometimes) == always | extra


def test_the_fields_of_inspect():
    found = inspect("and")
    assert (found["rows"], found["skipped"], found["features"]) == (4, 0, ["x1", "x2"])
    # The best w is (−3, 2, 2)/√17, and the longest x is (1, 1, 1).
    assert (found["separable"], found["mistake_bound"]) == (True, 51)
    assert found["margin"] == pytest.approx(17**-0.5)
    assert (inspect("xor")["separable"], inspect("xor")["witness"]) == (False, [1, 2, 3, 4])
    assert inspect("xor --features x1,x2,x1*x2")["separable"]
    assert (inspect("line")["target"], inspect("line")["least_squares"]) == ("y", [0.5, 1.4])


def test_fit_says_which_class_is_positive():
    assert fit("sonar --steps 0")["positive"] == "M"


def test_inspect_in_words():
    assert "1 row with f = 1; 3 rows with f = 0" in printed("inspect and")
    assert "50 rows of setosa (f = 1)" in printed("inspect iris")
    assert "(4·47 − 10·16) / (4·30 − 10²) = 1.4" in printed("inspect line")


def test_notes_go_to_standard_error(tmp_path):
    data = table(tmp_path, [(1, 2), ("?", 3), (3, 5), (4, 9)], "x,y")
    result = command(f"inspect {data} --format json")
    assert strict(result.out)["skipped"] == 1
    assert "Skipped 1 row" in result.err


@pytest.mark.parametrize("name", ABOUT)
def test_every_built_in_set_opens(name):
    if name == "surface":
        assert "no data" in refusal("inspect surface")
    else:
        assert inspect(name)["skipped"] == 0


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_prints_every_rule_in_every_format(name, form):
    for line in "and", "line --batch 3 --mean", "or --rule sigmoid", "xor --hidden 2,2 --batch 2":
        for steps in 0, 5:
            out = printed(f"{name} {line} --steps {steps} --format {form}")
            assert not re.search(r"\bnan\b|\binf\b|[-−]0(?![.\d])|0{9}[1-9]", out)
    assert form != "text" or printed(f"{name} xor --rule network --steps 2 --ascii").isascii()


@pytest.mark.parametrize("name", COMMANDS)
def test_no_cell_of_csv_is_a_formula(name, awkward):
    cells = [cell for row in rows_of(printed(f"{name} {awkward} --format csv")) for cell in row]
    assert all(re.fullmatch(r"-[\d.e+-]+", c) for c in cells if c.startswith(tuple("=+-@")))
    assert name == "fit" or set(NAMES) <= {cell.removeprefix("'") for cell in cells}


@pytest.mark.parametrize("name", ["trace", "inspect", "worksheet"])
def test_names_in_markdown_stay_text(name, awkward):
    tokens = (
        MarkdownIt("commonmark")
        .enable("table")
        .parse(printed(f"{name} {awkward} --format markdown"))
    )
    spans = [span for token in tokens for span in token.children or []]
    assert {span.type for span in spans} == {"text"}
    assert set(NAMES) <= {span.content for span in spans}


def test_names_in_json_and_text_are_as_given(awkward):
    assert inspect(awkward)["features"] == NAMES
    assert all(name in printed(f"worksheet {awkward}") for name in NAMES)


def test_names_in_latex_are_escaped(awkward):
    out = printed(f"trace {awkward} --format latex")
    assert r"\textbackslash{}input\{h\} & 50\% \& \$x\$ \#1" in out
    assert r"$1{\times}10^{-7}$" in out


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("name", ["trace", "inspect", "worksheet"])
def test_latex_compiles(name, awkward, tmp_path):
    (tmp_path / "out.tex").write_text(printed(f"{name} {awkward} --format latex"), "utf-8")
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "out.tex"]
    done = subprocess.run(latex, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout


def test_a_small_worksheet_fits_ordinary_paper():
    out = printed("worksheet and --format latex")
    assert "[a4paper,margin" in out
    assert "$f - h$ & $w_{0}$" in out


def test_a_worksheet_has_blanks_and_then_their_answers():
    question, key = printed("worksheet and --alpha 0.1 --steps 1").split("Answer key")
    assert question.split()[-12:] == ["1", "1", "1", "0", "0", "0", *["______"] * 6]
    assert key.split()[-6:] == ["0", "1", "-1", "-0.1", "0", "0"]


@pytest.mark.parametrize("name", ["separable", "noisy-line"])
def test_each_seed_gives_a_worksheet_of_its_own_in_round_numbers(name):
    sheets = [strict(printed(f"worksheet {name} --seed {k} --format json")) for k in range(10)]
    assert len({str(sheet["answers"]) for sheet in sheets}) == 10
    for sheet in sheets:
        z, alpha = sheet["columns"].index("z"), sheet["columns"].index("alpha")
        assert all(v % 1 == 0 and abs(v) < 20 for row in sheet["answers"] for v in row[3:z])
        assert len({row[alpha] for row in sheet["answers"]}) == 1


def test_negative_weights_need_no_equals_sign():
    assert fit("line --weights -0.2,1/4 --steps 0")["weights"] == [-0.2, 0.25]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit", "DATA"),
        ("trac and", "not one of the commands: trace"),
        ("fit irsi", "Did you mean iris"),
        ("fit no/such.csv", "no such file"),
        ("fit blank", "no rows"),
        ("fit and --colour", "--colour"),
        ("fit and --alpha nan", "--alpha"),
        ("fit and --alpha 0", "--alpha"),
        ("fit and --alpha 1e31", "limit"),
        ("fit and --weights 1,2", "give 3 numbers"),
        ("fit and --rule svm", "perceptron, linear"),
        ("fit and --steps -1", "--steps"),
        ("fit and --steps 1 --epochs 1", "Give one"),
        ("fit and --features x9", "no column “x9”"),
        ("fit and --test 0.99", "--test"),
        ("fit iris --positive rose", "setosa"),
        ("fit iris --target species --classes setosa,virginica", "also has versicolor"),
        ("fit line --rule network --loss log", "--loss"),
        ("fit xor --hidden 10000,10000,10000", "limit of 10,000"),
        ("fit xor --hidden 1,1,1,1,1,1,1,1,1", "limit of 8"),
        ("fit moons --size 1e9", "--size"),
        ("worksheet and --epochs 1e12", "at most 1,000 steps"),
    ],
)
def test_bad_input_is_refused_by_name(line, cause):
    assert cause in refusal(line)


def test_a_table_on_standard_input():
    line = [*PROGRAM, "inspect", "-", "--format", "json"]
    done = subprocess.run(line, input=b"x;y\n1;2,5\n2;3,5\n3;4,5\n", capture_output=True)
    assert (done.returncode, strict(done.stdout)["least_squares"]) == (0, [1.5, 1])


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_reader_that_leaves_ends_a_trace_quietly(unbuffered):
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*PROGRAM, "trace", "sonar"], env=environment, **pipes) as process:
        assert process.stdout.readline().startswith(b"sonar")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(("line", "heavy"), [("--help", "numpy"), ("fit and", "numba")])
def test_small_jobs_import_nothing_heavy(line, heavy):
    line = [sys.executable, "-X", "importtime", *PROGRAM[1:], *line.split()]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    assert not {heavy, "textual", "highspy", "asyncssh"} & set(done.stderr.split())


def test_numpy_gets_one_thread_unless_more_are_asked_for():
    script = "import os, perceptron_lab; print(os.environ['OPENBLAS_NUM_THREADS'])"
    others = {k: v for k, v in os.environ.items() if k != "OPENBLAS_NUM_THREADS"}
    for asked, threads in ({}, 1), ({"OPENBLAS_NUM_THREADS": "3"}, 3):
        line = [sys.executable, "-c", script]
        assert int(subprocess.check_output(line, env=others | asked)) == threads


@pytest.mark.parametrize(
    ("before", "typed", "offered"),
    [
        ("", "tr", ["trace"]),
        ("", "xo", ["xor"]),
        ("", "--alp", ["--alpha"]),
        ("fit", "spi", ["spirals"]),
        ("fit and", "--poc", ["--pocket"]),
        ("fit and --rule", "s", ["sigmoid", "signed"]),
        ("xor --rule", "n", ["network"]),
        ("trace and --format", "m", ["markdown"]),
        ("fit", "./", ["file"]),
        ("fit and --save", "", ["file"]),
    ],
)
def test_completion(before, typed, offered):
    found = ShellComplete(commands, {}, "perceptron-lab", "").get_completions(before.split(), typed)
    assert [item.value if item.type == "plain" else item.type for item in found] == offered


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_the_examples_in_help_are_sound(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class.csv").write_text("A\nB\n")
    examples = re.findall(r"^ +perceptron-lab (.+)$", printed(f"{name} --help"), re.MULTILINE)
    assert examples
    for line in examples:
        if line.split()[0] in COMMANDS:
            printed(line + " --steps 2" * ("--epochs" not in line))


def test_a_worksheet_has_columns_for_delta_and_a_batchs_sums():
    """From zero weights h = ½, so δ = ∓⅛ for OR's first two rows."""
    sheet = strict(printed("worksheet or --rule sigmoid --batch all --weights 0,0,0 --format json"))
    second = dict(zip(sheet["columns"], sheet["answers"][1], strict=True))
    assert [second[name] for name in ("delta", "Sum0", "Sum1", "Sum2")] == [0.125, 0, 0, 0.125]


@pytest.mark.parametrize("seed", range(12))
def test_every_generated_worksheet_has_some_updates(seed):
    sheet = strict(printed(f"worksheet separable --seed {seed} --format json"))
    assert sum(row[sheet["columns"].index("f-h")] != 0 for row in sheet["answers"]) >= 2


@pytest.mark.parametrize(
    ("first", "said"), [(["x0", 1, 1, 1], "always 1"), (["ID", 7, 8, 9], "row number")]
)
def test_a_column_that_may_not_be_a_feature_gets_a_note(tmp_path, first, said):
    path = tmp_path / "rows.csv"
    path.write_text("{},x,f\n{},0,0\n{},1,1\n{},5,1\n".format(*first))
    assert said in command(f"inspect {quoted(path)}").err


def test_a_worksheet_gives_all_that_it_is_worked_from_exactly(tmp_path):
    assert "α = 1/3" in printed("worksheet or --alpha 1/3").replace("alpha", "α")
    assert "…" not in printed("worksheet xor --hidden 8,8")
    (path := tmp_path / "prices.csv").write_text("x,y\n1,1234567\n2,7654321.5\n3,2\n")
    assert "7654321.5" in printed(f"worksheet {quoted(path)}").split("Answer key")[0]


@pytest.mark.parametrize(
    ("header", "features"), [("% fat,age,y", ["% fat", "age"]), ("# ,age,y", ["age"])]
)
def test_a_header_that_looks_like_a_comment(tmp_path, header, features):
    (path := tmp_path / "rows.csv").write_text(f"{header}\n1,30,-\n2,41,+\n3,25,-\n")
    found = strict(printed(f"inspect {quoted(path)} --format json"))
    assert (found["features"], found["positive"]) == (features, "+")


def test_a_class_that_differs_only_by_a_full_stop_gets_a_note(tmp_path):
    (path := tmp_path / "rows.csv").write_text("x,kind\n1,cat\n2,cat.\n9,dog\n")
    assert "another class" in command(f"inspect {quoted(path)} --positive cat").err
