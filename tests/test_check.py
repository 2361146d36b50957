"""`check`, on what separately written programs print."""

import random

import numpy as np
import openpyxl
import pytest
from command_line import command, fit, printed, quoted, refusal, strict, table
from student_programs import AND, POINTS, ROWS, XOR, backpropagation, batch_descent, one_unit

START = [0.2, -0.3, 0.1]
OPTIONS = "--alpha 0.1 --weights 0.2,-0.3,0.1"
NETWORK = "xor --hidden 2 --alpha 0.5 --weights 0.1,0.5,0.9,-0.3,-0.4,0.8,0.2,0.7,-0.6"


@pytest.fixture
def check(tmp_path):
    def run(data, lines, form="json"):
        if not isinstance(data, str):
            data = f"{table(tmp_path, [[*x, f] for x, f in data[0]], 'x1,x2,y')} {data[1]}"
        (tmp_path / "log.txt").write_text("\n".join(lines) + "\n", "utf-8")
        out = printed(f"check {data} --against {quoted(tmp_path / 'log.txt')} --format {form}")
        return strict(out) if form == "json" else out

    return run


def plain(history):
    return [f"w = {np.array(w)}" for w in history]


def first_difference(right, wrong):
    return next(
        k for k, (a, b) in enumerate(zip(right, wrong, strict=True), 1) if not np.allclose(a, b)
    )


STYLES = {
    "list": lambda k, w: str(w),
    "numpy": lambda k, w: f"step {k}: w = {np.array(w)}",
    "numpy numbers": lambda k, w: f"{k} {list(np.array(w))} loss=0.5",
    "repr": lambda k, w: f"x={np.array([1, 2, 3])!r} weights={np.array(w)!r} errors: 2",
    "two decimals": lambda k, w: " ".join(f"{v:.2f}" for v in w),
    "one decimal": lambda k, w: ",".join(f"{v:.1f}" for v in w),
    "rounded": lambda k, w: f"Iteration {k}/24 -> {tuple(round(v, 3) for v in w)}",
    "three digits": lambda k, w: "\t".join(f"{v:.3g}" for v in (k, *w)),
    "scientific": lambda k, w: " ".join(f"{v:.4e}" for v in w),
    "named": lambda k, w: f"t={k} w0={w[0]:.4f}, w1={w[1]:.4f}, w2={w[2]:.4f}, err=1",
    "indexed": lambda k, w: " ".join(f"w[{j}] = {v:f}" for j, v in enumerate(w)),
    "bias apart": lambda k, w: f"weights: {np.array(w[1:])}  bias: {w[0]}",
    "two lines": lambda k, w: f"w = {w[1:]}\nb = {w[0]}\n",
    "column": lambda k, w: f"theta =\n{np.array(w)[:, None]}",
    "middle": lambda k, w: f"{k}, 7, {w[0]:.5f}, {w[1]:.5f}, {w[2]:.5f}, 0.25",
    "commas": lambda k, w: ";".join(f"{v:.4f}" for v in w).replace(".", ",").replace("-", "−"),
    "single": lambda k, w: f"tensor({np.array(w, np.float32).tolist()}, requires_grad=True)",
}


@pytest.mark.parametrize("style", STYLES)
def test_any_style_agrees_if_right_and_has_its_bug_named_if_wrong(check, style):
    def lines(bug):
        history = one_unit(POINTS, START, 0.1, 6, "linear", bug)
        return ["Training 3 weights", *(STYLES[style](k, w) for k, w in enumerate(history, 1))]

    found = check((POINTS, OPTIONS), lines(None))
    assert (found["agrees"], found["lines"]) == (True, 24)
    if style != "single":
        assert check((POINTS, OPTIONS), lines("no bias"))["slip"] == "bias not updated"


@pytest.mark.parametrize("with_start", [False, True])
@pytest.mark.parametrize("when", ["step", "update", "epoch"])
@pytest.mark.parametrize(("bug", "slip"), [(None, None), ("no bias", "bias not updated")])
def test_after_each_step_update_or_epoch(check, when, with_start, bug, slip):
    history = one_unit(ROWS, START, 0.1, 5, "perceptron", bug)
    changed = [w for w, old in zip(history, [START, *history], strict=False) if w != old]
    history = {"step": history, "update": changed, "epoch": history[5::6]}[when]
    found = check((ROWS, OPTIONS), plain([START] * with_start + history))
    assert (found["agrees"], found.get("slip")) == (bug is None, slip)
    assert found["printed"] == f"after each {when}" + ", with the start" * with_start


@pytest.mark.parametrize(
    ("unit", "bug", "words"),
    [
        ("perceptron", "sign", "sign is reversed"),
        ("perceptron", "no rate", "forgot α"),
        ("perceptron", "no x", "left out x_j"),
        ("perceptron", "no bias", "bias is never updated"),
        ("perceptron", "no threshold", "no threshold"),
        ("perceptron", "inside", "inside the loop"),
        ("perceptron", "mixed labels", "different labels"),
        ("perceptron", "plus and minus", "add --labels pm1"),
        ("perceptron", "threshold", "add --x0 -1"),
        ("linear", "sign", "sign is reversed"),
        ("linear", "inside", "inside the loop"),
        ("linear", "no x", "left out x_j"),
        ("linear", "two", "add --alpha 0.2"),
        ("sigmoid", "no slope", "slope"),
        ("sigmoid", "inside", "inside the loop"),
        ("sigmoid", "no rate", "forgot α"),
    ],
)
def test_the_line_and_the_cause(check, unit, bug, words):
    rows = POINTS if unit == "linear" else ROWS
    right, wrong = (one_unit(rows, START, 0.1, 4, unit, b) for b in (None, bug))
    found = check((rows, f"{OPTIONS} --rule {unit}"), ["my run", "", *plain(wrong)])
    step = first_difference(right, wrong)
    assert (found["line"], found["step"]) == (step + 2, step)
    assert found["expected"] == pytest.approx(right[step - 1])
    assert found["got"] == pytest.approx(wrong[step - 1])
    assert words in found["cause"]


@pytest.mark.parametrize(
    ("unit", "bugs", "words"),
    [
        ("perceptron", ("sign", "no rate"), ("sign is reversed", "forgot α, which is 0.1.")),
        ("linear", ("no bias", "inside"), ("bias is never updated", "inside the loop")),
        ("perceptron", ("no threshold", "no bias"), ("no threshold", "bias is never updated")),
        ("linear", ("sign", "no x"), ("δ is f − h,", "left out x_j")),
        ("sigmoid", ("no slope", "sign"), ("sigmoid's slope", "sign is reversed")),
        ("sigmoid", ("no slope", "no rate"), ("sigmoid's slope", "forgot α")),
    ],
)
def test_two_slips_are_both_named(check, unit, bugs, words):
    rows = POINTS if unit == "linear" else ROWS
    right, wrong = one_unit(rows, START, 0.1, 4, unit), one_unit(rows, START, 0.1, 4, unit, *bugs)
    found = check((rows, f"{OPTIONS} --rule {unit}"), plain(wrong))
    assert found["line"] == first_difference(right, wrong)
    assert found["cause"].startswith("There are two slips.")
    assert all(each in found["cause"] for each in words)


def test_a_floating_point_tie_is_told_from_another_rule_for_ties(check):
    floats = plain(one_unit(AND, [0, 0, 0], 0.1, 8, "perceptron", "plain floats"))
    assert check("and --alpha 0.1", floats)["slip"] == "floating-point tie"
    strict_rule = plain(one_unit(AND, [0, 0, 0], 0.1, 8, "perceptron", "strict"))
    assert check("and --alpha 0.1", strict_rule)["options"] == "--tie negative"


@pytest.mark.parametrize("bug", [None, "plus and minus", "threshold", "strict"])
def test_the_options_given_for_conventions_make_it_agree(check, bug):
    history = one_unit(ROWS, [1, 0, -1], 1, 4, "perceptron", bug)
    lines = plain([*w[1:], w[0]] for w in history)
    found = check((ROWS, "--weights 0,-1,1"), lines)
    assert "no slip" in found["cause"]
    assert check((ROWS, f"--weights 0,-1,1 {found['options']}"), lines)["agrees"]


@pytest.mark.parametrize(
    ("bug", "slip"), [(None, None), ("sum", "sum for mean"), ("not cleared", "sum never cleared")]
)
def test_batch_descent(check, bug, slip):
    lines = [f"epoch {k}: theta = {w}" for k, w in enumerate(batch_descent(0.05, 500, bug))]
    for some in lines[:10], lines[::100]:
        assert check((POINTS, "--alpha 0.05 --batch all --mean"), some).get("slip") == slip


@pytest.mark.parametrize(
    ("bug", "slip"),
    [(None, None), ("updated", "weights updated too early"), ("no slope", "slope forgotten")],
)
def test_backpropagation(check, bug, slip):
    history = backpropagation(0.5, 3, bug)
    lines = [f"W1 = {a}\nb1 = {b}\nW2 = {c}\nb2 = {d}" for a, b, c, d in history]
    found = check(NETWORK, lines)
    assert (found["agrees"], found.get("slip")) == (bug is None, slip)


def test_a_program_that_blows_up(check):
    with np.errstate(all="ignore"):
        lines = plain(one_unit(POINTS, START, 0.1, 600, "linear", "sign"))
    assert "nan" in lines[-1] or "inf" in lines[-1]
    assert check((POINTS, OPTIONS), lines)["slip"] == "sign reversed"


@pytest.mark.parametrize("seed", range(12))
def test_no_cause_is_invented_for_one_wrong_line(check, seed):
    draw, history = random.Random(seed), one_unit(ROWS, START, 0.1, 2, "perceptron")
    history[seed][draw.randrange(3)] += draw.choice([-0.7, 0.13, 1.1])
    found = check((ROWS, OPTIONS), plain(history))
    assert (found["line"], found["step"], found["cause"]) == (seed + 1, seed + 1, None)


def test_an_unknown_bug_has_no_cause_but_shows_the_working(check):
    out = check(
        (ROWS, OPTIONS), plain(one_unit(ROWS, START, 0.1, 3, "perceptron", "cubed")), "text"
    )
    assert "Line 1 is the first that differs, after step 1." in out
    assert "Our working for step 1" in out
    assert "No slip or convention that we know" in out


def test_weights_that_stay_at_zero_do_not_agree_by_rounding(check):
    assert check("and --alpha 0.1", ["[0 0 0]"] * 8)["slip"] == "no update"


def test_more_updates_than_ours(check):
    lines = [*plain([[-1, 0, 0], [0, 0, 1], [-1, 0, 1], [0, 1, 1], [-1, 1, 1]]), "w = [5 5 5]"]
    assert check("or", lines)["line"] == 6


def test_the_final_weights_alone_or_as_a_summary(check):
    assert check("and", ["Final weights: [-3, 2, 1]"])["agrees"]
    lines = plain(one_unit(AND, [0, 0, 0], 1, 1, "perceptron"))
    assert check("and", [*lines, "Final weights: [-3, 2, 1]"])["agrees"]


@pytest.mark.parametrize("form", ["csv", "markdown", "json"])
@pytest.mark.parametrize(
    "data",
    [
        "and --alpha 0.1",
        "line --x0 0 --alpha 0.01 --optimiser adam",
        "iris --classes all",
        "xor --kernel (1+dot)^2",
        "surface --optimiser momentum",
        "penguins --rule sigmoid --alpha 0.00001",
        NETWORK,
    ],
)
def test_our_own_trace_agrees(check, data, form):
    found = check(data, printed(f"trace {data} --steps 9 --format {form}").splitlines())
    assert found["agrees"]
    assert found["lines"] == 9 + ("with the start" in found["printed"])


def test_a_typed_table_with_fractions_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in ["step", "w1", "bias"], [1, "2/3", "2/3"], [2, "4/3", 1]:
        book.active.append(row)
    book.save(tmp_path / "mine.xlsx")
    assert "agree" in printed(f"check line --alpha 1/3 --against {quoted(tmp_path / 'mine.xlsx')}")


def test_nothing_is_standardised_unasked(check):
    assert fit("penguins --rule linear --steps 1").get("scaled_weights")
    line = str(fit("penguins --rule linear --steps 1 --no-scale")["weights"])
    assert check("penguins --rule linear", [line])["agrees"]


def test_a_long_log(check):
    history = one_unit(XOR, [0, 0, 0], 1, 5000, "perceptron")
    history[17_000][1] += 3
    assert check("xor", map(str, history))["line"] == 17_001


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no line with this run's 3 weights"),
        ("w0,w1,w2\n1,2,3\n1,2,\n1,2,3", "line 3"),
        ("1 2 3\n1 2\n1 2 3", "line 2"),
        ("epoch 1: w = [1 2]", "add --x0 0"),
    ],
)
def test_a_file_without_the_weights_is_refused(tmp_path, text, cause):
    (tmp_path / "log").write_text(text)
    assert cause in refusal(f"check and --against {quoted(tmp_path / 'log')}")


def test_the_log_is_never_written_over_and_the_step_can_be_saved(tmp_path):
    (log := tmp_path / "log").write_text("-1 0 0\n-1 0 0\n7 7 7\n")
    line = f"check and --against {quoted(log)} --force"
    assert "never changed" in refusal(f"{line} --out {quoted(log)}")
    assert command(f"{line} --save {quoted(tmp_path / 'here.toml')}").status == 0
    assert "step = 3" in (tmp_path / "here.toml").read_text("utf-8")


@pytest.mark.parametrize(
    "rows",
    [
        ["w2,w1,w0", "0,0,-0.5", "0,0,-0.5", "0,0,-0.5", "0.5,0.5,0"],
        ["w0,w1,w2", "(0.5),0,0", "(0.5),0,0", "0.5-,0,0", "0,0.5,0.5"],
        ["z,h,w0,w1,w2", "0,#DIV/0!,-0.5,0,0", "-0.5,0,-0.5,0,0", "-0.5,0,-0.5,0,0"],
    ],
)
def test_a_spreadsheets_columns_are_read_by_their_headings(check, rows):
    said = " ".join(check("and --alpha 0.5", rows, "text").split())
    assert "differ" not in said and f"{len(rows) - 1} lines" in said


def test_a_spreadsheets_error_is_not_read_as_a_weight(tmp_path):
    (tmp_path / "log.csv").write_text("w0,w1,w2\n-1,0,0\n-1,#DIV/0!,0\n-1,0,0\n0,1,1\n")
    assert "line 3" in refusal(f"check and --against {quoted(tmp_path / 'log.csv')}")


MEAN = (POINTS, "--rule linear --batch all --mean --alpha 0.01")


def test_a_batch_whose_weights_do_not_change_together(check):
    found = check(MEAN, plain(batch_descent(0.01, 6, "one by one")))
    assert (found["line"], found["step"], found["slip"]) == (1, len(POINTS), "h worked out again")


def single(k, w):
    w = w.astype(np.float32)
    return f"Epoch [{k + 1}/300], w: {w[1:]}, b: {w[0].item()}"


@pytest.mark.parametrize(
    "show",
    [
        lambda history: [f"Iteration {k}: cost 1.5\nθ = {history[k]}" for k in (0, 100, 200)],
        lambda history: [single(k, history[k]) for k in (49, 99, 149)],
        lambda history: [f"theta:\n {w[:, None]}" for w in history[:5]],
        lambda history: [str(np.array(history[:9]))],
        lambda history: [str(np.array(history[:9]).tolist())],
        lambda history: [f"Final weights: {history[299]}"],
    ],
)
def test_the_ways_in_which_a_long_descent_is_printed(check, show):
    assert check(MEAN, show(batch_descent(0.01, 300)))["agrees"]
    assert not check(MEAN, show(batch_descent(0.01, 300, "one by one")))["agrees"]
