"""The forms: the rule's formulas, a book's form of the rule, and a problem typed in."""

import tomllib

import pytest
from screens import Screen

from perceptron_lab.saved.loading import load
from perceptron_lab.saved.saving import saved_text
from perceptron_lab.ui import controls
from perceptron_lab.ui.setting_up.book import FORMS
from perceptron_lab.ui.setting_up.formulas import formulas_of


def paste(screen, text):
    controls.paste(screen.lab, text)
    return screen.settle()


def weights(screen):
    return screen.lab.run.state.w.tolist()


def test_the_preview_follows_the_typing_and_changes_nothing():
    """After step 1, w₀ = −1; row 2 is right, so only the new term moves it."""
    screen = paste(Screen().press("space F down down down"), "- 0.1*w")
    assert "w₀ ← −1 + 1·1·0 − 0.1·(−1) = −0.9" in screen
    assert weights(screen.press("escape space")) == [-1, 0, 0]


def test_the_rule_that_was_typed_is_the_rule_that_runs():
    screen = paste(Screen().press("F down ctrl+u"), "h - f")
    assert "w₀ ← 0 + 1·1·1 = 1" in screen
    assert weights(screen.press("enter space")) == [1, 0, 0]
    assert weights(screen.press("F down ctrl+u enter space")) == [-1, 0, 0]


def test_a_fault_is_pointed_at_and_cannot_be_accepted():
    screen = paste(Screen().press("g :5 F down"), "+ q")
    assert "In delta, “q” is not known here" in screen and "▶q" in screen
    assert "h, z, xx" in screen.press("enter")
    assert screen.lab.dialogs and screen.lab.run.state.step == 5


def test_a_typed_loss_is_derived():
    screen = paste(Screen(size=(120, 40)).press("F down down"), "(f - h)^2/2")
    for line in ("∂Loss/∂h = −(f − h)", "∂h/∂z = 1", "w_j ← w_j + α·x_j·(f − h)"):
        assert line in screen
    assert "∂Loss/∂h = −(f − h)" in screen.press("enter").pane("rule")


def test_a_loss_through_a_threshold_says_why_nothing_is_learnt():
    screen = paste(Screen(rule="perceptron").press("F down down"), "(f - h)^2")
    assert "The slope is 0" in screen


def test_the_hinge_loss_gives_the_perceptron():
    """Row 1 has x = (1, 0, 0), f = −1 and z = 1, so f·x is added."""
    screen = paste(Screen(weights="1,1,1", alpha=1).press("F down down"), "max(0, -f*z)")
    assert weights(screen.press("down down down right enter space")) == [0, 1, 1]


def test_editing_a_derived_delta_keeps_its_h():
    screen = paste(Screen(loss="(f-h)^2/2").press("F down"), "+ 1").press("enter")
    assert formulas_of(screen.lab.run.setup)["h"] == "z"
    assert formulas_of(screen.lab.run.setup)["delta"] == "f − h+ 1"


@pytest.mark.parametrize(
    "settings",
    [{"rule": rule} for rule in ("perceptron", "signed", "passive-aggressive", "sigmoid")]
    + [{"optimiser": "adam", "rule": "linear"}, {"l2": 0.1}, {"hidden": 2}, {"batch": 2}],
    ids=str,
)
def test_the_formulas_on_offer_are_the_rule(settings):
    """Each is typed again, with a harmless change."""
    settings |= {"alpha": 0.1}
    screen = Screen("xor", **settings).press("F")
    for keys in ("", "down", "down down"):
        paste(screen.press(keys), "+ 0")
    screen.press("enter g :9")
    assert screen.lab.run.setup.settings.is_typed
    assert weights(screen) == pytest.approx(weights(Screen("xor", **settings).press("g :9")))


def test_a_memory_shows_in_the_weights_pane_and_the_log():
    screen = paste(Screen().press("F down down down ctrl+u"), "u = u + push; w = w + u/2")
    screen.press("enter space")
    assert "u ─╮" in screen.pane("weights") or "u ╮" in screen.pane("weights")
    assert "w₀ −0.5 ▼ 0.5 −1" in screen.pane("weights")
    assert "u₀ ← 0 + 1·(−1) = −1" in screen.pane("log")


@pytest.mark.parametrize("place", range(len(FORMS)))
def test_every_form_in_a_book_can_be_chosen(place):
    screen = Screen(weights="1,1,1").press("B " + "down " * place + "enter")
    assert FORMS[place].update in screen and not screen.lab.dialogs
    assert screen.press("e").lab.run.state.updates


def test_a_books_form_sets_labels_ties_and_bias():
    """On OR, row 2 is x = (0, 1) with y = 1 and z = 0, which is a mistake."""
    screen = Screen("or", alpha=0.5).press("B down down down down down enter space space")
    assert "labels ±1 · no bias" in screen.lines[1]
    assert "w₀" not in screen.pane("weights") and "w₂ 0.5 ▲ 0.5" in screen.pane("weights")


def test_a_problem_is_typed_in():
    """z = 0.1 − 0.6 + 0 < 0 where f = 1, so ½·(1, 3/5, 2) is added."""
    screen = Screen().press("d t enter :3/5,2,1 :1,-1,0 enter enter :1/2 :0.1,-1,0")
    assert "my problem · perceptron · α = 0.5" in screen
    assert weights(screen.press("space")) == pytest.approx([0.6, -0.7, 1])
    assert "without saving" in screen.press("q")


@pytest.mark.parametrize(
    "table",
    [
        "a\tb\tc\ty\r\n1\t2\t3\t1\r\n4\t5\t6,5\t-1\r\n",
        "1 2 3 1\n\n4 5 6.5 -1",
        "1,2,3,1\n4,5,6.5,-1",
    ],
)
def test_a_table_is_pasted(table):
    screen = paste(Screen().press("d t enter"), table).press("enter enter enter enter")
    assert screen.lab.run.setup.data.cells.tolist() == [[1, 2, 3, 1], [4, 5, 6.5, -1]]


@pytest.mark.parametrize(
    "table",
    [
        "2 1 0\n1 3 0\n4 2 1",
        "a,a,y\n2,1,0\n1,3,0\n4,2,1",
        "a,b,note,y\n2,1,,0\n1,3,7,0\n4,2,,1\n5,2,,1\n0,2,,0",
        "size,colour,kind\n2,red,cat\n1,red,cat\n4,blue,dog\n5,blue,dog",
    ],
)
def test_a_typed_problem_opens_again_when_it_is_saved(table):
    run = paste(Screen().press("d t enter"), table).press("enter enter enter enter space").lab.run
    again = load(tomllib.loads("".join(saved_text(run.experiment, 1, 0)))).experiment
    assert again.setup.data.cells.tolist() == run.setup.data.cells.tolist()
    assert again.setup.data.features == run.setup.data.features


def test_a_networks_weights_are_typed_unit_by_unit():
    screen = paste(Screen().press("d t enter"), "0,0,0\n0,1,1\n").press("enter left enter enter")
    screen.press(":1 :1,2,3 :4,5 :7,8,9")
    assert "a₂.w: give 3 numbers, for the bias, x₁, x₂, not 2." in screen
    screen.press("up :,6 enter")
    assert weights(screen) == [1, 2, 3, 4, 5, 6, 7, 8, 9]
    assert weights(screen.press("w enter :0,0,0 enter")) == [1, 2, 3, 0, 0, 0, 7, 8, 9]
    assert weights(screen.press("w :9,8,7,6,5,4,3,2,1")) == [9, 8, 7, 6, 5, 4, 3, 2, 1]


def test_what_was_typed_is_still_there_after_escape():
    assert "17,4,1" in Screen().press("d t enter :17,4,1 escape d t enter")
