"""Keys in, visible text out. The figures for AND are worked on paper."""

import time

import pytest
from screens import Screen

from perceptron_lab.ui import controls
from perceptron_lab.ui.keys import KEYS


def test_the_first_step_shows_in_every_pane():
    screen = Screen().press("space")
    assert "step 1 · 1 update" in screen
    assert "▶1 0 0 0 0 ✗→✓" in screen.pane("data")
    assert "w₀ −1 ▼ 1" in screen.pane("weights")
    assert "error 1/4" in screen.pane("weights")
    assert "z = 0, a tie h = 1 f = 0 ✗" in screen.pane("log")
    assert "w₀ ← 0 + 1·1·(0 − 1) = −1" in screen.pane("log")
    assert "[○]" in screen.pane("plot")
    assert "Row 1 was wrong: h said 1, f is 0, so w moved away from x." in screen


def test_a_step_that_changes_nothing_is_one_line():
    lines = Screen().press("space space").pane("log").splitlines()
    assert "2 row 2 x = (1, 0, 1) z = −1 h = 0 f = 0 ✓" in lines[-2]


@pytest.mark.parametrize(
    ("keys", "step"),
    [("u u", 4), ("e", 4), ("space e e", 8), ("f", 24), ("g :9 b pageup pagedown", 8), ("f r", 0),
     ("f space", 25), ("g :1,000", 1000)],
)  # fmt: skip
def test_moving(keys, step):
    assert f"step {step} " in Screen().press(keys).lines[0]


def test_every_way_to_a_step_gives_the_same_panes():
    ways = ["space " * 13, "g :13", "g :400 g :14 b", "f r g :13"]
    panes = [
        [Screen().press(way).pane(p) for p in ("data", "plot", "weights", "log")] for way in ways
    ]
    assert all(each == panes[0] for each in panes)


def test_decimals_come_out_as_on_paper():
    screen = Screen(alpha=0.1).press("f")
    assert "11 updates · converged" in screen
    for line in ("w₀ −0.3 ", "w₁ 0.2 ", "w₂ 0.1 "):
        assert line in screen.pane("weights")


def test_endings_are_told():
    assert "Cycle. Epoch 3 ended as epoch 2 did" in Screen("xor").press("f")
    diverged = Screen("line", alpha=1).press("f")
    assert "would be stable" in diverged
    assert "one more step would overflow" in diverged.press("space")


@pytest.mark.parametrize(
    ("keys", "said"),
    [("b", "no step to go back"), ("f u", "No update will come"), ("f f", "It has ended"),
     ("j", "j does nothing"), ("g :x", "not a whole number"), ("x", "First choose a point"),
     ("- - -", "1/s, the slowest"), ("+ " * 9, "flat out, the fastest")],
)  # fmt: skip
def test_a_key_with_no_effect_says_why(keys, said):
    assert said in Screen().press(keys)


@pytest.mark.parametrize("key", [key.names[0] for key in KEYS if key.names[0] != "q"])
def test_every_key_has_a_visible_effect(key):
    screen = Screen().press("space space")
    before = screen.text, screen.lab.frame.grounds.tolist(), screen.lab.style
    screen.press(key)
    assert (screen.text, screen.lab.frame.grounds.tolist(), screen.lab.style) != before


def test_every_action_has_a_plain_key():
    plain = [key for key in KEYS if key.help]
    assert not [key for key in plain if "+" in key.names[0][1:]]
    names = [name for key in KEYS for name in key.names]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("faster", [2, 5, 8])
def test_running_stops_at_the_end(faster):
    screen = Screen().press("+ " * faster + "p")
    while screen.lab.jobs.is_playing:
        time.sleep(screen.lab.tick() or 0)
    assert "step 24 · 11 updates · converged" in screen


def test_running_can_be_paused():
    screen = Screen("overlapping").press("- - p")
    assert "running 1/s" in screen
    assert "paused" in screen.press("p")
    assert screen.lab.tick() is None


def test_the_log_scrolls_back_to_the_first_step_of_a_long_run():
    screen = Screen("xor").press("g :200000 home")
    assert "1 row 1 z = 0, a tie" in screen.pane("log")
    assert "step 200000" in screen
    assert "step 3 " in screen.press("down down enter").lines[0]


def test_a_click_on_the_log_goes_to_that_step():
    screen = Screen(size=(120, 36)).press("g :3")
    y = next(y for y, line in enumerate(screen.lines) if "2  row 2" in line)
    controls.click(screen.lab, 60, y)
    assert "step 2 " in screen.settle().lines[0]


def test_all_of_a_networks_step_can_be_read_at_80_by_24():
    screen, seen = Screen("xor", rule="network", hidden=2).press("space"), ""
    for _ in range(6):
        seen += screen.pane("log")
        screen.press("down")
    for words in ("forward", "a₂ = σ(", "δ(h) = ", "δ(a₁) = ", "a₁.w₀ ←", "h.w₂ ←"):
        assert words in seen


def test_no_result_is_cut_off():
    screen = Screen("iris", target="petal_width", order="shuffled")
    for keys in ("space", "g :123456", "2 e"):
        assert "…" not in screen.press(keys).pane("log")


def test_the_current_row_stays_in_view():
    assert "▶137" in Screen("iris").press("g :137").pane("data")


def test_a_batch_grows_its_sum_and_then_moves():
    """x = 1, 2, 3, 4 and f = 2, 3, 5, 6: from zero, Σf = 16 and Σx·f = 47."""
    screen = Screen("line", batch="all", alpha=0.01).press("space space")
    assert "w₀ 0 Σ 5" in screen.pane("weights")
    assert "w₁ 0 Σ 8" in screen.pane("weights")
    assert "w₁ ← 0 + 0.01·47 = 0.47" in screen.press("e").pane("log")
    assert "w₂ ←" in Screen().press("2 e e").pane("log")


@pytest.mark.parametrize(
    ("key", "words"),
    [("2", "sums all rows"), ("3", "shuffled"), ("4", "sigmoid unit"), ("5", "2-4-1 sigmoid")],
)
def test_one_key_chooses_a_learner(key, words):
    screen = Screen().press(key)
    assert words in screen
    assert "AND · perceptron · α = 1" in screen.press("1")


def test_settings_take_effect_and_show_as_conventions():
    screen = Screen().press("space s a enter :1/2 l enter t left o o enter :shuffled escape")
    assert "α = 0.5" in screen.lines[0]
    assert "labels ±1 · z = 0 is a mistake · bias x₀ = 1 · shuffled" in screen.lines[1]
    assert "α = 1 " in screen.press("s a delete escape").lines[0]


def test_a_bad_setting_leaves_the_run_alone():
    screen = Screen().press("g :5 s w enter :1,2")
    assert "give 3 numbers" in screen
    assert "step 5" in screen.press("escape escape")


def test_new_features_drop_start_weights_that_no_longer_fit():
    screen = Screen("xor", weights="1,1,1").press("s f f enter :x1,x2,x1*x2 escape f")
    assert "converged" in screen


def test_the_picker_keeps_a_learner_that_suits():
    screen = Screen().press("5 d x enter")
    assert "XOR · multilayer network" in screen
    assert "line · stochastic" in screen.press("d l enter")


def test_help_lists_every_key():
    screen = Screen(size=(120, 50)).press("?")
    assert not [key.help for key in screen.lab.keys if key.help not in screen]


def test_no_line_of_help_is_clipped_at_80_columns():
    screen = Screen(size=(80, 60)).press("?")
    assert not [key.help for key in screen.lab.keys if key.help not in screen]
