"""With no options a run gives a good result; its verdict is true; and its advice works."""

import re
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from command_line import command, fit, inspect, printed, quoted, refusal, table, trace
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss

PRICES = [(150000, 12, 190000), (90000, 30, 130000), (40000, 7, 85000), (10000, 21, 52000)]
SCORES = [(41, 0), (48, 0), (52, 1), (55, 0), (60, 1), (67, 1)]
QUASI = [(0, 0), (0, 1), (1, 1)]
TOWNS = [(6.1, 17.6), (5.5, 9.1), (8.5, 13.7), (7, 11.9), (5.9, 6.8), (20.3, 21), (14.2, 15.5)]


def least_error(rows):
    X, f = np.array(rows)[:, :-1], np.array(rows)[:, -1]
    return np.mean((LinearRegression().fit(X, f).predict(X) - f) ** 2)


@pytest.mark.parametrize("options", ["", "--batch all", "--order shuffled", "--x0 -1"])
def test_raw_features_reach_least_squares_in_the_files_own_units(options, tmp_path):
    line = f"{table(tmp_path, PRICES)} {options}"
    result, rows = fit(line), np.array(PRICES)
    assert result["error"] == pytest.approx(least_error(PRICES), rel=0.011)
    h = rows[:, :2] @ result["weights"][1:] + result["weights"][0] * (-1 if "x0" in line else 1)
    assert np.mean((h - rows[:, 2]) ** 2) == pytest.approx(result["error"])
    assert result["weights"] == result["unscaled_weights"] != result["scaled_weights"]
    assert trace(line)[-1]["weights"] == pytest.approx(result["weights"])
    assert "--no-scale" in command(f"fit {line}").err


def test_asked_scaling_keeps_its_weights_and_adds_the_others(tmp_path):
    result = fit(f"{table(tmp_path, SCORES)} --rule sigmoid --loss log --scale")
    X, f = np.array(SCORES)[:, :1], np.array(SCORES)[:, 1]
    model = LogisticRegression(alpha=0, tol=1e-10, max_iter=1000).fit(X, f)
    assert result["weights"] == result["scaled_weights"]
    assert result["unscaled_weights"] == pytest.approx([*model.intercept_, *model.coef_[0]], 0.01)
    assert result["error"] == pytest.approx(log_loss(f, model.predict_proba(X)), 1e-4)
    assert result["wrong"] == 2


@pytest.mark.parametrize("rows", [PRICES, TOWNS])
def test_a_network_is_no_worse_than_the_line(rows, tmp_path):
    result = fit(f"{table(tmp_path, rows)} --rule network --epochs 20000")
    assert result["error"] < least_error(rows)
    X, f, w = np.array(rows)[:, :-1], np.array(rows)[:, -1], np.array(result["weights"])
    first = w[:-5].reshape(4, -1)
    h = w[-5] + 1 / (1 + np.exp(-first[:, 0] - X @ first[:, 1:].T)) @ w[-4:]
    assert np.mean((h - f) ** 2) == pytest.approx(result["error"], abs=1e-9 * f.var())


@pytest.mark.parametrize(
    "options",
    [
        "--no-scale", "--alpha 1e-12", "--weights 0,0,0", "--x0 0", "--fixed-bias", "--l2 1",
        "--l1 1", "--delta 'f - h'", "--rule network --no-scale",
    ],
)  # fmt: skip
def test_nothing_is_scaled_where_that_would_change_the_problem(options, tmp_path):
    assert "scaled_weights" not in fit(f"{table(tmp_path, PRICES)} {options} --steps 1")


def test_a_worksheet_and_a_file_of_format_1_are_not_scaled(tmp_path):
    assert "tandardised" not in printed(f"worksheet {table(tmp_path, PRICES)}")
    path = tmp_path / "old.toml"
    rows = [list(row) for row in PRICES]
    path.write_text(
        f'format = 1\nstep = 0\n[settings]\n[data]\ncolumns = ["a", "b", "y"]\nrows = {rows}'
    )
    assert "scaled_weights" not in fit(f"{quoted(path)} --steps 1")
    assert "scaled_weights" not in fit(f"{quoted(path)} --steps 1 --batch all")


def test_a_perceptron_that_cannot_converge_gives_its_best_weights():
    result = fit("overlapping")
    kept = fit(f"overlapping --pocket --steps {result['steps']}")
    assert (result["best_weights"], result["best_error"]) == (
        kept["best_weights"],
        kept["best_error"],
    )
    assert result["best_error"] < result["error"]


@pytest.mark.parametrize(
    ("targets", "rule", "classes"),
    [("16", "linear", None), ("01", "perceptron", 2), ("1616", "perceptron", 2),
     ("abcabc", "perceptron", 3), ("123123", "linear", None)],
)  # fmt: skip
def test_what_is_taken_for_classes(targets, rule, classes, tmp_path):
    result = fit(f"{table(tmp_path, [(k * k, f) for k, f in enumerate(targets)])} --steps 1")
    assert (result["rule"], len(result.get("classes", ())) or None) == (rule, classes)


def test_a_target_beyond_a_sigmoid_is_named(tmp_path):
    data = table(tmp_path, [(-1, -0.84), (0, 0), (1, 0.84), (2, 0.91)])
    assert "outside a sigmoid's range" in refusal(f"fit {data} --rule sigmoid")


@pytest.mark.parametrize("size", [10**6, 1_700_000_000, 1_700_000_000_000])
@pytest.mark.parametrize("alpha", ["1", "0.1", "1/3"])
def test_large_whole_numbers_meet_no_false_tie(size, alpha, tmp_path):
    rows = [(size, size, 0), (size, -size, 1), (size + 1, size - 1, 1), (1, 0, 0)]
    w = [Fraction(0)] * 3
    for step in trace(f"{table(tmp_path, rows)} --alpha {alpha} --epochs 5"):
        *x, f = 1, *rows[step["row"] - 1]
        h = int(sum(a * b for a, b in zip(w, x, strict=True)) >= 0)
        w = [a + Fraction(alpha) * b * (f - h) for a, b in zip(w, x, strict=True)]
        assert (step["h"], step["weights"]) == (h, pytest.approx(list(map(float, w)), abs=0.01))


def test_a_witness_is_also_given_as_lines_of_the_file(tmp_path):
    rows = [("NA", 5, 1), (0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)]
    data = table(tmp_path, rows, "a,b,y")
    assert inspect(data)["witness_lines"] == [3, 4, 5, 6]
    assert "lines 3 to 6" in printed(f"inspect {data}")


def test_scaling_does_not_hide_a_proof(tmp_path):
    data = table(tmp_path, [(0.1, 0.3, 0), (0.2, 0.6, 1), (0.7, 2.1, 0)])
    assert inspect(f"{data} --scale")["witness"] == [1, 2, 3]


@pytest.mark.parametrize(
    ("line", "known"),
    [
        ("xor --epochs 100", "it never ends"),
        ("xor --order shuffled --epochs 9", "No weights get every row right"),
        ("line --alpha 0.00001 --epochs 5", "above the least. α is too small"),
        ("line --batch all --steps 1", "--epochs 1 completes it"),
        ("xor --hidden 2 --weights 0,0,0,0,0,0,0,0,0 --epochs 5", "Hidden units 1, 2 of layer 1"),
    ],
)
def test_a_run_that_was_told_how_far_to_go_says_what_is_known(line, known):
    assert known in fit(line)["reason"]


@pytest.fixture
def short_budget(monkeypatch):
    monkeypatch.setattr("perceptron_lab.run.judge.BUDGET", 2e8)


@pytest.mark.parametrize(
    ("data", "options", "said"),
    [
        ("and", "--x0 -1 --fixed-bias --weights 0.2,0,0 --order shuffled", "step over every"),
        ("line", "--alpha 0.05", "hovers"),
        ("line", "--alpha 1e-12", "too small"),
        ("line", "--alpha 0.02 --decay 0.01 --batch all", "decayed"),
        ("overlapping", "--rule sigmoid --alpha 500", "so large"),
        (PRICES, "--no-scale", "crawls"),
        (PRICES, "--alpha 1e-11 --batch all", "crawls"),
        (QUASI, "--rule sigmoid --loss log", "No minimum exists"),
        ([(1000.01, 0), (1000.02, 1)], "", "would converge"),
        ("penguins", "--classes all --features 1,2,3,4", "would converge"),
    ],
)
def test_the_options_that_are_advised_work(data, options, said, tmp_path, short_budget):
    line = f"{data if isinstance(data, str) else table(tmp_path, data)} {options}"
    reason = fit(line)["reason"]
    assert said in reason
    advised = re.search(r"[Tt]ry (--.*)\.$", reason)[1]
    assert fit(f"{line} {advised}")["status"] in ("converged", "classified")


def test_the_advised_decay_settles_a_weight_at_a_penaltys_corner(short_budget):
    line = "line --alpha 0.02 --batch all --l1 20"
    advised = re.search(r"corners.*Try (--.*)\.$", fit(line)["reason"])[1]
    assert fit(f"{line} {advised}")["weights"] == pytest.approx([4, 0], abs=1e-3)  # the mean of y


@pytest.mark.parametrize(
    "options", ["--alpha 1", "--alpha -0.01", "--alpha 1 --optimiser momentum"]
)
def test_the_alpha_that_is_called_stable_is(options):
    stable = re.search(r"α = (\S+) would be stable", fit(f"line --batch all {options}")["reason"])
    assert fit(f"line --batch all {options} --alpha {stable[1]}")["status"] == "converged"


@pytest.mark.parametrize(
    ("data", "kept", "faulty", "said"),
    [
        ("xor", "--hidden 3", f"--weights {','.join('0' * 13)}", "Leave out --weights"),
        (PRICES, "--hidden 4", "--no-scale", "Leave out --alpha, --weights and --no-scale"),
        ("overlapping", "--rule sigmoid", "--weights 900,900,900", "Start from 0"),
        ("and", "--order shuffled", "--alpha -1", "Use a positive one"),
        ("and", "--weights 1,1,1", "--alpha 1e-20", "Use a larger one"),
        ("and", "", "--x0 0 --order shuffled", "a bias that is free to move"),
    ],
)
def test_leaving_out_what_is_blamed_works(data, kept, faulty, said, tmp_path, short_budget):
    line = f"{data if isinstance(data, str) else table(tmp_path, data)} {kept}"
    assert said in fit(f"{line} {faulty}")["reason"]
    assert fit(line)["status"] in ("converged", "classified")


def run_apart(before, line):
    program = f"{before}; from perceptron_lab.cli.main import main; main()"
    return subprocess.run(
        [sys.executable, "-c", program, *line.split()], capture_output=True, text=True
    )


def test_without_numba_a_long_run_is_interpreted_and_says_so_once():
    result = run_apart("import sys; sys.modules['numba'] = None", "fit xor --steps 400000")
    assert (result.returncode, result.stderr.count("numba cannot be loaded")) == (0, 1)
    assert "400,000, in 100,000 epochs" in result.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="the cache is moved by XDG_CACHE_HOME")
def test_a_damaged_cache_is_built_again(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    first = run_apart("pass", "fit xor --steps 9000000")
    for suffix, kept in ("nbi", 0), ("nbc", 100):
        (file,) = tmp_path.rglob(f"*.{suffix}")
        file.write_bytes(file.read_bytes()[:kept])
        again = run_apart("pass", "fit xor --steps 9000000")
        assert (again.returncode, again.stdout, again.stderr) == (0, first.stdout, "")
        assert file.stat().st_size > kept
