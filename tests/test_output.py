"""Where results go: --out, --save, a terminal and a closed pipe."""

import errno
import io
import os
import shutil
import subprocess
import sys
from codecs import BOM_UTF8
from contextlib import redirect_stdout
from pathlib import Path

import pytest
from command_line import command, fit, inspect, printed, refusal
from screens import Screen

from perceptron_lab.cli.main import carry_out

PROGRAM = [sys.executable, "-m", "perceptron_lab"]
TABLE = "μήκος,重量,f\n0,0,0\n0,1,1\n1,0,1\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(TABLE, "utf-8")


@pytest.mark.parametrize("name", ["trace", "fit", "inspect", "worksheet"])
@pytest.mark.parametrize(
    ("suffix", "form"), [("txt", "text"), ("json", "json"), ("md", "markdown"), ("TEX", "latex")]
)
def test_out_holds_what_would_be_printed(name, suffix, form):
    if name == "worksheet" and form != "json":
        name += " --key key.txt --force"  # with --out, the key is always kept apart
    assert printed(f"{name} in.csv --out result.{suffix}") == ""
    written = Path(f"result.{suffix}").read_bytes().decode()
    assert written == printed(f"{name} in.csv --format {form}")


def test_out_replaces_nothing_unasked():
    Path("notes.txt").write_text("precious")
    assert "--force" in refusal("fit and --out notes.txt")
    assert "same file" in refusal("fit and --out a.toml --save ./a.toml")
    assert "folder does not exist" in refusal("fit and --out no/a.txt")
    assert Path("notes.txt").read_text() == "precious"
    printed("fit and --out notes.txt --force")
    assert "converged" in Path("notes.txt").read_text("utf-8")


def test_out_never_replaces_the_experiment_that_is_read():
    printed("fit and --save and.toml")
    assert "never changed" in refusal("fit and.toml --out and.toml --force")


@pytest.mark.parametrize("option", ["--save", "--out"])
@pytest.mark.parametrize("way", ["named", "linked", "redirected", "piped"])
def test_the_data_are_never_replaced(option, way):
    os.link("in.csv", "link.csv")
    data = {"named": "in.csv", "linked": "link.csv"}.get(way, "-")
    with open("in.csv", "rb") as file:
        source = {"input": file.read()} if way == "piped" else {"stdin": file}
        line = [*PROGRAM, "fit", data, option, "in.csv", "--force"]
        done = subprocess.run(line, capture_output=True, **source)
    assert (done.returncode, b"never changed" in done.stderr) == (2, True)
    assert Path("in.csv").read_text("utf-8") == TABLE


def test_a_folder_that_cannot_be_written_is_refused_before_the_run(monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Path, "touch", refuse)  # no folder is read-only for root
    assert "Permission denied. Choose another place" in refusal("fit and --save mine.toml")


def test_excel_is_told_that_a_csv_is_unicode_only_if_it_needs_telling():
    printed("trace in.csv --out greek.csv")
    plain = printed("trace in.csv --format csv")
    assert Path("greek.csv").read_bytes() == BOM_UTF8 + plain.encode()
    printed("trace and --out ascii.csv")
    assert Path("ascii.csv").read_bytes().startswith(b"step,")
    Screen().press("O :in.csv enter space E down enter enter")
    assert Path("in-trace.csv").read_bytes().startswith(BOM_UTF8 + b"step,")
    Screen().press("space a :0.5 space E down enter enter")  # α comes after the first lines
    assert Path("and-trace.csv").read_bytes().startswith(BOM_UTF8 + b"step,")


@pytest.mark.parametrize("name", ["trace", "fit", "inspect", "worksheet"])
def test_a_pipe_that_is_closed_as_on_windows_still_saves(name, monkeypatch):
    class Closed(io.BytesIO):
        def write(self, data):
            if data:
                raise OSError(errno.EINVAL, "Invalid argument")
            return 0

        def fileno(self):
            return spare.fileno()

    with open(os.devnull, "w") as spare, redirect_stdout(io.TextIOWrapper(Closed(), "utf-8")):
        assert carry_out([name, "and", "--steps", "7", "--save", "run.toml"]) == 0
    assert "step = 7\n" in Path("run.toml").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="has no such locales")
@pytest.mark.parametrize(
    ("variables", "is_ascii"),
    [({"LANG": "C"}, True), ({"LANG": "POSIX"}, True), ({"LANG": "C.UTF-8"}, False), ({}, False),
     ({"LANG": "C", "LC_CTYPE": "C.UTF-8"}, False), ({"LANG": "xx_XX.UTF-8"}, False)],
)  # fmt: skip
def test_the_locale_decides_between_unicode_and_ascii(variables, is_ascii):
    others = {k: v for k, v in os.environ.items() if not k.startswith(("LANG", "LC_"))}
    line = [*PROGRAM, "trace", "and", "--steps", "1"]
    assert subprocess.check_output(line, env=others | variables).isascii() == is_ascii


@pytest.mark.parametrize("name", ["trace", "worksheet"])
def test_a_latex_table_of_hundreds_of_columns_compiles(name):
    rows = [",".join(str(row * 1000 + k * k) for k in range(300)) + f",{row}" for row in (0, 1)]
    Path("wide.csv").write_text("\n".join(rows))
    printed(f"{name} wide.csv --steps 2 --out wide.tex")
    source = Path("wide.tex").read_text("utf-8")
    assert max(line.count("&") for line in source.splitlines()) < 40
    assert f"${1000 + 299 * 299}$" in source
    if shutil.which("pdflatex"):
        latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "wide.tex"]
        done = subprocess.run(latex, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout


def test_a_trace_that_is_not_on_a_terminal_is_whole():
    result = command("trace iris --positive versicolor --epochs 2 --format csv")
    assert len(result.out.splitlines()) == 301


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
class TestOnATerminal:
    def ended(self, *command):
        from terminal import Terminal

        with Terminal(command) as terminal:
            assert terminal.exit_status() == 0
            while terminal.read(0)[1]:
                pass
            return terminal

    @pytest.mark.parametrize("form", ["text", "csv"])
    def test_a_trace_with_no_length_stops_and_says_how_to_go_on(self, form):
        line = "iris --positive versicolor"
        terminal = self.ended(
            *PROGRAM, "trace", *line.split(), "--format", form, "--save", "a.toml"
        )
        assert "--steps N" in terminal.text and "--out FILE" in terminal.text
        assert 48 < terminal.output.count(b"\n") < 150
        assert f"step = {fit(line)['steps']}\n" in Path("a.toml").read_text()

    def test_a_short_trace_and_one_with_a_length_are_whole(self):
        assert "converged at step" in self.ended(*PROGRAM, "trace", "and").text
        assert "at step 200" in self.ended(*PROGRAM, "trace", "xor", "--steps", "200").text

    def test_slow_reading_shows_a_sign_that_then_goes(self):
        from terminal import Terminal

        os.mkfifo("slow")
        pipe = os.open("slow", os.O_RDWR)
        with Terminal([*PROGRAM, "fit", "./slow"]) as terminal:
            terminal.expect("Reading the data")
            os.write(pipe, TABLE.encode())
            os.close(pipe)
            terminal.expect("converged")
            assert "Reading" not in terminal.text


@pytest.mark.parametrize("option", ["--save", "--out"])
def test_targets_come_from_their_own_file_which_is_never_replaced(option):
    Path("x.txt").write_text("1\n2\n3\n")
    Path("y.txt").write_text("3\n5\n7\n")
    assert inspect("x.txt --targets y.txt")["least_squares"] == [1, 2]
    assert "never changed" in refusal(f"fit x.txt --targets y.txt {option} y.txt --force")
    screen = Screen().press("O :in.csv end enter :y.txt enter S :y.txt")
    assert screen.lab.run.setup.problem.F.ravel().tolist() == [3, 5, 7]
    assert "never changed" in screen
    assert Path("y.txt").read_text() == "3\n5\n7\n"


def test_an_encoding_can_be_named_on_the_command_line_and_in_the_app():
    Path("old.csv").write_text("рост,вес\n1,2\n2,5\n3,7\n", "cp1251")
    assert inspect("old.csv --encoding cp1251")["features"] == ["рост"]
    screen = Screen().press("O :old.csv e enter :nonesuch")
    assert "There is no encoding" in screen
    assert screen.press("enter :cp1251 enter").lab.run.setup.data.inputs == ("рост",)


@pytest.mark.parametrize("name", ["trace", "worksheet"])
@pytest.mark.parametrize(
    "rule",
    [
        "line --optimiser adam",
        "and --delta 'f - h if f != h else 0'",
        "line --loss 'sqrt(1 + (f - h)^2)'",
        "surface",
    ],
)
def test_latex_has_a_command_for_each_sign_of_a_formula(name, rule):
    assert printed(f"{name} {rule} --steps 2 --format latex").isascii()


def test_a_batch_s_sum_inside_a_function_has_one_pair_of_brackets():
    update = "--update 'w = w + alpha*sign(push)'"
    assert "α·sign(Σ x_j·δ)," in printed(f"trace line {update} --batch all --steps 1")
