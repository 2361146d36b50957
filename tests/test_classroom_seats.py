"""A seat outlives its link, its copy's process, and the server itself."""

import signal

import pytest
from classes import ESCAPE, Class, eventually

from perceptron_lab.classroom.links.admission import digest_of

LONG_RUN = f"g{10**12}\r"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Class(tmp_path_factory.mktemp("class"), "xor", long_runs=1, idle_seconds=0.5) as room:
        yield room


@pytest.fixture(params=["ssh", "web"])
def room(served, request):
    served.by = request.param
    yield served
    served.empty()
    served.teacher.shows("0 following · 0 on their own")
    eventually(lambda: not served.long_runs())


def test_a_dropped_student_gets_their_own_copy_back_and_nobody_elses(room):
    student, other = room.join_and_copy().type("a0.25\r  ").at(2), room.join_and_copy()
    phrase = student.phrase
    student.drop()
    room.teacher.shows("1 on their own")
    stranger = room.join(phrase=phrase[::-1].replace("a", "o") + "b")
    assert "α = 1" in stranger and ("Nothing is kept" in stranger) == (room.by == "ssh")
    room.try_to_join(phrase=phrase.upper()).shows("Your own copy", "α = 0.25").at(2)
    for screen in room.teacher, other, stranger:
        assert phrase.encode() not in screen.output


def test_a_follower_with_a_kept_copy_sees_their_own_phrase_and_no_other(served):
    first, second = (served.join_and_copy(by="ssh").type("a2\r").shows("α = 2") for _ in range(2))
    phrases = first.phrase, second.phrase
    served.teacher.type("C").shows("2 students called back")
    for student in first, second:
        student.shows("called everyone back").type("T").shows("Your copy is kept")
    served.teacher.type(" ")
    assert (first.at(1).phrase, second.at(1).phrase) == phrases
    served.teacher.type("P")
    assert phrases[0][-5:] not in first.shows("h = ?", "Press a key")
    assert phrases[0].encode() not in second.output
    served.teacher.type(ESCAPE).loses("h = ?").type("r").at(0)
    served.empty()


def test_a_typed_formula_runs_in_a_copy_and_is_kept(room):
    student = room.join_and_copy().type("s").shows("Settings").type("dd\r").shows("delta:")
    student.type("2*(f - h)\r").shows("2*(f - h)").type("q ").shows("typed rule").at(1)
    phrase = student.phrase
    student.drop()
    room.try_to_join(phrase=phrase).shows("typed rule", "2·(f").at(1)


def test_a_seat_is_taken_from_a_link_that_has_not_yet_died(room):
    first = room.join_and_copy().type("   ").at(3)
    room.try_to_join(phrase=first.phrase, by="web").shows("Your own copy").at(3)
    assert "another window" in first.ends()[1]
    room.teacher.shows("0 following · 1 on their own")


def test_a_copy_outlives_the_process_that_it_shares(room):
    student = room.join_and_copy().type("a0.25\r ").at(1)
    eventually(lambda: stored_step(room, student) == 1)
    for worker in room.workers():
        worker.kill()
        worker.wait()
    eventually(lambda: room.workers())
    student.type(" ").shows("Your own copy", "α = 0.25").at(2)


def stored_step(room, student):
    seat = room.stored(f"{digest_of(student.phrase)}.json")
    return seat["snapshot"]["position"][1] if seat else None


def test_a_long_run_moves_to_a_process_of_its_own_and_gives_it_up(room):
    runner, second, other = (room.join_and_copy() for _ in range(3))
    eventually(lambda: not room.long_runs())
    runner.type(f"5a0.25\r{LONG_RUN}")
    eventually(room.long_runs)
    second.type(f"5{LONG_RUN}").shows("seeking")  # for which no process is free
    other.type("  ").at(2)
    assert len(room.long_runs()) == 1
    second.drop()
    runner.shows("seeking", "α = 0.25").type("g7\r").at(7)
    eventually(lambda: not room.long_runs())
    runner.type(" ").shows("α = 0.25").at(8)


def test_a_long_run_that_is_killed_loses_no_change(room):
    student = room.join_and_copy().type(f"a0.25\r{LONG_RUN}")
    eventually(room.long_runs)[0].kill()
    student.shows("Something went wrong").type("t\r").shows("Your own copy", "α = 0.25")


def test_after_a_crash_the_code_copies_and_votes_are_kept_until_the_class_ends(tmp_path):
    with Class(tmp_path, "and", "--record", "answers.csv") as room:
        students = [room.join(by=by).type("t").loses("leave") for by in ("ssh", "web")]
        for alpha, student in enumerate(students, 2):
            student.type(f"a{alpha}\r ").at(1)
            eventually(lambda student=student: stored_step(room, student) == 1)
        phrases = [student.phrase for student in students]
        room.teacher.type("P")
        for choice in "313":
            room.join(by="web").shows("h = ?").type(choice).shows("You said")
        eventually(lambda: len((room.stored("poll") or {}).get("votes", ())) == 3)
        room.server.send_signal(signal.SIGKILL)
    kept = list(tmp_path.rglob("classes/*/*"))
    assert {path.stat().st_mode & 0o077 for path in [*kept, kept[0].parent]} == {0}
    assert not any(phrase in path.read_text() for path in kept for phrase in phrases)

    with Class(tmp_path, "and", "--port", room.port, "--record", "answers.csv") as again:
        assert again.code == room.code
        again.teacher.shows("3 answers kept", "1 1) moves toward x", "2 3) moves away")
        newcomer = again.join().shows("2 3) moves away")
        again.teacher.type(" ").shows("2 ✓ 3) moves away")
        assert "You said" not in newcomer.shows("2 ✓ 3) moves away")
        for alpha, phrase, by in zip((2, 3), phrases, ("ssh", "web"), strict=True):
            again.try_to_join(phrase=phrase, by=by).shows(f"α = {alpha}").at(1)
    assert not list(tmp_path.rglob("classes"))
    record = (tmp_path / "answers.csv").read_text("utf-8").splitlines()
    assert [line.split(",")[-2] for line in record[1:]] == ["yes", "no", "yes"]
