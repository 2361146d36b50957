"""Predict mode. AND's first step is a tie: h = 1, f = 0, and w becomes (−1, 0, 0)."""

import pytest
from screens import Screen

from perceptron_lab.ui.cells.palette import GROUND
from perceptron_lab.ui.screen import frame_of
from perceptron_lab.views.catalogue import VIEWS


def test_right_answers_reveal_the_step_and_score():
    screen = Screen().press("i space :1")
    assert "✓ Right: h = 1." in screen
    assert "step 0" in screen
    screen.press(":-2/2,0,0.0")
    assert "step 1" in screen
    assert "score 2/2" in screen


def test_a_slip_is_named_and_can_be_mended_but_does_not_score():
    screen = Screen().press("i space :0")
    assert "You took the tie the other way" in screen
    assert "The sign is reversed" in screen.press(":1 :1,0,0")
    assert "score 0/2" in screen.press(":-1,0,0")


def test_a_typing_error_costs_nothing():
    screen = Screen().press("i space :one")
    assert "not a number" in screen
    assert "Give 3 numbers" in screen.press(":1 :-1,0")
    assert "score 2/2" in screen.press(":-1,0,0")


def test_enter_alone_shows_the_answer_and_escape_puts_it_off():
    screen = Screen().press("i space enter enter")
    assert "(w₀, w₁, w₂) = (−1, 0, 0)." in screen
    assert "step 1" in screen.press("space escape")
    assert "error 1/4" in screen


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("data", ["and", "majority", "line", "iris"])
def test_no_pane_gives_the_answer_away(data, view):
    """Opposite weights give opposite answers. Only the weights themselves may differ."""

    def asking(sign):
        count = len(Screen(data).lab.run.state.w)
        screen = Screen(data, weights=[sign * (j + 1) for j in range(count)])
        screen.lab.viewing.view = view
        frame = frame_of(screen.press("i space").lab)
        assert "error" not in screen.pane("weights")
        panes = [s for s in frame.spots if s.kind == "pane" and s.value in ("data", "plot")]
        assert len(panes) == 2
        return [
            cells[pane.y :, pane.x :][: pane.height, : pane.width].tolist()
            for pane in panes
            for cells in (frame.chars, frame.inks, frame.grounds)
        ]

    assert asking(1) == asking(-1)


def test_between_questions_the_next_h_is_not_on_show():
    screen = Screen().press("g :5 i")
    assert "2 0 1 0 ?" in screen.pane("data")
    assert "h=1" not in screen.pane("plot")
    assert GROUND["side"] not in frame_of(screen.lab).grounds
    assert "h = " not in Screen().press("i V 4").pane("plot")


def test_a_batch_asks_for_its_sums():
    screen = Screen("line", batch="all", alpha=0.01).press("space i space")
    assert "Σ so far = (2, 2)" in screen
    assert "Σ₀, Σ₁ =" in screen.press(":0")
    assert "score 2/2" in screen.press(":5,8")


def test_a_network_can_be_answered_from_what_is_on_the_screen():
    """Both hidden units give ½, so z = −1 + ½ + ½ and h = ½; δ = −⅛."""
    screen = Screen("xor", hidden=2, alpha=1, weights="0,1,1,0,1,1,-1,1,1").press("i space")
    assert "a = (1, 0.5, 0.5)" in screen
    assert "w = (−1, 1, 1)" in screen
    assert "score 2/2" in screen.press(":1/2 :-9/8,15/16,15/16")


def test_an_answer_worked_from_a_rounded_h_is_right():
    """z = 0.9 and h = 0.711; from h = 0.71, δ = 0.29."""
    screen = Screen("and", rule="sigmoid", loss="log", alpha=1, weights="0.1,0.02,0.03")
    screen.press("tab enter :10,20,1 escape i space :0.71 :0.39,2.92,5.83")
    assert "score 2/2" in screen


def test_too_few_digits_to_tell_is_no_slip():
    """The weights become (0.004, 0.004), which two decimals cannot tell from no change."""
    screen = Screen("line", alpha=0.002).press("i space :0 :0.00,0")
    assert "Give more" in screen
    assert "score 2/2" in screen.press(":0.004,0.004")


def test_a_weight_left_unchanged_is_not_right_by_rounding():
    screen = Screen(weights="100,200,300", alpha=0.01).press("space i space :1 :99.98,200,300")
    assert "Give more" in screen
    assert "score 2/2" in screen.press(":99.98,200,299.99")
