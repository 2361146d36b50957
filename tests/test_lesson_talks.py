"""Lessons of format 2: talks, pages of text, tables beside a lesson, and pages made by a key."""

import os
import re
import shutil
from pathlib import Path

import pytest
from screens import Screen

from perceptron_lab.desktop.lesson_pages import LessonPages
from perceptron_lab.errors import InputError
from perceptron_lab.files.opening import open_data
from perceptron_lab.lessons.lesson import read_lesson
from perceptron_lab.ui.actions import tutoring
from perceptron_lab.ui.panes.lesson import typeset

PINNED = Path(__file__).with_name("saved") / "lessons"


def begin(file):
    screen = Screen()
    tutoring.begin(screen.lab, open_data(str(file)))
    return screen.settle()


def place(screen):
    lab = screen.lab
    return lab.tutor.page_index + 1, lab.run.state.step, lab.viewing.view


@pytest.fixture
def talk():
    return begin(PINNED / "format-2.toml")


def test_a_lesson_of_format_1_plays_as_it_did():
    screen = begin(PINNED / "format-1.toml").press(":1 enter space :0 :0,2,1 enter e e e")
    assert screen.lab.run.state.w.tolist() == [-1, 2, 1]
    assert "Lesson finished" in screen.press("enter 2 enter")


def test_format_1_neither_standardises_nor_takes_numbers_for_classes():
    data = {"columns": ["x", "f"], "rows": [[1000 + k, k % 3] for k in range(30)]}
    document = {"format": 1, "title": "Old", "pages": [{"say": "Look.", "data": data}]}
    settings = read_lesson(document).pages[0].experiment().setup.settings
    assert (settings.rule, settings.scale) == ("linear", False)


@pytest.mark.parametrize(("on", "back"), [("pagedown", "pageup"), ("right", "left")])
def test_two_buttons_carry_a_talk_both_ways(talk, on, back):
    places, screens = [], []
    for _ in range(10):
        screens.append(talk.lines[:-2])
        places.append(place(talk.press(on)))
    assert places[:9] == [
        (2, 0, "plot"), (2, 1, "plot"), (2, 4, "plot"), (2, 4, "weights"), (2, 12, "weights"),
        (3, 12, "weights"), (3, 12, "weights"), (3, 16, "weights"), (4, 0, "plot"),
    ]  # fmt: skip
    assert talk.lab.run.ending.status == "converged"
    for before in reversed(screens[1:]):
        assert talk.press(back).lines[:-2] == before
    assert "start of the talk" in talk.press(f"{back} {back}")
    assert "end of the talk" in talk.press(f"{on} " * 12)


def test_the_clickers_keys_step_in_a_lesson_that_is_no_talk():
    assert place(begin(PINNED / "format-1.toml").press("pagedown pagedown pageup"))[:2] == (1, 1)


def test_the_pinned_talks_claims_hold(talk):
    for _ in range(4):
        assert tutoring.holds(talk.press(">").lab, talk.lab.tutor.page.before), talk


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("w_10 <- w_j - alpha*x_1^2", "w₁₀ ← w_j − α·x₁²"), ("x^2.5 >= alphabet", "x^2.5 ≥ alphabet")],
)
def test_a_formula_is_typeset(typed, shown):
    assert typeset(typed) == shown


@pytest.mark.parametrize(
    "page",
    [
        {"notes": "Mine."},
        {"settings": {"l2": 0.1}},
        {"settings": {"rule": "hebb"}},
        {"until": ["wrong = 0"]},
        {"data": "surface"},
    ],
)
def test_anything_new_needs_format_2(page):
    document = {"title": "Mine", "pages": [{"say": "Look.", "data": "and"} | page]}
    assert read_lesson(document | {"format": 2})
    with pytest.raises(InputError, match="needs format = 2"):
        read_lesson(document | {"format": 1})


@pytest.mark.parametrize("move", ["S", "save x", "view 3", "epoch 0", "go", "zoom 2", 7])
def test_a_move_only_steps_or_changes_the_view(move):
    page = {"data": "and", "moves": [move]}
    with pytest.raises(InputError, match=r"^page 1: "):
        read_lesson({"format": 2, "title": "Mine", "talk": True, "pages": [page]})


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("../study.csv", "only its name"),
        ("{}/study.csv", "only its name"),
        (r"..\\study.csv", "only its name"),
        (".hidden.csv", "only its name"),
        ("soft.csv", "is a link"),
        ("hard.csv", "is a link"),
        ("folder.csv", "not a file"),
        ("none.csv", "no file called"),
    ],
)
def test_a_lesson_reads_only_tables_of_its_own_folder(tmp_path, name, message):
    table, folder = shutil.copy(PINNED / "study.csv", tmp_path), tmp_path / "lesson"
    (folder / "folder.csv").mkdir(parents=True)
    shutil.copy(table, folder / ".hidden.csv")
    os.symlink(table, folder / "soft.csv")
    os.link(table, folder / "hard.csv")
    text = (PINNED / "format-2.toml").read_text("utf-8")
    (folder / "talk.toml").write_text(text.replace("study.csv", name.format(tmp_path)), "utf-8")
    with pytest.raises(InputError, match=f"page 4: .*{re.escape(message)}"):
        open_data(str(folder / "talk.toml"))


def test_a_key_adds_the_screen_to_a_lesson(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    screen, shown = Screen("xor", rule="network", alpha=0.5), []
    screen.lab.keys.insert(0, LessonPages().key)
    for keys in "e v", "w :1,0,0,0,1,0,0,0,1,1,1,1,1,2,3,4,5 space space":
        screen.press(f"{keys} K :mine :Look.")
        shown.append((screen.lab.run.state.w.tolist(), *place_of(screen)))
    text = Path("mine.toml").read_text("utf-8")
    assert text.count('data = "xor"') == 1 and "[[pages.experiment.edits]]" in text
    talk = begin("mine.toml")
    for expected in shown:
        assert (talk.lab.run.state.w.tolist(), *place_of(talk)) == expected
        talk.press("pagedown")


def place_of(screen):
    return screen.lab.run.state.step, screen.lab.viewing.view


def test_a_page_is_added_to_nothing_but_a_lesson(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    screen = Screen().press("S :saved.toml")
    screen.lab.keys.insert(0, LessonPages().key)
    before = Path("saved.toml").read_bytes()
    assert "is not a lesson" in screen.press("K :saved.toml")
    assert Path("saved.toml").read_bytes() == before


def test_a_lesson_with_one_page_skipped_is_not_ticked_off():
    screen = begin(PINNED / "format-1.toml").press(":1 enter > e e e enter 2 enter")
    assert "You skipped page 2" in screen and not screen.lab.progress.finished
