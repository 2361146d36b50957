"""The Python interface, and the examples in its manual page."""

import doctest
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from command_line import fit
from student_programs import POINTS, one_unit

import perceptron_lab as lab

X, Y = np.array([x for x, _ in POINTS]), np.array([f for _, f in POINTS])


def test_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[1] / "docs/python.md").read_text("utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert result.attempted
    assert not result.failed


def test_importing_loads_nothing_slow():
    code = (
        "import sys, perceptron_lab as lab; assert 'numpy' not in sys.modules; lab.start().step()"
    )
    code += "; assert not {'matplotlib', 'textual', 'numba', 'pandas'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


FRAME = pd.DataFrame({"z": X[:, 0], "b": X[:, 1], "y": Y})


@pytest.mark.parametrize(
    "data", [(X, Y), (X.tolist(), Y[:, None]), FRAME, (FRAME[["z", "b"]], FRAME.y)]
)
def test_arrays_and_frames_learn_as_a_students_program_does(data):
    run = lab.start(data, rule="linear", alpha=np.float64(0.1), weights=np.array([0.2, -0.3, 0.1]))
    history = one_unit(POINTS, [0.2, -0.3, 0.1], 0.1, 2, "linear")
    table = pd.DataFrame(run.go_to(8).trace())
    assert table[["w0", "w1", "w2"]].to_numpy() == pytest.approx(np.array(history))
    assert table.z[0] == pytest.approx(0.1)
    assert lab.check(run, table[["w0", "w1", "w2"]])
    assert lab.check(run, np.round(history, 3))
    assert run.back().weights == pytest.approx(history[6])


def test_text_classes_and_missing_values():
    run = lab.start(([[0], [1], [np.nan], [2]], ["no", "yes", "no", "yes"])).finish()
    assert (run.status, len(run.notes)) == ("converged", 1)


def test_it_ends_where_fit_does():
    run = lab.start("penguins", rule="sigmoid").go_to(500)
    weights = fit("penguins --rule sigmoid --steps 500")["weights"]
    assert run.weights == pytest.approx(weights)
    assert run.trace()[-1]["w1"] == pytest.approx(weights[1])


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ("and", {"learning_rate": 1}, "no option “learning_rate”"),
        ("and", {"alpha": "fast"}, "not a number"),
        ((X, Y[:2]), {}, "4 rows, but y has 2"),
        (([[1], [1, 2]], [0, 1]), {}, "one length"),
        (([[np.inf], [1]], [0, 1]), {}, "limit"),
        (X, {}, "a pair"),
    ],
)
def test_bad_input_is_refused_by_name(data, options, cause):
    with pytest.raises(lab.InputError, match=cause):
        lab.start(data, **options)


def test_saving_replaces_only_its_own_file(tmp_path):
    path, run = tmp_path / "and.toml", lab.start("and", alpha="1/3")
    run.save(path)
    run.go_to(4).save(path)
    assert lab.start(path).weights == pytest.approx([0, 1 / 3, 1 / 3])
    with pytest.raises(lab.InputError, match="exists"):
        lab.start("or").save(path)


def test_jupyter_shows_the_working_and_the_plot_and_names_stay_text():
    page = (
        lab.start(FRAME.rename(columns={"y": "<b>"}), target="<b>", alpha=0.1).step()._repr_html_()
    )
    assert "w₀ ←" in page
    assert "data:image/png;base64,iVBOR" in page
    assert "<b>" not in page


def test_x_and_y_may_come_apart_and_weights_as_pairs():
    run = lab.start([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
    assert lab.check(run, [([0, 0], -1), ([1, 1], 0)]).agrees
    assert lab.check(run, [([0, 0], -1), ([1, 1], 0)], bias_last=True).agrees


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (FRAME.rename(columns={"z": "w1"}), {"rule": "linear", "alpha": 0.1}),
        ("line", {"x0": 0, "optimiser": "adam", "average": True}),
        ("xor", {"hidden": 2}),
        ("iris", {"classes": "all", "order": "shuffled"}),
        ("surface", {}),
        ("penguins", {"rule": "sigmoid"}),  # which is standardised unasked
        ("noisy-line", {"hidden": 2}),  # and so is this one's target
    ],
)
def test_a_runs_own_trace_agrees_whole_or_in_part(data, options):
    run = lab.start(data, **options).go_to(12)
    table = pd.DataFrame(run.trace())
    for trace, lines in (run.trace(), 12), (table, 12), (table[3::4], 3):
        found = lab.check(run, trace)
        assert (found.agrees, found.lines, found.step) == (True, lines, 12)


def test_the_trace_of_another_run_is_told_apart():
    other = pd.DataFrame(lab.start("and", alpha=1).go_to(8).trace())
    assert lab.check(lab.start("and", alpha=0.1), other).slip == "α forgotten"


def test_a_column_of_ones_is_noted():
    run = lab.start([[1, 0.5], [1, 2], [1, 3]], [0, 1, 1])
    assert any("x1 is always 1" in note for note in run.notes)


def test_completion_offers_only_the_public_names():
    lab.start("and").step()
    assert dir(lab) == ["Check", "InputError", "Run", "check", "start"]
