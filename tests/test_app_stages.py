"""Stepping inside a step. The network's figures are worked on paper.

On row 1 of XOR, x = (1, 0, 0) and f = 0. Both hidden units have z = 0 and give ½, so the output
has z = −1 + ½ + ½ = 0 and h = ½. The loss is ¼, δ(h) = −½·¼ = −⅛, and each hidden δ is ¼·1·(−⅛).
"""

import pytest
from screens import Screen

NETWORK = {"hidden": 2, "alpha": 1, "weights": "0,1,1,0,1,1,-1,1,1"}
STAGES = [
    ("z(a₁) = w₀·x₀ + w₁·x₁ + w₂·x₂", "= 0·1 + 1·0 + 1·0", "0"),
    ("a₁ = σ(z)", "= 0.5", "1/2"),
    ("z(a₂) =", "= 0·1 + 1·0 + 1·0", "0"),
    ("a₂ = σ(z)", "= 0.5", "1/2"),
    ("z(h) = w₀·x₀ + w₁·a₁ + w₂·a₂", "= (−1)·1 + 1·0.5 + 1·0.5", "0"),
    ("h = σ(z)", "= 0.5", "1/2"),
    ("Loss = (f − h)²", "= 0.25", "1/4"),
    ("δ(h) = (f − h)·h·(1 − h)", "= −0.125", "-1/8"),
    ("δ(a₁) = a₁·(1 − a₁)·Σ w·δ", "= −0.03125", "-1/32"),
    ("δ(a₂) = a₂·(1 − a₂)·Σ w·δ", "= 0.5·(1 − 0.5)·(1·(−0.125))", "-1/32"),
    ("a₁.w₀ ← 0 + 1·1·(−0.03125) = −0.03125", "a₁.w₂ ←", "-1/32,1,1"),
    ("a₂.w₀ ← 0 + 1·1·(−0.03125) = −0.03125", "a₂.w₂ ←", "-1/32,1,1"),
    ("h.w₀ ← −1 + 1·1·(−0.125) = −1.125", "h.w₂ ← 1 + 1·0.5·(−0.125) = 0.9375", "-9/8,15/16,15/16"),
]


def test_a_networks_whole_step_is_followed_at_80_by_24_without_scrolling():
    screen = Screen("xor", **NETWORK)
    for number, (formula, result, _) in enumerate(STAGES, 1):
        log = screen.press(".").pane("log")
        assert formula in log and result in log and f"stage {number} of 13" in log, screen
        assert "more" not in log and "…" not in log
    assert "step 1 " in screen.lines[0]
    assert screen.lab.viewing.view == "network"


def test_each_stage_can_be_predicted():
    screen = Screen("xor", **NETWORK).press("i")
    for _, _, answer in STAGES:
        assert "✓ Right" in screen.press(f". :{answer}"), screen
    assert "score 13/13" in screen
    assert "step 1 " in screen.lines[0]


def test_a_question_about_a_stage_gives_what_is_needed_and_not_the_answer():
    screen = Screen("xor", **NETWORK).press(". " * 8 + "i .")
    assert "a₁ = 0.5" in screen.pane("log") and "δ above = (−0.125)" in screen.pane("log")
    assert "0.031" not in screen
    assert "stage 8 of 13" in screen.press("escape")


def test_values_that_are_not_worked_out_yet_are_blank():
    screen = Screen("xor", **NETWORK).press(". " * 5)
    assert "▶1 0 0 0 │" in screen.pane("data")
    assert "▶1 0 0 0 0.5 ✗" in screen.press(".").pane("data")
    weights = screen.press(". " * 5).pane("weights")
    assert "a₁.w₀ −0.03125" in weights and "a₂.w₀ 0 " in weights and "h.w₀ −1 " in weights


def test_a_single_unit_has_four_stages_and_the_last_takes_the_step():
    screen = Screen().press(". . .")
    assert "δ = f − h" in screen.pane("log") and "inside step 1" in screen
    assert screen.lab.run.state.step == 0
    assert "w₀ −1 ▼ 1" in screen.press(".").pane("weights")
    assert screen.lab.run.state.step == 1


@pytest.mark.parametrize(
    ("data", "settings"),
    [("and", {}), ("xor", NETWORK), ("line", {"batch": 2}), ("surface", {"optimiser": "adam"})],
)
def test_going_back_shows_the_same_stages(data, settings):
    screen = Screen(data, **settings)
    seen = [(screen.press(".").pane("log"), screen.pane("weights")) for _ in range(15)]
    for panes in reversed(seen[:-1]):
        if not screen.press(",").lab.viewing.stage:  # the whole step, between two
            screen.press(",")
        assert (screen.pane("log"), screen.pane("weights")) == panes


@pytest.mark.parametrize(
    ("keys", "step"), [("space", 2), ("b", 1), ("escape", 1), ("r", 0), ("e", 4), ("a :2", 1)]
)
def test_other_moves_leave_the_step(keys, step):
    lab = Screen().press(f"space . . {keys}").lab
    assert (lab.run.state.step, lab.viewing.stage) == (step, None)


def test_an_edit_is_passed_over_as_a_step_does():
    screen = Screen().press("space a :2 b b . . . . .")
    assert "α changed from 1 to 2" in screen
    assert "stage 1 of 4" in screen.press(".")


def test_the_weights_pane_scrolls_to_the_stages_unit():
    screen = Screen("circles", hidden=8).press(". " * 11)
    assert "a₆.w₀" in screen.pane("weights") and "a₁.w₀" not in screen.pane("weights")
