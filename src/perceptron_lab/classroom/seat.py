"""One student's place in the class. It outlives its link, and works the same with any kind."""

from __future__ import annotations

from dataclasses import replace
from time import monotonic
from typing import TYPE_CHECKING, Any

from perceptron_lab.classroom.allowance import Allowance
from perceptron_lab.classroom.copying.copy import Copy
from perceptron_lab.classroom.copying.messages import FromCopy, ToCopy
from perceptron_lab.classroom.copying.own_copy import FLOODED
from perceptron_lab.classroom.copying.snapshot import Place, Snapshot
from perceptron_lab.classroom.display import Input
from perceptron_lab.classroom.following import Following
from perceptron_lab.classroom.frames import PHRASE_MARK, is_narrow
from perceptron_lab.classroom.links.link import Link
from perceptron_lab.classroom.poll import Poll
from perceptron_lab.classroom.record import TOLD
from perceptron_lab.classroom.store import Kept
from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import Line
from perceptron_lab.text import clean
from perceptron_lab.ui.cells.lettering import with_keys
from perceptron_lab.ui.tutor import Attempt

if TYPE_CHECKING:
    from perceptron_lab.classroom.room import Room

MOST_WRONG = 20  # answers remembered for each page


class Seat:
    def __init__(self, room: Room, digest: str, kept: Kept) -> None:
        self.room, self.digest = room, digest
        self.number, self.name, self.is_on_own, snapshot = kept
        self.link: Link | None = None
        self.following = Following(self)
        self.copy: Copy | None = None
        self.fresh_copies = Allowance(rate=0.5, burst=5)
        self.is_held = False  # the copy has been told that the link is behind
        self.farewell: str | None = None  # said once the copy has handed over its last changes

        self.place: Place | None = None
        self.on_page_since = monotonic()
        self.wrong: dict[tuple[str, int], list[Attempt]] = {}  # by lesson and page
        if snapshot:
            self.copy = Copy(room.workers, self, lambda: snapshot, room.lesson_for)
            self.copy.snapshot, self.place = snapshot, snapshot.place

    @property
    def label(self) -> str:
        return self.name or f"Student {self.number}"

    @property
    def snapshot(self) -> Snapshot | None:
        return self.copy.snapshot if self.copy else None

    @property
    def has_kept_copy(self) -> bool:
        return bool(self.snapshot and self.snapshot.has_work)

    @property
    def poll(self) -> Poll | None:
        return self.room.poll

    def store(self) -> None:
        snapshot = self.snapshot
        kept = Kept(self.number, self.name, self.is_on_own and bool(snapshot), snapshot)
        self.room.store.changes[self.digest] = kept if snapshot or self.name else None

    # The link.

    def take(self, link: Link, phrase: str) -> None:
        if earlier := self.link:
            earlier.listener = None
            earlier.end("Your seat has been taken up in another window.")
            if self.copy:
                self.copy.show_on(None)
            link.style = replace(link.style, light=earlier.style.light)
        self.link, self.farewell, link.listener, link.phrase = link, None, self, phrase
        link.begin()
        self.following.start_afresh()
        self.room.broadcast.add(self.following, link)
        self.resized()
        self.room.changed()

    def receive(self, given: Input) -> None:
        if self.farewell:
            return
        if self.copy and self.is_on_own:
            self.copy.receive(given)
        else:
            self.following.receive(given)

    def flooded(self) -> None:
        if self.copy and self.is_on_own:
            self.copy.tell(ToCopy.FLOODED)
        self.following.say(FLOODED)

    def resized(self) -> None:
        assert self.link
        if self.is_on_own:
            self.show_copy()
        else:
            self.redraw(afresh=True)
        if self.link.display.size != self.link.window and not self.link.is_browser:
            limits = self.room.limits
            self.following.say(f"The class is drawn no larger than {limits.columns}×{limits.rows}.")

    def caught_up(self) -> None:
        if self.is_held and self.copy:
            self.is_held = False
            self.copy.tell(ToCopy.HOLD, False)
        if self.following in self.room.broadcast.screens:
            self.redraw()

    def link_lost(self) -> None:
        self.link = None
        self.room.broadcast.remove(self.following)
        if self.copy:
            self.copy.show_on(None)
        self.room.vacate(self)

    def leave(self) -> None:
        if self.poll and self.poll.is_open:  # or one student could vote again and again
            self.poll.votes.pop(self.number, None)
        self.dismiss("You have left the class.")

    def dismiss(self, farewell: str) -> None:
        self.farewell = farewell
        if self.copy:
            self.room.stop_watching(self)
            self.copy.show_on(None)
        if not self.copy or self.copy.is_settled:
            self.part()

    def part(self) -> None:
        """Their changes, however long, go with them."""
        if self.link and self.farewell:
            snapshot = self.snapshot
            self.link.end(
                self.farewell, snapshot.saved_file if snapshot and snapshot.is_edited else ""
            )

    # Following.

    def redraw(self, afresh: bool = False) -> None:
        if afresh and self.link:
            self.room.broadcast.add(self.following, self.link)
        self.room.broadcast.wake()

    def standing_notice(self) -> Line:
        room = self.room
        told: Line = [(f"{TOLD} ", "changed")] if room.record else []
        if self.poll:
            return told
        if room.watched is self:
            return [*told, (self.news(), "changed")]
        if room.broadcast.shown_copy:
            return [*told, ("The teacher is showing a student's copy.", "changed")]
        assert self.link
        if self.link.has_buttons:
            text = "Following the teacher."
        elif not self.has_kept_copy:
            text = "Following the teacher. `t` takes your own copy."
        elif self.link.is_browser:
            text = "Following the teacher. Your copy is kept: `t` returns to it."
        else:
            text = f"Following. Your copy is kept: `t`. Resume: CODE+{PHRASE_MARK}@…"
        return [*told, *with_keys(text)]

    def vote(self, answer: str) -> None:
        assert self.poll
        self.poll.vote(self.number, answer)
        self.room.changed()

    def rename(self, name: str) -> None:
        self.name = clean(name)
        self.following.say("The teacher can see your name." if self.name else "You are anonymous.")
        self.store()
        self.room.changed()

    def follow(self, notice: str = "") -> None:
        if self.is_on_own:
            self.is_on_own = False
            if self.link:
                self.link.switch(to_copy=False)
            self.redraw(afresh=True)
            if self.copy:
                self.copy.show_on(None)
            self.store()
            self.room.changed()
        self.following.say(notice, must_be_read=bool(notice))

    # On a copy.

    def take_copy(self, afresh: bool) -> None:
        room = self.room
        try:
            if self.fresh_copies.wait:
                raise InputError("That is many copies in a row. Wait a moment.")
            if len(room.on_their_own) >= room.limits.copies:
                raise InputError(f"The class has reached its limit of {room.limits.copies} copies.")
            # One that has only just been left may not have reported its changes yet.
            if afresh and (self.has_kept_copy or not self.copy or self.copy.is_settled):
                first = room.handout()
                self.drop_copy()
                self.copy = Copy(room.workers, self, first, room.lesson_for)
        except InputError as error:
            return self.following.say(str(error))
        self.fresh_copies.spend(1)
        self.is_on_own = True
        self.show_copy()
        self.following.say("Opening your copy…")  # the broadcast goes on until its first frame
        return room.changed()

    def show_copy(self) -> None:
        assert self.copy and self.link
        self.is_held = False
        self.pass_on_news()
        self.copy.show_on(self.link.display)

    def drop_copy(self) -> None:
        if copy := self.copy:
            self.room.stop_watching(self)
            self.copy = self.place = None
            copy.discard()
            self.store()

    def news(self) -> str:
        room = self.room
        if room.watched is self:
            is_public = room.broadcast.shown_copy
            return f"The teacher is {'showing everyone' if is_public else 'looking at'} your copy."
        if room.poll and room.poll.is_open:
            return "The teacher is asking the class a question. `t` returns, to answer."
        return ""

    def pass_on_news(self) -> None:
        if not (self.copy and self.link and self.is_on_own):
            return
        first = f"{TOLD} " if self.room.record else "Your own copy. "
        if self.link.has_buttons:
            usual = first
        elif self.link.is_browser:
            usual = f"{first}`t` returns to the teacher; `S` downloads it."
        elif is_narrow(self.link.display.size):
            usual = f"CODE+{self.link.phrase}"
        else:
            usual = f"{first}`t` teacher `S` save. Resume: CODE+{self.link.phrase}@…"
        news = self.news()
        self.copy.set_banner(news or usual, "changed" if news else "text")

    def hear_copy(self, kind: FromCopy, *content: Any) -> None:
        match kind:
            case FromCopy.OUTPUT if self.is_on_own:
                self.pass_on(*content)
            case FromCopy.STYLE if self.link:
                self.link.style = content[0]
                if self.copy and self.copy.display:
                    self.copy.display = self.link.display
            case FromCopy.ANSWERED:
                self.answered(*content)
            case FromCopy.MIRRORED:
                self.room.mirror_changed()
            case FromCopy.BACK:
                self.follow()
            case FromCopy.LEAVE:
                self.leave()

    def pass_on(self, output: str) -> None:
        if not (link := self.link) or not self.copy:
            return
        if self.following in self.room.broadcast.screens:
            self.room.broadcast.remove(self.following)
            link.switch(to_copy=True)
        link.send(output)
        if link.is_behind and not self.is_held:
            self.is_held = True
            self.copy.tell(ToCopy.HOLD, True)

    def answered(self, title: str, attempt: Attempt) -> None:
        if attempt.slip is not None:
            wrong = self.wrong.setdefault((title, attempt.page), [])
            wrong[:] = [*wrong[-MOST_WRONG:], attempt]
        self.room.note_attempt(self, title, attempt)

    def copy_changed(self) -> None:
        assert self.copy
        old, new = self.place, self.snapshot.place if self.snapshot else None
        if (old and (old.title, old.at)) != (new and (new.title, new.at)):
            self.on_page_since = monotonic()
        self.place = new
        self.store()
        if self.copy.is_settled:
            self.part()
            if not self.is_on_own and not self.has_kept_copy:
                self.drop_copy()
            self.redraw()
        self.room.changed()

    def copy_failed(self, reason: str) -> None:
        self.room.stop_watching(self)
        self.follow(reason)
        self.part()
        if not self.has_kept_copy:
            self.drop_copy()
