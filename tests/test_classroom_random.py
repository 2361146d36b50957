"""A class in which everyone does anything, with real workers and links that only remember."""

import asyncio
import os
import random

import pytest
from screens import Screen

from perceptron_lab.classroom.copying import workers
from perceptron_lab.classroom.copying.messages import FromCopy
from perceptron_lab.classroom.display import press
from perceptron_lab.classroom.invitation import Invitation
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.links.link import Link
from perceptron_lab.classroom.room import Room
from perceptron_lab.classroom.seat import Seat
from perceptron_lab.classroom.store import Store
from perceptron_lab.classroom.teacher import Teacher
from perceptron_lab.ui import controls
from perceptron_lab.ui.screen import frame_of

TEACHER = "P P Q W W s C t space space enter enter escape escape down v 1 c n o h w l > . ; J"
STUDENT = "t t t t enter enter space e f y n 1 2 5 a l s escape q p v . F T U S > ctrl+l"
SIZES = [(80, 24), (44, 28), (32, 14), (10, 4), (1, 1), (140, 45), (70, 16)]


class QuietLink(Link):
    has_unsent_output = False

    def nothing(self, *_, **__):
        pass

    def write(self, text):
        if text.startswith("{") != self.is_browser:
            self.loop.call_exception_handler({"meant for the other kind of link": text[:40]})

    ask_if_drawn = pause_input = begin = switch = offer = nothing

    def end(self, words, work=""):
        self.lost()


async def open_room(folder, lab, **limits):
    faults = []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: faults.append(context))
    room = Room(lab, "code", Limits(**limits), Store(folder, "here", 1))
    await room.open([])
    return room, faults


def join(room, phrase="", is_browser=False):
    link = QuietLink(room.limits)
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
        teacher = Teacher(room, Invitation(["here"], 1, "code", "SHA256:x", True))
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
                copy.hear(pick.choice([FromCopy.HEAVY, FromCopy.IDLE]))
            elif chance < 0.3:
                controls.press(lab, pick.choice(TEACHER.split()))
                lab.tick()
                teacher.frame_in_place_of(frame_of(lab))
                room.broadcast.panes_changed()
            else:
                link.pass_on(press(pick.choice(STUDENT.split())))
            await asyncio.sleep(0.002)
        assert not room.sending.done() or room.sending.result()
        await room.close()
        assert not faults and not failures and not room.present

    workers.prepare_to_fork()
    asyncio.run(hold_class())


def test_a_copy_that_moves_in_the_middle_of_typing_loses_no_key(tmp_path):
    async def until(condition):
        async with asyncio.timeout(60):
            while not condition():
                await asyncio.sleep(0.01)

    async def hold_class():
        room, _ = await open_room(tmp_path, Screen("and").lab)
        seat = (link := join(room)).listener
        for key in ["t", "space", "space", "a", *"0.2"]:
            link.pass_on(press(key))
        await until(lambda: seat.snapshot and seat.snapshot.position[1] == 2)
        seat.copy.hear(FromCopy.HEAVY)
        for key in "5", "enter", "space":
            link.pass_on(press(key))
        await until(lambda: seat.snapshot.position[1] == 3)
        assert not seat.copy.worker.is_shared
        assert [(edit.step, edit.values) for edit in seat.snapshot.experiment.edits] == [
            (2, (0.25,))
        ]
        await room.close()

    workers.prepare_to_fork()
    asyncio.run(hold_class())
