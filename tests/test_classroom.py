"""A class as its teacher and students see it, through the real ssh and a WebSocket."""

import base64
import re
import time
import tomllib
from subprocess import check_output

import pytest
from classes import LESSONS, Class, eventually
from textual.constants import ESCAPE_DELAY

from perceptron_lab.saved.loading import load


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Class(tmp_path_factory.mktemp("class"), "and") as room:
        yield room


on_both = pytest.mark.parametrize("room", ["ssh", "web"], indirect=True)


@pytest.fixture
def room(served, request):
    served.by = getattr(request, "param", "ssh")
    yield served
    served.empty()
    teacher = served.teacher
    teacher.type("d\x1b[Ha").shows("Two clouds").type("\r").loses("Two clouds").shows("AND").at(0)
    teacher.shows("0 following · 0 on their own")


def panes(terminal):
    """All but the message, the banner and the hints."""
    return terminal.lines[:-3]


def experiment_in(text):
    return load(tomllib.loads(text))


@on_both
def test_a_follower_sees_the_teachers_panes_as_they_change(room):
    student = room.join().at(0)
    room.teacher.shows("1 following")
    for keys, words in [
        ("  ", "step 2"),
        ("a0.5\r", "α changed"),
        ("b", "α = 1"),
        ("f", "onverged"),
    ]:
        room.teacher.type(keys).shows(words)
        student.shows(words)
    eventually(lambda: panes(student) == panes(room.teacher), lambda: student.text)


def test_a_follower_sees_views_but_no_dialog(room):
    student = room.join()
    room.teacher.type("V").shows("Views").type("2").loses("Plot")
    student.loses("Plot")
    assert b"Views" not in student.output
    room.teacher.type("V1").shows("Plot")


@on_both
def test_a_late_joiner_gets_the_present_at_their_own_size(room):
    room.teacher.type("   ").at(3)
    student = room.join(size=(132, 43)).at(3)
    assert len(student.lines[2]) == 132 and "leave" in student.lines[42]


def test_each_terminal_gets_colours_that_it_has(room):
    def colours(**variables):
        output = room.join(**variables).output
        return {kind for kind in (b"48;2;", b"48;5;", b";40m") if kind in output}

    assert colours(COLORTERM="truecolor") == {b"48;2;"}
    assert colours(TERM="xterm-256color") == {b"48;5;"}
    assert colours(TERM="xterm") == {b";40m"}
    assert colours(NO_COLOR="1") == set()


def test_ascii_and_the_light_theme_are_each_students_own_and_pass_to_their_copy(room):
    plain, student, other = room.join(LANG="C"), room.join(), room.join()
    assert plain.output.isascii()
    dark = student.screen.buffer[5][5].bg
    student.type("TU").shows("alpha").type("t").shows("Your own copy", "alpha")
    assert student.screen.buffer[5][5].bg != dark
    student.type("U").shows("α").type("t").shows("Following", "α")
    assert "α" in other and other.screen.buffer[5][5].bg == dark


@pytest.mark.parametrize("keys", ["", "t"], ids=["following", "on a copy"])
@on_both
def test_a_resized_window_is_drawn_afresh(room, keys):
    student = room.join().type(keys).shows("Your own copy" if keys else "Following")
    student.resize(110, 31)
    eventually(lambda: len(student.lines[2]) == 110 and " q " in student.lines[30])
    student.resize(44, 26).loses("Data").shows("Plot", "Log")
    student.resize(30, 12).shows("30×12", "needs 60×20")
    student.resize(80, 24).at(0)


@on_both
def test_a_followers_keys_move_nothing(room):
    student = room.join().type(" f5").shows("The teacher has the controls")
    room.teacher.type(" ").at(1).shows("perceptron")
    student.at(1)


@on_both
def test_a_copy_starts_at_the_teachers_step_and_changes_no_other_screen(room):
    room.teacher.type("  a0.5\r ").at(3)
    other = room.join().at(3)
    student = room.join().type("t  ").shows("Your own copy", "α = 0.5").at(5)
    room.teacher.shows("1 following · 1 on their own")
    before = other.output
    student.type("4").shows("sigmoid").type("i ").shows("What is h")
    assert other.output == before and "perceptron" in room.teacher.at(3)
    room.teacher.type(" ")
    other.at(4)
    assert "step 0" in student


@on_both
def test_a_copy_that_was_only_stepped_ends_on_return(room):
    student = room.join_and_copy().type(" ").at(1)
    student.type("t").shows("Following the teacher. t takes").at(0)
    room.teacher.type(" ")
    student.at(1).type("t").shows("Your own copy").at(1)


@on_both
def test_calling_back_keeps_an_edited_copy_until_its_student_says(room):
    student = room.join_and_copy().type("a0.25\r").shows("α = 0.25")
    room.teacher.type(" C").shows("1 student called back", "1 following · 0 on their own")
    student.shows("called everyone back", "α = 1").at(1)
    student.type("t").shows("Your copy was kept").type("\r").shows("Your own copy").shows(
        "α = 0.25"
    ).at(0)
    student.type("t").shows("Your copy is kept")
    student.type("t").shows("Your copy was kept").type("f").shows("Lose your copy for good?")
    student.type("n").loses("Lose your").shows("Your copy is kept")
    student.type("t").shows("Your copy was kept").type("fy").shows("Your own copy", "α = 1").at(1)


@on_both
def test_a_lesson_is_followed_and_goes_on_in_a_copy(room):
    student = room.join()
    room.teacher.type("l\x1b[H\r").shows("Lesson 1 · 1/").type(">").shows("Lesson 1 · 2/")
    student.shows("Lesson 1 · 2/").type("t").shows("Your own copy", "Lesson 1 · 2/")
    student.type(">").shows("Lesson 1 · 3/")
    assert "Lesson 1 · 2/" in room.teacher


def test_a_lessons_covered_answer_stays_covered_in_a_copy(room):
    room.teacher.type(f"O\x15{LESSONS / 'format-1.toml'}\r").shows("Lesson · 1/", "h = ?")
    room.join().shows("h = ?").type("t").shows("Your own copy", "h = ?")


def test_an_experiment_goes_home_by_the_clipboard_or_as_text(room):
    student = room.join_and_copy().type("  a0.25\r ").at(3)
    student.type("Sc").shows("Sent to your clipboard")
    text = base64.b64decode(re.search(rb"\x1b]52;c;(.*?)\a", student.output)[1]).decode()
    opened = experiment_in(text)
    assert (opened.step, opened.experiment.edits[0].values) == (3, (0.25,))

    student.type("Sp").shows("Press enter to go back")
    assert text.replace("\n", "\r\n").encode() in student.output.rpartition(b"\x1b[?1049l")[2]
    student.type("\r").shows("Your own copy").at(3)


@on_both
def test_leaving_puts_the_terminal_back_with_any_changes_on_it(room):
    status, left = room.join().type("q").ends()
    assert status == 0 and left.startswith("You have left the class.")
    student = room.join_and_copy().type("a0.25\r").shows("α = 0.25")
    status, left = student.type("q").ends()
    assert status == 0 and experiment_in(re.split("# -+\n", left)[1]).experiment.edits


@pytest.mark.parametrize("name", ["banknote", "sonar"])
def test_the_teacher_is_asked_and_large_changes_go_home_whole(name, tmp_path):
    with Class(tmp_path, name) as room:
        student = room.join_and_copy().type("\tx").shows("Row 1 deleted")
        room.teacher.type("q").shows("ends the class for 1 student").type("\r").loses("ends the")
        student.type(" ").at(1)
        room.teacher.type("qy")
        status, left = student.ends()
    experiment = experiment_in(re.split("# -+\n", left)[1]).experiment
    assert (status, experiment.edits[0].kind) == (0, "delete")
    assert len(experiment.used) == {"banknote": 1372, "sonar": 208}[name]


def test_a_terminals_answers_may_come_in_pieces(room):
    student = room.join()
    answers = []

    def answer(text):
        cut = 1 + len(answers) % (len(text) - 1)
        student.type(text[:cut])
        time.sleep(1.5 * ESCAPE_DELAY)  # after which a lone ESC would be the escape key
        answers.append(student.type(text[cut:]))

    student.screen.write_process_input = answer
    student.type("t").shows("Your own copy")
    step = 0
    while len(student.output) < 60_000:  # past the backlog: an unheard answer would stall it
        with student.lock:  # a terminal never puts a key in the middle of an answer
            student.type("v ")
        student.at(step := step + 1)
    assert len(answers) >= 3 and b"New row" not in student.output
    with student.lock:
        student.type("q")
    assert "between the lines" not in student.ends()[1]


def test_a_bare_shift_is_no_key_for_a_follower_or_in_a_copy(room):
    student = room.join().type("\x1b[57441;2u")
    room.teacher.type(" ")
    assert "has the controls" not in student.at(1)
    student.type("t").shows("Your own copy").type("?").shows("Help")
    student.type("\x1b[57441;2u\x1b[B" + "q ").at(2)
    assert "Help" not in student


def test_the_mouse_works_in_a_copy(room):
    student = room.join_and_copy()
    assert b"\x1b[?1006h" in student.output
    student.type("\x1b[<0;3;24M\x1b[<0;3;24m").at(1)  # on the hint for space


@pytest.mark.parametrize("keys", ["", "t"], ids=["following", "on a copy"])
def test_stray_bytes_do_no_harm(room, keys):
    student = room.join().type(keys).shows("Your own copy" if keys else "Following")
    student.type(b"\xff\xfe\x1b[:~")
    eventually(lambda: "Hints belong" in student.type("h") or "has the controls" in student)
    assert ("Your own copy" in student) == bool(keys)


def test_a_copy_outlives_thousands_of_keys_that_wait_their_turn(room):
    student = room.join_and_copy().type("dmm\r").shows("moons ·")
    student.type("5" + "e" * 3000 + "?").shows("Help").type("\rr").shows("Your own copy").at(0)


@on_both
def test_a_stalled_student_holds_up_nobody_and_gets_no_backlog(room):
    stalled, other = room.join(), room.join()
    stalled.reading.clear()
    had, start = len(stalled.output), len(other.output)
    step = 0
    while len(other.output) - start < 150_000:  # each view redraws the plot
        room.teacher.type("v ")
        other.at(step := step + 1)
    stalled.reading.set()
    eventually(lambda: stalled.lines == other.lines, lambda: stalled.text)
    assert len(stalled.output) - had < 75_000
    room.teacher.type("V1").shows("Plot")


def test_the_join_command_is_shown_large_with_the_fingerprint(room):
    room.join()
    listed = room.folder / "known_hosts"
    fingerprint = check_output(["ssh-keygen", "-lf", listed], text=True).split()[1]
    room.teacher.type("J").shows(
        fingerprint, room.url, "not encrypted", "█▀", "Only this machine", "--host 0.0.0.0"
    )
    room.teacher.type("\r").loses("Fingerprint")
