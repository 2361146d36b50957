"""The parts of a class that can be tried with no network between them."""

import asyncio
import csv
import json
import math
import os
import pickle
import random
import re
import socket
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

import pytest
import segno
from command_line import refusal, start
from screens import Screen

from perceptron_lab.classroom import broadcast, frames
from perceptron_lab.classroom.copies import workers
from perceptron_lab.classroom.copies.copy import Copy
from perceptron_lab.classroom.copies.handouts import Handouts, for_students
from perceptron_lab.classroom.copies.snapshot import Snapshot
from perceptron_lab.classroom.display import Display, fits
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.links import admission, port
from perceptron_lab.classroom.polls import questions
from perceptron_lab.classroom.polls.poll import Poll
from perceptron_lab.classroom.polls.record import Record
from perceptron_lab.classroom.store import host_key
from perceptron_lab.classroom.teacher.invitation import Invitation
from perceptron_lab.data.builtin import ABOUT
from perceptron_lab.data.reading.tables import read_table
from perceptron_lab.data.source import Source
from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import plain
from perceptron_lab.files.opening import open_data
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.terminal_style import TerminalStyle
from perceptron_lab.ui.cells.wire import as_text


def handout(lab):
    return Handouts(lab, Limits()).experiment()()


def test_a_port_in_use_is_a_clear_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        number = taken.getsockname()[1]
        assert f"Port {number} is in use" in refusal(f"serve --port {number}")


@pytest.mark.parametrize(
    "options",
    [
        "--port 70000",
        "--code 'a b'",
        "--code=-x",
        "--host a..b",
        "--url http://a",
        "--url ml.edu --web 0",
        "--key k --web 0",
        "--certificate none.pem --web 0",
    ],
)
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
    codes = {admission.new_code() for _ in range(50)}
    assert len(codes) == 50 and all(re.fullmatch(r"\d{3}-\d{3}-\d{4}", code) for code in codes)


def test_a_phrase_has_at_least_40_bits():
    phrases = [admission.new_phrase() for _ in range(1000)]
    assert math.prod(len(set(letters)) for letters in zip(*phrases, strict=True)) >= 2**40
    assert len(set(phrases)) == 1000


def test_wrong_codes_slow_every_answer_up_to_a_limit(monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    async def tries(*codes):
        return [await entrance.is_code(code) for code in codes]

    monkeypatch.setattr(admission.asyncio, "sleep", sleep)
    entrance = admission.Entrance("ml-101", Limits(), None, None)
    assert asyncio.run(tries("ML101", *["ml-102"] * 99, "ml-101")) == [True, *[False] * 99, True]
    assert (waits[0], min(waits[1:-1]), waits[-1]) == (0, 1, 2)


def test_wrong_phrases_are_throttled_and_slow_no_newcomer(monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    async def wait_for(phrase):
        waits.clear()
        await entrance.admit(object(), "ml", phrase)
        return sum(waits)

    async def tries(*phrases):
        return [await wait_for(phrase) for phrase in phrases]

    monkeypatch.setattr(admission.asyncio, "sleep", sleep)
    entrance = admission.Entrance("ml", Limits(), "mine".__eq__, None)
    first, *wrong, last, newcomer = asyncio.run(tries("mine", *["guess"] * 30, "mine", ""))
    assert (first, min(wrong), last, newcomer) == (0, 1, 2, 0)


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
@pytest.mark.parametrize("site", ["", "http://192.168.100.200:8080"])
def test_the_poster_fits_its_screen(size, ascii, address, site):
    area = Canvas.blank(*size, ascii)
    invitation = Invitation([address], 2222, "ml101", "SHA256:" + "x" * 43, False, site)
    lines = invitation.poster(area)
    assert len(lines) <= area.height - 2 and max(map(area.length, lines)) <= area.width + 1
    words = " ".join(re.sub("[▀▄█]", "", " ".join(map(plain, lines))).split())
    assert "short enough to guess" in words and ("not encrypted" in words) == bool(site)


@pytest.mark.parametrize("is_light", [False, True])
def test_the_qr_code_is_dark_on_light_in_either_theme(is_light):
    invitation = Invitation(["a"], 22, "482-190-3577", "", False, "https://192.168.100.200:8080")
    rows = invitation.qr_code(Canvas.blank(76, 23, False), 21, is_light)
    inked = [[cell in halves for cell in row] for row in rows for halves in ("▀█", "▄█")]
    dark = [[cell == is_light for cell in row[2:-2]] for row in inked[2 : len(rows[0]) - 2]]
    code = segno.make("https://192.168.100.200:8080/482-190-3577", error="l")
    assert dark == [list(map(bool, row)) for row in code.matrix]


def test_any_crowd_of_windows_needs_few_drawings():
    pick, in_use = random.Random(0), set()
    for k in range(500):
        window = pick.randint(32, 300), pick.randint(14, 100)
        in_use.add(size := broadcast.size_to_draw(window, in_use))
        assert size == window if k < broadcast.EXACT_SIZES else fits(size, window)
    assert len(in_use) <= 2 * broadcast.EXACT_SIZES + len(
        broadcast.WIDE_STOCK | broadcast.NARROW_STOCK
    )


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
        ("and", {"rule": "signed"}, 1, "w moves away"),
        ("and", {"rule": "hebb"}, 2, "w moves away"),
        ("and", {"optimiser": "momentum"}, 2, "Its δ is 0"),  # though w still moves
        ("and", {"l2": 0.1}, 1, "Its δ is below 0"),
        ("and", {"h": "threshold(z)", "delta": "h - f"}, 1, "w moves toward x"),
        ("line", {"delta": "0*h"}, 1, "h is below f"),
        ("xor", {"kernel": "(1+dot)^2"}, 1, "Its count falls"),
        ("iris", {"classes": "virginica,setosa,versicolor"}, 1, "in the class virginica"),
        ("digits", {}, 2, "puts it in a wrong class"),
        ("surface", {"loss": "w1^2", "weights": "1", "alpha": 0.1}, 1, "the loss falls"),
        ("surface", {"loss": "w1^2", "weights": "1", "alpha": 2}, 1, "the loss rises"),
    ],
)
def test_a_question_has_the_answer_that_paper_gives(data, settings, step, answer):
    question = questions.about_step(start(data, **settings).step(step))
    assert f"{question.words[:-1]} {question.in_words(question.answer)}".endswith(answer)


def test_wrong_numbers_are_grouped_by_value_and_then_by_slip():
    poll = Poll(questions.with_number("What is z?", "1/2"))
    for seat, typed in enumerate(["0.5", ".50", "1/2", "-0.5", "−1/2", "7"]):
        poll.vote(seat, typed)
    with pytest.raises(InputError, match="Give 1 number"):
        poll.vote(9, "0,5")
    tallies = []
    for with_answer in False, True:
        poll.close(with_answer)
        tallies.append([" ".join(plain(line)[8:].split()) for line in poll.tally])
    assert tallies == [["3 0.5", "2 −0.5", "1 7"], ["3 ✓ 1/2", "2 sign reversed", "1 7"]]


@pytest.mark.parametrize("size", [(20, 8), (32, 14), (44, 30), (59, 19), (60, 20), (80, 24)])
def test_a_window_of_any_size_sees_the_whole_question(size):
    lab, words = Screen().press("l enter").lab, "Which of these many words is the last one?"
    panel = frames.Panel.of([(words, "text")], [("1) yes", "text")], is_question=True)
    frame = frames.with_panel(
        lambda at: frames.draw_for_audience(lab, at, False, "`q` leave"), size, panel
    )
    shown = " ".join(" ".join(map(as_text, frame.chars)).split())
    assert f"{words} 1) yes" in shown and lab.tutor.page.say[:15] not in shown


def test_a_record_is_added_to_and_holds_no_formula(tmp_path):
    for name in "=1+1", "é":
        Record(tmp_path / "r.csv").add([(1, name, "Why, then?", 1, "-0.5", "no", "")])
    rows = list(csv.reader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines()))
    assert [row[2:6] for row in rows[1:]] == [
        [n, "Why, then?", "1", "-0.5"] for n in ("'=1+1", "é")
    ]
    (tmp_path / "marks.csv").write_text("x,f")
    with pytest.raises(InputError, match="not a record"):
        Record(tmp_path / "marks.csv")
    assert (tmp_path / "marks.csv").read_text() == "x,f"


@pytest.mark.parametrize(
    ("data", "settings", "keys"),
    [
        *((name, {}, "space space v") for name in ABOUT),
        ("xor", {}, "5 e e k 4 e a :0.3 space"),
        ("xor", {}, "5 space . . ."),
        ("blank", {}, "c n right right N escape space space"),
        ("and", {}, "e e w :1,2,3 space b b"),
        ("xor", {"kernel": "(1+dot)^2"}, "e space"),
        ("iris", {"classes": "all", "rule": "sigmoid", "optimiser": "adam"}, "e space"),
        ("line", {"loss": "abs(f - h)", "update": "v = v/2 + push; w = w + alpha*v"}, "e space"),
    ],
)
def test_a_copy_shows_what_the_teacher_had_even_after_a_crash(data, settings, keys):
    teacher, student = Screen(data, **settings).press(keys), Screen()
    stored = json.dumps(asdict(handout(teacher.lab)))
    Snapshot.from_json(json.loads(stored)).open_in(student.lab, None)
    for screen in teacher, student:
        screen.settle().press("T")
    assert student.text == teacher.text


def test_a_handout_holds_only_the_columns_that_are_used():
    table = read_table(b"surname,x,salary,f\npupil,1,7700.5,0\npupil,2,7701.5,1\n", "marks.csv")
    handed = handout(Screen(Source(table), features="x").press("k").lab)
    assert handed.pinned and not re.search(b"surname|pupil|salary", pickle.dumps(handed))
    assert [column.name for column in handed.experiment.source.table.columns] == ["x", "f"]


def test_a_lesson_goes_to_students_without_its_notes_or_unused_columns():
    lesson = open_data(str(Path(__file__).with_name("saved") / "lessons" / "format-2.toml"))
    private = b"pupil|sleep|least squares"
    assert len(set(re.findall(private, pickle.dumps(lesson)))) == 3
    assert not re.search(private, pickle.dumps(handed := for_students(lesson)))
    assert handed.pages[3].experiment().setup.problem.X[:, 1].tolist() == [1, 2, 4, 5]


def test_a_copy_has_no_code_that_opens_a_file():
    program = "import sys, perceptron_lab.classroom.copies.worker_process; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert not re.search(r"perceptron_lab\.(files|desktop|cli)", loaded)


def test_a_copy_can_be_spawned_as_on_windows(monkeypatch):
    async def first_output():
        heard, pool = asyncio.Queue(), workers.WorkerPool(Limits())
        owner = SimpleNamespace(
            copy_output=heard.put_nowait,
            copy_changed=lambda: None,
            copy_failed=heard.put_nowait,
        )
        handouts = Handouts(Screen("xor").lab, Limits())
        copy = Copy(pool, handouts, owner, handouts.experiment())
        copy.show_on(Display((80, 24), TerminalStyle()))
        try:
            return await asyncio.wait_for(heard.get(), 120)
        finally:
            await pool.close()

    monkeypatch.setattr(workers, "START_METHOD", "spawn")
    assert "XOR" in asyncio.run(first_output())


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[1] / "docs" / "classroom.md").read_text("utf-8")
    table = page.partition("## Limits")[2]
    for name, value in asdict(Limits()).items():
        assert re.search(rf"\b{value:,}\b", table), name
