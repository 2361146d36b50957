"""One student: following the teacher, or on a copy of their own."""

import asyncio
import re
from dataclasses import replace
from time import monotonic
from typing import TYPE_CHECKING

from textual.message import Message

from perceptron_lab.classroom import taking_home, terminal
from perceptron_lab.classroom.allowance import Allowance
from perceptron_lab.classroom.broadcast import Banner
from perceptron_lab.classroom.copies import Copy
from perceptron_lab.classroom.handout import Handout, packed
from perceptron_lab.classroom.join_code import new_ticket
from perceptron_lab.classroom.link import Link
from perceptron_lab.classroom.messages import FromCopy, ToCopy
from perceptron_lab.classroom.own_copy import FLOODED
from perceptron_lab.errors import InputError
from perceptron_lab.ui.events import is_keystroke, key_name
from perceptron_lab.ui.lettering import with_keys

if TYPE_CHECKING:
    from perceptron_lab.classroom.room import Room

NOTICE = 6.0  # seconds for which one stays
READING = 3.0  # of those, the seconds in which a stray key leaves it there
FOLLOWERS_KEYS = ("t", "T", "U", "q", "ctrl+c", "ctrl+d", "1", "2", "3")
PARTING = 1.0  # seconds for a copy to send its latest changes


class Student:
    def __init__(self, room: "Room", link: Link) -> None:
        self.room, self.link = room, link
        self.keyboard = terminal.Keyboard(self.handle)
        self.copy: Copy | None = None  # while following, one that was kept
        self.on_own = self.held = False
        self.fresh_copies = Allowance(rate=0.5, burst=5)
        self.notice, self.reading_until = "", 0.0
        self.fading: asyncio.TimerHandle | None = None
        self.farewell: str | None = None
        self.work = room.claim_work(link.ticket)  # their changed experiment, as a saved file
        self.ticket = link.ticket if self.work else new_ticket()
        self.resized()
        if link.ticket and not self.work:
            self.say("Nothing is kept under the number after the +. Check it, and join again.")

    def banner(self) -> Banner:
        if self.notice:
            return tuple(with_keys(self.notice, "changed"))
        if self.room.question:
            return tuple(self.room.question.as_seen_by(self))
        is_kept = self.copy or self.work
        offer = "Your copy is kept: `t` returns to it." if is_kept else "`t` takes your own copy."
        return tuple(with_keys(f"Following the teacher. {offer}"))

    def say(self, notice: str) -> None:
        self.notice = notice
        self.room.broadcast.wake()
        if self.fading:
            self.fading.cancel()
        self.fading = (
            asyncio.get_running_loop().call_later(NOTICE, self.say, "") if notice else None
        )

    def tell_copy(self, kind: ToCopy, text: str = "") -> None:
        if self.copy and self.on_own:
            self.copy.tell(kind, text)

    # From the link.

    def typed(self, text: str) -> None:
        for piece in filter(None, re.split("(?<=t)", text)):  # any t may start a copy
            if self.on_own:
                self.tell_copy(ToCopy.KEYS, piece)
            else:
                self.keyboard.feed(piece)

    def flooded(self) -> None:
        self.keyboard.forget()
        self.tell_copy(ToCopy.FLOODED)
        self.say(FLOODED)

    def resized(self) -> None:
        self.tell_copy(ToCopy.SIZE, "{} {}".format(*self.link.size))
        if not self.on_own:
            self.room.broadcast.add(self)
        if self.link.size != self.link.window:
            limits = self.room.limits
            self.say(f"The class is drawn no larger than {limits.columns}×{limits.rows}.")

    def caught_up(self) -> None:
        if self.held:
            self.held = False
            self.tell_copy(ToCopy.GO_ON)
        if self in self.room.broadcast.screens:
            self.room.broadcast.wake()

    def gone(self) -> None:
        self.drop_copy()
        self.room.unseat(self)

    # While following.

    def handle(self, event: Message) -> None:
        if not is_keystroke(event) or self.on_own or not self.link.listener:
            return
        key, look, question = key_name(event), self.link.look, self.room.open_question
        if monotonic() < self.reading_until and key not in FOLLOWERS_KEYS:
            return  # it was meant for their copy, and must not wipe the word of why that has gone
        self.say("")
        if key == "t":
            self.go_own_way()
        elif key in ("q", "ctrl+c", "ctrl+d"):
            self.dismiss("You have left the class.")
        elif key == "T" and look.colours == "none":
            self.say("This terminal has asked for no colour, so there are no themes.")
        elif key == "T":
            self.link.look = replace(look, light=not look.light)
        elif key == "U":
            self.link.look = replace(look, ascii=not look.ascii)
        elif key == "ctrl+l":
            self.room.broadcast.add(self)
        elif question and key in ("1", "2", "3"):
            question.answers[self] = int(key) - 1
            self.room.changed()
        elif not question:
            self.say("The teacher has the controls. All keys work in your own copy: `t`.")

    def go_own_way(self) -> None:
        room = self.room
        try:
            if room.open_question:
                raise InputError("Not during a question. Answer with `1`, `2` or `3`.")
            if self.fresh_copies.wait:
                raise InputError("That is many copies in a row. Wait a moment.")
            handout, must_restore = self.handout(), self.work and not self.copy
            self.copy = self.copy or room.copies.start(self.hear, self.copy_failed)
        except InputError as error:
            return self.say(str(error))
        self.fresh_copies.spend(1)
        self.on_own, self.held = True, False
        look = self.link.look
        self.copy.tell(ToCopy.SHOW, lambda: packed(look, handout))
        if must_restore:
            self.copy.tell(ToCopy.RESTORE, self.work)
        self.resized()
        self.pass_on_news()
        self.say("Opening your copy…")  # the broadcast goes on until the copy's first frame
        return room.changed()

    def handout(self) -> Handout | None:
        try:
            return Handout.of(self.room.lab, self.room.limits)
        except InputError:
            if not self.copy:
                raise
            return None  # the kept copy is still theirs

    # While on a copy.

    def pass_on_news(self) -> None:
        asking = "The teacher is asking the class a question. `t` returns, to answer."
        ticket = (
            f"Your own copy. `t` teacher, `S` take home. If cut off, join as CODE+{self.ticket}@…"
        )
        news = asking if self.room.open_question else ticket if self.work else ""
        self.tell_copy(ToCopy.NEWS, news)

    def hear(self, kind: FromCopy, text: str) -> None:
        match kind:
            case FromCopy.OUTPUT if self.on_own:
                self.pass_on(text)
            case FromCopy.LOOK:
                self.link.look = replace(self.link.look, light=text[0] == "1", ascii=text[1] == "1")
            case FromCopy.BACK:
                self.follow()
            case FromCopy.SPARE if not self.on_own and not self.farewell:
                self.drop_copy()
                self.room.broadcast.wake()
            case FromCopy.WORK:
                had_work, self.work = bool(self.work), text
                if had_work != bool(text):
                    self.pass_on_news()
            case FromCopy.LEAVE:
                self.part()

    def pass_on(self, output: str) -> None:
        if self in self.room.broadcast.screens:
            self.room.broadcast.remove(self)
            output = terminal.MOUSE_ON + output
        self.link.send(output)
        if self.link.waiting and not self.held:
            self.held = True
            self.tell_copy(ToCopy.HOLD)

    def follow(self, notice: str = "") -> None:
        if self.on_own:
            self.tell_copy(ToCopy.REST)
            self.on_own, self.reading_until = False, monotonic() + (READING if notice else 0)
            self.keyboard.forget()
            self.link.send(terminal.LEAVE + terminal.ENTER)  # whatever the copy was showing
            self.room.broadcast.add(self)
            self.room.changed()
        self.say(notice)

    def copy_failed(self, reason: str) -> None:
        self.copy = None
        self.follow(reason)

    def drop_copy(self) -> None:
        if self.copy:
            self.copy.end()
        self.copy = None

    def dismiss(self, farewell: str) -> None:
        self.farewell = farewell
        if self.copy:
            self.copy.tell(ToCopy.PART)
            asyncio.get_running_loop().call_later(PARTING, self.part)
        else:
            self.part()

    def part(self) -> None:
        """Their changes, however long, are left on their terminal."""
        changes = taking_home.to_select(self.work) if self.work else ""
        self.link.end(changes + (self.farewell or "You have left the class."))
