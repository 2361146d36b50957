"""A room in this process, with real workers, and with links that lead nowhere."""

import asyncio
import csv
import os
import random
import re
from types import SimpleNamespace

import pytest
from screens import Screen

from perceptron_lab.classroom.copies import workers
from perceptron_lab.classroom.copies.messages import FromCopy
from perceptron_lab.classroom.display import press
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.links.link import Link
from perceptron_lab.classroom.polls.record import Record
from perceptron_lab.classroom.room import Room
from perceptron_lab.classroom.seat import Seat
from perceptron_lab.classroom.store import Store
from perceptron_lab.classroom.teacher.invitation import Invitation
from perceptron_lab.classroom.teacher.teacher import Teacher
from perceptron_lab.explain.symbols import plain
from perceptron_lab.ui import controls
from perceptron_lab.ui.screen import frame_of

TEACHER = "P P Q W W s C t space space enter enter escape escape down v 1 c n o h w l > . ; J"
STUDENT = "t t t t enter enter space e f y n 1 2 5 a l s escape q p v . F T U S > ctrl+l"
SIZES = [(80, 24), (44, 28), (32, 14), (10, 4), (1, 1), (140, 45), (70, 16)]
INVITATION = Invitation(["here"], 1, "code", "SHA256:x", True)


class QuietLink(Link):
    has_unsent_output = False

    def nothing(self, *_, **__):
        pass

    def write(self, text):
        if text.startswith("{") != self.is_browser:
            self.loop.call_exception_handler({"meant for the other kind of link": text[:40]})

    write_ack_request = pause_input = begin = switch = show_buttons = nothing

    def end(self, words, work=""):
        self.lost()


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


async def open_room(folder, lab, record=None, **limits):
    faults = []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: faults.append(context))
    limits = Limits(shared_niceness=0, private_niceness=0, **limits)
    room = Room(lab, "code", limits, Store(folder / "classes", "here", 1), record)
    await room.open([])
    return room, faults


def join(room, phrase="", is_browser=False):
    link = QuietLink(room.lecture.limits)
    link.is_browser = link.has_buttons = is_browser
    room.give_seat(link, phrase, True)
    return link


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 2))))
def test_nothing_that_anyone_does_is_a_fault(tmp_path, monkeypatch, seed):
    pick, failures = random.Random(seed), []
    monkeypatch.setattr(Seat, "copy_failed", lambda _, reason: failures.append(reason))

    async def hold_class():
        lab = Screen("xor").lab
        lab.keys = [key for key in lab.keys if key.group != "Files"]
        room, faults = await open_room(tmp_path, lab, seats=3, long_runs=2)
        teacher = Teacher(room, INVITATION)
        links = [join(room) for _ in range(4)]
        for _ in range(700):
            link, chance = links[k := pick.randrange(len(links))], pick.random()
            if not link.listener or chance < 0.02:
                if pick.random() < 0.5:
                    link.lost()
                links[k] = join(
                    room, pick.choice([link.phrase, link.phrase, ""]), pick.random() < 0.5
                )
            elif chance < 0.05:
                link.resize(pick.choice(SIZES))
            elif chance < 0.08 and (copy := link.listener.copy) and copy.worker:
                copy.handle(pick.choice([FromCopy.NEEDS_PROCESS, FromCopy.IDLE]))
            elif chance < 0.3:
                controls.press(lab, pick.choice(TEACHER.split()))
                lab.tick()
                teacher.frame_in_place_of(frame_of(lab))
                room.lecture.broadcast.panes_changed()
            else:
                link.deliver(press(pick.choice(STUDENT.split())))
            await asyncio.sleep(0.002)
        assert not room.broadcasting.done() or room.broadcasting.result()
        await room.close()
        assert not faults and not failures and not room.present

    workers.prepare_to_fork()
    asyncio.run(hold_class())


def test_a_copy_that_moves_in_the_middle_of_typing_loses_no_key(tmp_path):
    async def hold_class():
        room, _ = await open_room(tmp_path, Screen("and").lab)
        seat = (link := join(room)).listener
        for key in ["t", "space", "space", "a", *"0.2"]:
            link.deliver(press(key))
        await until(lambda: seat.snapshot and seat.snapshot.position.step == 2)
        seat.copy.handle(FromCopy.NEEDS_PROCESS)
        for key in "5", "enter", "space":
            link.deliver(press(key))
        await until(lambda: seat.snapshot.position.step == 3)
        assert not seat.copy.worker.is_shared
        assert [(edit.step, edit.values) for edit in seat.snapshot.experiment.edits] == [
            (2, (0.25,))
        ]
        await room.close()

    workers.prepare_to_fork()
    asyncio.run(hold_class())


def type_on(link, keys):
    for key in keys.split():
        link.deliver(press(key))


def test_votes_outlive_crashes_and_are_recorded_once(tmp_path):
    async def restart():
        screen = Screen("and")
        room, _ = await open_room(tmp_path, screen.lab, Record(tmp_path / "answers.csv"))
        Teacher(room, INVITATION)
        return room, screen

    async def hold_class():
        room, teacher = await restart()
        teacher.press("Q n :z? :4")
        for answer in "4", "8":
            type_on(join(room), f"{answer} enter")
        await room.close(has_crashed=True)

        room, teacher = await restart()
        teacher.press("P")
        type_on(join(room), "- 4 enter")
        await room.close(has_crashed=True)

        room, teacher = await restart()
        teacher.press("space")
        assert [re.sub("[█░ ]+", " ", plain(line)) for line in room.lecture.poll.tally] == [
            " 1 → 0 ✓ 4",
            " 1 → 0 twice the answer",
            " 0 → 1 sign reversed",
        ]
        await room.close(has_crashed=True)

        room, _ = await restart()
        assert not room.lecture.poll
        await room.close()

    asyncio.run(hold_class())
    with open(tmp_path / "answers.csv", encoding="utf-8-sig", newline="") as file:
        rows = [(row["student"], row["round"], row["answer"]) for row in csv.DictReader(file)]
    assert rows == [("1", "1", "4"), ("2", "1", "8"), ("3", "2", "-4")]


def test_wrong_answers_outlive_a_crash(tmp_path):
    async def hold_class():
        room, _ = await open_room(tmp_path, Screen().press("l enter").lab)
        link = join(room)
        type_on(link, "t 7 enter 8 enter")
        await until(lambda: link.listener.is_stuck)
        await room.close(has_crashed=True)

        room, _ = await open_room(tmp_path, Screen().lab)
        seat = join(room, link.phrase).listener
        assert seat.is_stuck and [wrong.typed for wrong in seat.progress.wrong_answers] == [
            "7",
            "8",
        ]
        await room.close()

    workers.prepare_to_fork()
    asyncio.run(hold_class())


def test_empty_seats_that_hold_nothing_are_forgotten_oldest_first(tmp_path):
    async def hold_class():
        room, _ = await open_room(tmp_path, Screen().lab, seats=2)
        links = [join(room) for _ in range(4)]
        for k in 2, 0, 3, 1:
            links[k].lost()
            await asyncio.sleep(0.02)  # some clocks are this coarse
        join(room)
        assert [room.has_seat(link.phrase) for link in links] == [False, True, False, True]
        await room.close()

    asyncio.run(hold_class())


def test_a_flood_is_ignored_until_it_has_been_silent_for_half_a_second(monkeypatch):
    clock = SimpleNamespace(now=1000.0)
    for module in "limits", "links.link":
        monkeypatch.setattr(f"perceptron_lab.classroom.{module}.monotonic", lambda: clock.now)

    async def accepted(*arrivals):
        link, found = QuietLink(Limits()), []
        for gap, length in arrivals:
            clock.now += gap
            link.input_budget.spend(length)
            found.append(link.accepts_input(length))
        return found

    paste, flood, tail, end_of_tail, key = (0, 7000), (0, 7000), (0.4, 500), (0.4, 3), (0.2, 1)
    found = asyncio.run(accepted(paste, flood, tail, end_of_tail, key))
    assert found == [True, False, False, False, True]
