"""The parts of a class that can be tried with no network between them."""

import asyncio
import os
import pickle
import random
import re
import socket
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
from command_line import refusal, start
from screens import Screen

from perceptron_lab.classroom import broadcast, copies, join_code, port
from perceptron_lab.classroom.handout import Handout, packed
from perceptron_lab.classroom.host_key import host_key
from perceptron_lab.classroom.invitation import Invitation
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.messages import FromCopy, ToCopy
from perceptron_lab.classroom.question import question_on
from perceptron_lab.data.builtin import ABOUT
from perceptron_lab.data.reading.tables import read_table
from perceptron_lab.data.source import Source
from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import plain
from perceptron_lab.ui.canvas import Canvas
from perceptron_lab.ui.look import TerminalStyle


def test_a_port_in_use_is_a_clear_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        number = taken.getsockname()[1]
        assert f"Port {number} is in use" in refusal(f"serve --port {number}")


@pytest.mark.parametrize("options", ["--port 70000", "--code 'a b'", "--code=-x", "--host a..b"])
def test_a_bad_option_is_named(options):
    assert re.match(r"--\w+", options)[0] in refusal(f"serve {options}")


def test_the_class_is_given_an_address_that_it_can_reach(monkeypatch):
    with socket.socket() as unbound:  # whose address is 0.0.0.0
        monkeypatch.setattr(port, "own_addresses", lambda: ["127.0.0.1", "169.254.3.4", "10.0.0.7"])
        if sys.platform != "win32":
            assert port.addresses("0.0.0.0", unbound) == ["10.0.0.7"]
        unbound.bind(("127.0.0.1", 0))
        assert port.addresses("localhost", unbound) == ["localhost"]


def test_codes_are_ten_random_digits():
    codes = {join_code.new_code() for _ in range(50)}
    assert len(codes) == 50 and all(re.fullmatch(r"\d{3}-\d{3}-\d{4}", code) for code in codes)


def test_wrong_codes_slow_every_answer_up_to_a_limit(monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    async def tries(*codes):
        return [await lock.opens_to(code) for code in codes]

    monkeypatch.setattr(join_code.asyncio, "sleep", sleep)
    lock = join_code.Lock("ml-101")
    assert asyncio.run(tries("ML101", *["ml-102"] * 99, "ml-101")) == [True, *[False] * 99, True]
    assert (waits[0], min(waits[1:-1]), waits[-1]) == (0, 1, 2)


def test_the_host_key_is_made_once_for_its_owner_alone(tmp_path):
    path = tmp_path / "new" / "host-key"
    first = host_key(path).get_fingerprint()
    modes = [path.stat().st_mode & 0o777]
    path.chmod(0o644)
    assert host_key(path).get_fingerprint() == first and list(path.parent.iterdir()) == [path]
    assert os.name != "posix" or [*modes, path.stat().st_mode & 0o777] == [0o600, 0o600]
    path.write_text("not a key")
    with pytest.raises(InputError, match="damaged"):
        host_key(path)


@pytest.mark.parametrize("ascii", [False, True])
@pytest.mark.parametrize("size", [(56, 19), (76, 23), (136, 39), (296, 89)])
@pytest.mark.parametrize("address", ["192.168.100.200", "::1", "a-long-name.example.edu", "é"])
def test_the_poster_fits_its_screen(size, ascii, address):
    area = Canvas.blank(*size, ascii)
    invitation = Invitation([address], 2222, "ml101", "SHA256:" + "x" * 43, False)
    lines = invitation.poster(area)
    assert len(lines) <= area.height - 2 and max(map(area.length, lines)) <= area.width + 1
    assert "short enough to guess" in " ".join(" ".join(map(plain, lines)).split())


def test_any_crowd_of_windows_needs_few_drawings():
    pick, in_use = random.Random(0), set()
    for k in range(500):
        window = pick.randint(60, 300), pick.randint(20, 100)
        in_use.add(size := broadcast.fitted(window, in_use))
        assert size == window if k < broadcast.EXACT else broadcast.fits(size, window)
    assert len(in_use) <= broadcast.EXACT + len(broadcast.STOCK)


@pytest.mark.parametrize(
    ("data", "settings", "step", "answer"),
    [
        ("and", {}, 1, "w moves away"),
        ("and", {}, 2, "w stays"),
        ("and", {}, 4, "w moves toward x"),
        ("and", {"batch": "all"}, 2, "h is above f"),
        ("line", {}, 1, "h is below f"),
        ("line", {"weights": "1,1"}, 1, "h is equal to f"),
        ("and", {"rule": "sigmoid"}, 1, "h is exactly 0.5"),
        ("and", {"rule": "sigmoid"}, 2, "h is below 0.5"),
    ],
)
def test_a_question_has_the_answer_that_paper_gives(data, settings, step, answer):
    question = question_on(start(data, **settings).step(step))
    assert f"{question.lead} {question.choices[question.right]}" == answer


@pytest.mark.parametrize(
    ("data", "keys"),
    [
        *((name, "space space v") for name in ABOUT),
        ("xor", "5 e e k 4 e a :0.3 space"),
        ("blank", "c n right right N esc space space"),
        ("and", "e e w :1,2,3 space b b"),
    ],
)
def test_a_copy_shows_what_the_teacher_had(data, keys):
    teacher, student = Screen(data).press(keys.replace("esc", "escape")), Screen()
    pickle.loads(packed(TerminalStyle(), Handout.of(teacher.lab, Limits())))[1].open_in(student.lab)
    for screen in teacher, student:
        screen.settle().press("T")
    assert student.text == teacher.text


def test_a_handout_holds_only_the_columns_that_are_used():
    table = read_table(b"surname,x,salary,f\npupil,1,7700.5,0\npupil,2,7701.5,1\n", "marks.csv")
    lab = Screen(Source(table), features="x").press("k").lab
    handed = packed(TerminalStyle(), Handout.of(lab, Limits()))
    assert not re.search(b"surname|pupil|salary", handed)
    handout = pickle.loads(handed)[1]
    for opened in handout.opened, handout.pinned:
        assert [column.name for column in opened.experiment.source.table.columns] == ["x", "f"]


def test_a_copy_has_no_code_that_opens_a_file():
    program = "import sys, perceptron_lab.classroom.own_copy; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert not re.search(r"perceptron_lab\.(files|desktop|cli)", loaded)


def test_a_copy_can_be_spawned_as_on_windows(monkeypatch):
    async def first_output():
        heard, nursery = asyncio.Queue(), copies.Copies(Limits())
        copy = nursery.start(lambda *message: heard.put_nowait(message), heard.put_nowait)
        copy.tell(
            ToCopy.SHOW, lambda: packed(TerminalStyle(), Handout.of(Screen("xor").lab, Limits()))
        )
        copy.tell(ToCopy.NEWS)
        try:
            return await asyncio.wait_for(heard.get(), 120)
        finally:
            copy.end()
            await nursery.all_ended()

    monkeypatch.setattr(copies, "METHOD", "spawn")
    kind, frame = asyncio.run(first_output())
    assert kind == FromCopy.OUTPUT and "XOR" in frame


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[1] / "docs" / "classroom.md").read_text("utf-8")
    table = page.partition("## Limits")[2]
    for name, value in asdict(Limits()).items():
        assert re.search(rf"\b{value:,}\b", table), name
