"""Unsaved work outlives the app, however it ends."""

import shutil
import sys
import time

import pytest
from screens import Screen

from perceptron_lab import limits
from perceptron_lab.desktop.carrying_on import kept_drafts, offer_drafts
from perceptron_lab.desktop.drafts import drafts_folder


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def started(*data):
    screen = Screen(*data)
    screen.lab.watchers.append(screen.desk.drafts.watch)
    offer_drafts(screen.lab)
    screen.lab.changed()
    return screen


def session(keys, *data):
    screen = started(*data).press(keys)
    assert screen.lab.closed
    screen.desk.drafts.finish(screen.lab)
    return screen


@pytest.mark.parametrize("keys", ["w :1,2,3 a :0.25 space", "space a :0.25 ]", "w :1,2,3 4"])
def test_the_next_start_offers_to_carry_on(keys):
    before = session(f"{keys} escape escape q", "or").lab.run
    screen = started()
    assert "You left unsaved work on “or”. L carries on" in screen
    after = screen.press("L enter").lab.run
    assert (after.state.step, after.state.w.tolist()) == (before.state.step, [*before.state.w])
    assert after.setup.settings == before.setup.settings


@pytest.mark.parametrize(
    "keys", ["space f q", "4 1 q", "a :2 S :mine q", "n :2,2,1 q y", "n :2,2,1 d x enter y q",
             "l enter a :2 q"],
)  # fmt: skip
def test_nothing_is_kept_of_looking_or_of_work_that_was_saved_or_given_up(keys):
    session(keys)
    assert not kept_drafts()


def test_work_is_kept_when_other_data_are_opened():
    screen = started().press("w :1,2,3 d x enter")
    screen.desk.drafts.write_all()
    assert screen.press("L enter").lab.run.state.w.tolist() == [1, 2, 3]


def test_a_draft_stays_until_it_is_saved():
    session("a :2 q")
    session("L enter space q")
    assert len(kept_drafts()) == 1
    session("L enter S :mine q")
    assert not kept_drafts()


def test_points_are_offered_again_and_settings_only_once():
    session("a :2 q")
    assert ["unsaved" in started(), "unsaved" in started()] == [True, False]
    session("n :2,2,1 ctrl+c ctrl+c")
    assert ["unsaved" in started(), "unsaved" in started()] == [True, True]
    assert "without saving?" in started().press("L enter q")


def test_deleting_a_draft_asks():
    session("a :2 q")
    screen = started().press("L x enter")
    assert len(kept_drafts()) == 1
    assert "no earlier unsaved work" in screen.press("x y")


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("cause", ["too large", "no folder"])
def test_quitting_asks_if_no_draft_can_be_kept(cause, monkeypatch):
    if cause == "too large":
        monkeypatch.setattr(limits, "SAVED_CELLS", 1)
    else:
        drafts_folder().parent.write_text("a file in the folder's place")
    screen = started().press("a :2")
    eventually(lambda: screen.lab.saving.drafts_fail)
    assert "without saving?" in screen.press("q")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
class TestOnATerminal:
    def opened(self, *arguments):
        from terminal import LAB, Terminal

        (terminal := Terminal([*LAB, *arguments])).expect(r"step \d")
        return terminal

    def test_two_apps_that_are_killed_together_each_leave_their_points(self):
        with self.opened("blank") as one, self.opened("blank") as other:
            one.send("n7,8,1\r").expect("Row 1 added")
            other.send("n5,6,0\r").expect("Row 1 added")
            eventually(lambda: len(kept_drafts()) == 2)
        texts = "".join(path.read_text() for path in kept_drafts())
        assert "[7, 8, 1]" in texts and "[5, 6, 0]" in texts
        assert drafts_folder().stat().st_mode & 0o077 == 0

    def test_points_are_kept_if_the_folder_of_save_fails_later(self, tmp_path):
        (tmp_path / "stick").mkdir()
        with self.opened("blank", "--save", "stick/mine.toml") as terminal:
            terminal.send("n7,8,1\rdx\r").expect("XOR · perceptron")
            shutil.rmtree(tmp_path / "stick")
            assert terminal.send("q").exit_status() == 2
            assert b"Your work is kept" in terminal.output
        with self.opened() as terminal:
            terminal.send("L\r").expect(r"1 +7 +8 +1")

    def test_save_leaves_no_draft(self):
        with self.opened("blank", "--save", "mine.toml") as terminal:
            assert terminal.send("n7,8,1\rq").exit_status() == 0
        assert not kept_drafts()
