"""Questions put to the class, and what the teacher learns of how it is doing."""

import csv
import re

import pytest
from classes import ESCAPE, LESSONS, Class, eventually

PAGE_DOWN = "\x1b[6~"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Class(tmp_path_factory.mktemp("class"), "and") as room:
        yield room


@pytest.fixture
def room(served):
    yield served
    served.empty()
    served.teacher.type(ESCAPE).shows("0 following").type("r").at(0)


def test_a_step_is_hidden_answered_counted_and_revealed(room):
    right, wrong, silent = room.join(), room.join(by="web"), room.join()
    away = room.join_and_copy()
    room.teacher.type("P").shows("h = ?", "0 of 4")
    for student in right, wrong, silent:
        student.shows("h = ?", "1) moves toward x", "3) moves away")
        assert not re.search("[✓✗▲▼]|error", student.text)
    away.shows("asking the class").type("t").shows("h = ?")
    away.type("t").shows("Not during a question").type("3")
    right.type("2").shows("You said 2").type("3").shows("You said 3")
    wrong.type("1")
    assert "█" not in room.teacher.shows("3 of 4 have answered") and "█" not in silent
    room.teacher.type("f").shows("The class has a question").at(0)

    room.teacher.type(" ").at(1).shows("1 1) moves toward x", "0 2) stays", "2 ✓ 3) moves away")
    right.at(1).shows("✓ Right. You said moves away.")
    wrong.shows("✗ No. You said moves toward x.")
    silent.shows("2 ✓ 3) moves away")
    room.teacher.type(" ").shows("4 following")
    right.shows("Following")


def test_a_question_can_be_withdrawn(room):
    student = room.join()
    room.teacher.type("P")
    student.shows("h = ?")
    room.teacher.type("\x1b").shows("1 following")
    student.shows("Following").loses("h = ?").at(0)


def test_a_second_vote_is_shown_beside_the_first_and_a_vote_outlives_its_link(room):
    first, second = room.join(by="web"), room.join(size=(36, 16))
    room.teacher.type("QcIs `AND` <b>separable?\rno; yes\r2\r")
    for student in first, second:
        student.shows("Is `AND` <b>separable?", "1) no 2) yes").type("1").shows("You said 1")
    first.drop()
    first = room.try_to_join(phrase=first.phrase, by="web").shows("You said 1")
    room.teacher.type("t").shows("2 1) no", "0 2) yes")
    assert "✓ 2)" not in first.shows("2 1) no")
    room.teacher.type("P").shows("0 of 2")
    first.shows("Press a key").type("2").shows("You said 2")
    room.teacher.type(" ").shows("2 → ░░░░░░░░ 0 1) no", "0 → ████████ 1 ✓ 2) yes").at(0)


def test_wrong_weights_are_grouped_by_their_slip(room):
    students = [room.join(by=by) for by in ("ssh", "web", "web")]
    room.teacher.type("Qw")
    students[0].shows("Your answer").type("1\r").shows("Give 3 numbers")
    for student, typed in zip(students, ["-1,0,0", "1 0 0", "1.0,0,0"], strict=True):
        student.shows("Your answer").type(f"{typed}\r").shows("You said")
    room.teacher.type(" ").at(1).shows("1 ✓ (−1, 0, 0)", "2 sign reversed")
    students[1].shows("✗ No.", "The likely slip: sign reversed.")


def test_an_opinion_has_no_right_answer(room):
    student = room.join(by="web", size=(44, 28), has_buttons=True)
    room.teacher.type("QoThe pace?\rslow, fine, fast\r")
    eventually(lambda: student.last["buttons"]["choices"] == ["slow", "fine", "fast"])
    student.type("3").shows("You said 3")
    room.teacher.type(" ")
    assert not re.search("Right|No\\.|✓ \\d", student.shows("1 3) fast").text)


def test_a_talks_question_is_the_only_one_on_screen_and_its_notes_stay_with_the_teacher(tmp_path):
    with Class(tmp_path, str(LESSONS / "format-2.toml")) as room:
        follower, own = room.join().shows("w₁ ← w₁ + α·Σ x₁·(f − h)"), room.join_and_copy()
        room.teacher.shows("Notes: Ask who").type(PAGE_DOWN * 6).shows("Will the next")
        room.teacher.type("P1").shows("The class has a question")
        follower.shows("Press a key from 1 to 2").type("1").shows("You said 1")
        assert follower.text.count("Yes") == 1 and "moves away" not in follower
        room.teacher.type(PAGE_DOWN)
        follower.shows("✓ Right. You said Yes.", "It will, since α is small.").at(12)
        room.teacher.type(PAGE_DOWN)
        follower.shows("Following").at(16)
        own.type(">>>").shows("hours", "Two rows are wrong")
        assert not re.search(b"Ask who|pupil|sleep", follower.output + own.output)
    assert not list(tmp_path.rglob("*.csv"))


def test_the_teacher_sees_how_a_lesson_is_going_and_keeps_a_record(tmp_path):
    with Class(tmp_path, str(LESSONS / "format-1.toml"), "--record", "answers.csv") as room:
        stuck, quick, follower = room.join(), room.join(by="web"), room.join()
        follower.shows("Answers are recorded.")
        stuck.type("n=Ada\r").shows("can see your name").type("t").shows("recorded", "CODE+")
        quick.type("t").shows("recorded", "downloads").type("2\r1\r\r").shows("2/4")
        stuck.type("2\r").shows("Remember the bias").type("5\r").shows("Not 5")
        room.teacher.shows("1 stuck").type("W").shows(
            "page 2 █████ 1", "=Ada page 1 stuck: 2 wrong"
        )
        room.teacher.shows("page 1 █████ 1 1 stuck wrong: “2” by 2, “5” by 1", "Student 2 page 2")

        room.teacher.type("\x1b[B\r").shows("Student 2: you alone see this copy", "2/4")
        quick.shows("The teacher is looking at your copy.")
        assert "1/4" in follower
        room.teacher.type("s")
        quick.shows("showing everyone your copy").type(">")
        assert "Student 2" not in follower.shows("showing a student's copy", "3/4")
        room.teacher.shows("3/4").type(ESCAPE).shows("How the class").type(ESCAPE).loses("How the")
        follower.shows("1/4")
        quick.loses("teacher is")

        room.teacher.type("P")
        follower.shows("Your answer").type("2\r").shows("You said 2")
        room.teacher.type(" ").shows("1 Remember the bias")
    with open(tmp_path / "answers.csv", encoding="utf-8-sig", newline="") as file:
        rows = [(r["student"], r["name"], r["answer"], r["right"]) for r in csv.DictReader(file)]
    assert sorted(rows) == [
        ("1", "'=Ada", "2", "no"), ("1", "'=Ada", "5", "no"),
        ("2", "", "1", "yes"), ("2", "", "2", "no"), ("3", "", "2", "no"),
    ]  # fmt: skip
