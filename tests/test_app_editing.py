"""Hands on: points, weights and α, changed in mid-run."""

import numpy as np
import pytest
from screens import Screen

from perceptron_lab.ui import controls
from perceptron_lab.ui.actions import pointing
from perceptron_lab.ui.screen import frame_of


def rows(screen):
    return screen.lab.run.setup.data.cells.tolist()


def cell_of(screen, x, y):
    page = frame_of(screen.lab).find("page")
    (column,), (row,), _ = page.value.cells(x, y)
    return page.x + column, page.y + row


def test_points_are_placed_on_a_blank_set_and_learnt():
    screen = Screen("blank")
    assert "no rows to learn from" in screen.press("space")
    screen.press("c n right right up N")
    assert rows(screen) == [[0, 0, 1], [1, 1, 0]]
    assert "converged" in screen.press("f")


def test_points_for_a_line():
    screen = Screen("blank-line").press("c n up" + " right" * 2 + " n")
    assert rows(screen) == [[0, 0], [1, 1]]
    assert "not a class" in screen.press("o")


def test_move_relabel_and_delete_with_the_cursor():
    screen = Screen("blank").press("c n m up up m")
    assert rows(screen) == [[0, 2, 1]]
    assert rows(screen.press("o")) == [[0, 2, 0]]
    assert "no point under the cursor" in screen.press("down down down x")
    assert rows(screen.press("up up up x")) == []


def test_the_mouse_adds_drags_relabels_and_deletes():
    screen = Screen("blank")
    lab, here, there = screen.lab, cell_of(screen, 2, 3), cell_of(screen, -4, -1)
    controls.click(lab, *here)
    assert rows(screen) == []  # a stray click edits nothing
    controls.click(lab, *here)
    assert rows(screen) == [[2, 3, 1]]
    controls.click(lab, *here)
    controls.drag(lab, *there, released=True)
    assert rows(screen) == [[-4, -1, 1]]
    controls.click(lab, *there, pointing.RIGHT)
    assert rows(screen) == [[-4, -1, 0]]
    controls.click(lab, *there, pointing.MIDDLE)
    assert rows(screen) == []


def test_the_table_edits_rows():
    screen = Screen().press("tab down o down enter :1,1/2,1 n :3,3,0")
    assert rows(screen) == [[0, 0, 0], [0, 1, 1], [1, 0.5, 1], [1, 1, 1], [3, 3, 0]]
    assert "f must be 1 or 0" in screen.press("n :1,1,7")
    assert "needs 3 numbers" in screen.press(":1,1")
    assert len(rows(screen.press("escape x"))) == 4


def test_an_edit_inside_the_axes_leaves_them_still():
    screen = Screen()
    before = frame_of(screen.lab).find("page")
    screen.press("c" + " right" * 16 + " n tab tab x x")
    assert frame_of(screen.lab).find("page") == before


def test_stepping_back_undoes_an_edit_and_replay_repeats_it():
    screen = Screen().press("g :3 a :0.5 space")
    assert "w₁ ← 0 + 0.5·1·(1 − 0) = 0.5" in screen.pane("log")
    assert "α changed from 1 to 0.5" in screen.press("b")
    assert "α = 1 " in screen.press("b").lines[0]
    assert "w₁ ← 0 + 0.5·1·(1 − 0) = 0.5" in screen.press("r g :4").pane("log")


def test_an_edit_in_the_past_says_what_it_replaces():
    assert "replaces the 1 edit" in Screen().press("g :3 a :2 r w :1,1,1")


def test_nudges_move_the_boundary_and_count_as_one_edit():
    screen = Screen(weights="-1,1,1")
    before = screen.pane("plot")
    screen.press("] ] ] down [")
    assert screen.lab.run.state.w.tolist() == [-0.7, 0.9, 1]
    assert screen.pane("plot") != before
    assert screen.press("b").lab.run.state.w.tolist() == [-1, 1, 1]


def test_a_weight_can_be_typed():
    assert "w₂ set to 0.25" in Screen().press("tab tab down down enter :1/4")


def test_edited_points_survive_a_change_of_learner():
    screen = Screen().press("space n :2,2,1 4")
    assert rows(screen)[-1] == [2, 2, 1]


def test_unsaved_points_are_not_lost_without_asking():
    screen = Screen().press("n :2,2,1")
    for keys in ("q", "ctrl+c", "d x enter"):
        assert "without saving?" in screen.press(keys)
        assert len(rows(screen.press("enter"))) == 5
        assert not screen.lab.closed
    assert screen.press("q y").lab.closed
    assert Screen().press("a :2 q").lab.closed


def test_a_paste_is_never_taken_for_keys():
    screen = Screen()
    controls.paste(screen.lab, "q f")
    assert not screen.lab.closed
    controls.paste(screen.press("w").lab, "1, 2,\n3\x1b")
    assert screen.press("enter").lab.run.state.w.tolist() == [1, 2, 3]


@pytest.mark.parametrize("keys", ["tab enter enter", "a enter", "w enter", "c m m"])
def test_an_edit_that_changes_nothing_is_not_made(keys):
    screen = Screen().press(f"space space {keys}")
    assert "Nothing changed" in screen
    assert "Row 3" in screen.press("escape space")


def test_later_points_are_not_lost_without_asking():
    screen = Screen().press("g :2 n :2,2,1 r n :3,3,1")
    assert "Edit the past?" in screen
    assert rows(screen.press("enter g :2"))[4:] == [[2, 2, 1]]
    assert rows(screen.press("r n :3,3,1 y g :2"))[4:] == [[3, 3, 1]]


def test_a_chosen_alpha_stays_stable_as_points_are_added():
    screen = Screen("blank-line").press("n :1,1 n :2,3 e n :30,4")
    assert "To stay stable" in screen
    assert "converged" in screen.press("f")
    assert screen.lab.run.state.w[1] == pytest.approx(np.polyfit([1, 2, 30], [1, 3, 4], 1)[0], 1e-2)


def test_the_users_own_alpha_is_left_alone():
    assert "α = 0.5 " in Screen("line", alpha=0.5).press("n :30,4").lines[0]
    assert "α = 0.5 " in Screen("line").press("a :0.5 n :30,4").lines[0].replace("·", " ")


def test_what_was_typed_at_the_start_survives_a_change_of_settings():
    screen = Screen().press("w :1,2,3 a :0.5 space s t enter escape")
    assert "α = 0.5 " in screen.lines[0]
    assert screen.press("4 1").lab.run.state.w.tolist() == [1, 2, 3]
    assert "not repeated" in Screen().press("space a :2 s t enter escape")


def test_a_row_may_name_its_class():
    assert "343 200 15 1" in Screen("penguins").press("tab n :200,15,gentoo").pane("data")


@pytest.mark.parametrize("key", ["o", "m", "enter", "x"])
def test_the_table_forgets_a_row_that_was_undone(key):
    screen = Screen().press("n :2,2,1 b tab")
    assert screen.lab.viewing.row == 3
    assert "Row 4" in screen.press(key) or "Edit the past?" in screen


def test_an_undone_edit_stays_undone_under_another_learner():
    assert len(rows(Screen().press("tab x b escape 4"))) == 4
    assert len(rows(Screen().press("space n :2,2,1 r 4"))) == 5


def test_held_out_rows_stay_held_out_through_edits_and_settings():
    screen = Screen("separable", rows=8, test=0.25)
    held = screen.lab.run.experiment.unseen[0].tolist()
    for keys in ("tab o escape 4", "1", "tab x escape 2"):
        assert screen.press(keys).lab.run.experiment.unseen[0].tolist() == held


def test_editing_one_cell_leaves_the_others_exact():
    screen = Screen("line").press("tab enter :1700000000123.25,1 enter backspace 2 enter")
    assert rows(screen)[0] == [1700000000123.25, 2]


def test_a_nudge_does_not_swallow_typed_weights():
    assert Screen("line").press("w :5,7 ] ] b").lab.run.state.w.tolist() == [5, 7]


def test_a_chosen_alpha_is_not_mistaken_for_the_users():
    screen = Screen("line").press("n :100,3 space a :0.00001 s p enter escape")
    assert "To stay stable" in screen.press("n :1000,3")


def test_a_paste_that_is_too_long_is_refused_rather_than_cut():
    screen = Screen().press("a")
    controls.paste(screen.lab, "0" * 20_000 + "5")
    assert "too long" in screen
    assert screen.lab.dialogs[-1].text == "1"
