"""What a class may not do, and what it is told, by ssh and by WebSocket."""

import re
import signal
import socket
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest
from classes import ESCAPE, PATIENCE, Class, alive, eventually

SECRET = "private-marks"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """On the teacher's own file, in a folder that nobody else should hear of."""
    folder = tmp_path_factory.mktemp(SECRET)
    rows = [f"pupil{k},{k},{k * k % 7},{7700 + k},{k % 2}\n" for k in range(12)]
    (folder / "marks.csv").write_text("".join(["surname,essay,exam,salary,passed\n", *rows]))
    arguments = str(folder / "marks.csv"), "--features", "essay,exam"
    with Class(folder, *arguments, seats=3, copies=2, columns=100, rows=30) as room:
        yield room


on_both = pytest.mark.parametrize("room", ["ssh", "web"], indirect=True)
by_web = pytest.mark.parametrize("room", ["web"], indirect=True)


@pytest.fixture
def room(served, request):
    served.by = getattr(request, "param", "ssh")
    yield served
    served.empty()
    served.teacher.shows("0 following · 0 on their own")
    eventually(lambda: not served.long_runs() and not served.links())


def test_it_listens_on_loopback_alone(room):
    listening = [each for each in room.server.net_connections() if each.status == "LISTEN"]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"] * 2


@on_both
def test_wrong_codes_are_refused_and_lock_nobody_out(room):
    for guess in [room.try_to_join(code=f"000-000-000{k}") for k in range(3)]:
        status, left = guess.ends()
        assert status == 255 and "not this class's code" in left and "marks" not in left
    room.join(code=room.code.replace("-", ""))


def test_there_is_no_command(room):
    made = room.folder / "made"
    for options in [], ["-tt"]:
        result = room.run("ssh", *options, room.login(), f"touch {made}")
        assert result.returncode == 1 and "no shell, commands" in result.stderr
    assert not made.exists()


def test_there_is_no_file_transfer(room):
    table, taken = f"{room.login()}:{room.folder}/marks.csv", room.folder / "taken"
    for program in "sftp", "scp":
        result = room.run(program, table, str(taken))
        assert result.returncode and "no shell, commands, files" in result.stderr
    assert not taken.exists()


def test_there_is_no_forwarding(room):
    with socket.create_server(("127.0.0.1", 0)) as mock:
        target = f"127.0.0.1:{mock.getsockname()[1]}"
        result = room.run("ssh", "-W", target, room.login())
        assert result.returncode == 255 and "forwarding failed" in result.stderr
        mock.setblocking(False)
        with pytest.raises(BlockingIOError):
            mock.accept()
        for near in "0", "./socket":
            options = "-N", "-oExitOnForwardFailure=yes", "-R", f"{near}:{target}"
            result = room.run("ssh", *options, room.login())
            assert result.returncode == 255 and "forwarding failed" in result.stderr


def test_a_terminal_is_needed(room):
    result = room.run("ssh", room.login())
    assert result.returncode == 1 and "needs a terminal" in result.stderr


@on_both
def test_seats_are_limited_and_come_free(room):
    first, *_ = room.join(), room.join(by="ssh"), room.join(by="web")
    status, left = room.try_to_join().ends()
    assert status == 255 and "The class is full: its limit is 3 seats." in left
    first.type("q").ends()
    room.join()


@on_both
def test_copies_are_limited(room):
    room.join_and_copy(), room.join_and_copy()
    room.join().type("t").shows("limit of 2 copies")


@on_both
def test_a_huge_window_is_drawn_in_part(room):
    student = room.join(size=(140, 40)).shows("no larger than 100×30" if room.by == "ssh" else "")
    assert max(map(len, student.lines)) == 100 and not any(student.lines[30:])


@pytest.mark.parametrize("keys", ["", "t"], ids=["following", "on a copy"])
@on_both
def test_a_flood_is_refused_and_keys_then_work_again(room, keys):
    student = room.join().type(keys).shows("Your own copy" if keys else "Following")
    if room.by == "ssh":
        student.type("\x1b[200~" + "h" * 40_000 + "\x1b[201~")
    else:
        student.send(["paste", "h" * 40_000])
    student.shows("too much input")
    eventually(lambda: "too much input" not in student.type("h"))
    assert student.type("q").ends()[0] == 0


@by_web
@pytest.mark.parametrize("origin", [None, "null", "http://elsewhere.example", "http://127.0.0.1:1"])
def test_only_the_classs_own_page_may_open_a_socket(room, origin):
    headers = {"Origin": origin} if origin else {}
    assert room.try_to_join(headers=headers).ends() == (255, "HTTP 403")


@by_web
def test_a_page_behind_a_proxy_is_the_classs_own(room):
    room.join(headers={"Origin": "https://ml.example.edu", "X-Forwarded-Host": "ml.example.edu"})


@by_web
@pytest.mark.parametrize(
    "said",
    [
        "not JSON",
        "[" * 5_000,
        ["paste", "x" * 64_001],
        ["press", "\x1b"],
        ["press", 3],
        ["new_lab", "x"],
        ["click", 1.5, 2, 1],
    ],
    ids=lambda said: str(said)[:16],
)
def test_a_browser_that_says_what_no_page_would_is_hung_up_on(room, said):
    student, other = room.join_and_copy(), room.join()
    assert student.send(said).ends() == (255, "")
    other.type("t").shows("Your own copy")
    assert b"Traceback" not in room.teacher.output


def test_the_page_needs_the_code_and_no_other_file_is_served(room):
    def get(path):
        connection = HTTPConnection(room.url.split("/")[2])
        connection.request("GET", path)
        with closing(connection):
            return (response := connection.getresponse()).status, response.headers

    status, headers = get(f"/{room.code}")
    assert status == 200 and "default-src 'none'" in headers["Content-Security-Policy"]
    assert get("/000-000-0000")[0] == 403
    assert {get(path)[0] for path in ("/marks.csv", "/page.html", "/../marks.csv")} == {404}


def test_a_copy_cannot_be_made_huge(room):
    student = room.join_and_copy().type("d").shows("Two clouds").type("s\r").shows("separable ·")
    student.type("s").shows("Settings").type("\x1b[F\x1b[A\x1b[A\r").shows("size:")
    student.type("900000\r").shows("200,000 cells")


def test_no_path_or_unused_column_reaches_a_student(room):
    follower, student = room.join(), room.join_and_copy()
    for keys, label in ("O", "Open:"), ("S", "Save as:"):
        room.teacher.type(f"{keys}\x15{room.folder}/\t").shows(label, SECRET)
        room.teacher.type(ESCAPE).loses(label)
    room.teacher.type(" ")
    follower.at(1)

    for key in "OE":
        student.type(key).shows(f"{key} does nothing")
    student.type("\x10d").shows("Two clouds")
    assert "file" not in student
    student.type("q").loses("Two clouds").type("s").shows("Settings")
    student.type("\x1b[Hff\r").shows("features:", "essay, exam, passed.")
    student.type("3,4\r").shows("--features")
    student.type("\x03").ends()
    for output in follower.output, student.output:
        assert not re.search(f"{SECRET}|surname|pupil|salary|77\\d\\d".encode(), output)


def test_joining_has_a_time_limit(tmp_path):
    with (
        Class(tmp_path, login_seconds=1) as room,
        socket.create_connection(("127.0.0.1", room.web_port), PATIENCE) as web_idler,
        socket.create_connection(("127.0.0.1", room.port), PATIENCE) as ssh_idler,
    ):
        web_idler.sendall(b"GET / HTTP/1.1\r\n")
        ssh_idler.sendall(b"SSH-2.0-idler\r\n")
        # This one has the code but opens no session. A try that is too slow to log in is repeated.
        eventually(lambda: "no shell" in room.run("ssh", "-N", room.login()).stderr)
        assert b"Joining took over 1 seconds" in ssh_idler.makefile("rb").read()
        assert web_idler.makefile("rb").read() == b""


def test_a_student_who_vanishes_is_dropped(tmp_path):
    with Class(tmp_path, silence_seconds=1) as room:
        room.join().process.send_signal(signal.SIGSTOP)
        browser = room.join(by="web")
        browser.reading.clear()
        browser.type(" ")  # it stalls on the frame that answers this
        eventually(lambda: not room.links())
        room.teacher.shows("0 following · 0 on their own")


def test_a_copys_size_and_cpu_are_limited(tmp_path):
    limits = {"copy_cells": 100, "copy_run_seconds": 0.5, "copy_seconds": 2}
    with Class(tmp_path, "iris", **limits) as room:
        student = room.join().type("t").shows("it has 600 cells, and the limit is 100")
        room.teacher.type("d").shows("Two clouds").type("x\r")
        student.shows("XOR").type("t").shows("Your own copy")
        student.type(f"g{10**12}\r").shows("Paused: a copy gets 0.5 s of CPU")

        def keep_it_busy():
            student.type("g999999999999\r")
            return "limit of 2 s of CPU" in student

        eventually(keep_it_busy, lambda: student.text)
        room.teacher.type(" ")
        student.at(1)
        assert b"Traceback" not in student.output + room.teacher.output


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces it")
def test_a_copys_memory_is_limited(tmp_path):
    """The data are few enough for a snapshot to hold, so memory is all that can run out."""
    with Class(tmp_path, "separable", copy_megabytes=140, copy_cells=2_000_000) as room:
        student = room.join_and_copy()
        student.type("s").shows("Settings").type("\x1b[F\x1b[A\x1b[A\r650000\r")
        eventually(lambda: "enough memory" in student or "140 MB" in student, lambda: student.text)
        assert b"Traceback" not in student.output + room.teacher.output


@pytest.mark.parametrize("way", ["q", "SIGHUP", "SIGKILL"])
def test_however_the_teacher_goes_no_process_stays(tmp_path, way):
    with Class(tmp_path) as room:
        follower = room.join(by="web")
        student = room.join_and_copy().type("a0.25\r").shows("α = 0.25")
        family = room.server.children(recursive=True)
        if way == "q":
            room.teacher.type("qy")
        else:
            room.server.send_signal(getattr(signal, way))
        endings = [each.ends() for each in (follower, student, room.teacher)]
        if way != "SIGKILL":
            assert [status for status, _ in endings] == [0, 0, 0]
            assert all("The teacher has ended the class." in left for _, left in endings[:2])
            assert "values = [0.25]" in endings[1][1]
        assert bool(list(tmp_path.rglob("classes/*"))) == (way == "SIGKILL")
        eventually(lambda: not alive(family))
