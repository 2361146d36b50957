"""A class in progress: the teacher's lab, the students, and the question before them."""

import asyncio
import socket
from collections.abc import Callable

import asyncssh

from perceptron_lab.classroom.broadcast import Broadcast
from perceptron_lab.classroom.copies import Copies
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.link import Link
from perceptron_lab.classroom.question import Question
from perceptron_lab.classroom.ssh_server import SshServer
from perceptron_lab.classroom.student import Student
from perceptron_lab.ui.lab import Lab

OVER = "The teacher has ended the class."


class Room:
    def __init__(self, lab: Lab, code: str, limits: Limits) -> None:
        self.lab, self.limits = lab, limits
        self.students: set[Student] = set()
        self.left_behind: dict[str, str] = {}  # the work of those who have gone, by ticket
        self.question: Question | None = None  # it stays for a while after it is revealed
        self.changed: Callable[[], None] = lambda: None  # for the counts and the tally

        self.server = SshServer(code, limits, self.seat)
        self.broadcast = Broadcast(lab, self.hints)
        self.copies = Copies(limits)

    @property
    def open_question(self) -> Question | None:
        return self.question if self.question and not self.question.revealed else None

    @property
    def on_their_own(self) -> list[Student]:
        return [student for student in self.students if student.on_own]

    def hints(self) -> str:
        first = "`1-3` answer" if self.open_question else "`t` your own copy"
        return f"{first}  `T` light or dark  `U` ASCII  `q` leave"

    async def open(self, listener: socket.socket, key: asyncssh.SSHKey) -> None:
        self.sending = asyncio.create_task(self.broadcast.run())
        await self.server.open(listener, key)

    async def close(self) -> None:
        self.sending.cancel()
        self.server.shut()
        for student in list(self.students):
            student.dismiss(OVER)
        await self.server.emptied()
        await self.copies.all_ended()

    def seat(self, link: Link) -> Student:
        self.students.add(student := Student(self, link))
        self.changed()
        return student

    def claim_work(self, ticket: str) -> str:
        """Its student may still have a seat, since a dead link takes a while to notice."""
        seated = (student.work for student in self.students if student.ticket == ticket)
        return self.left_behind.pop(ticket, "") or next(seated, "")

    def unseat(self, student: Student) -> None:
        has_rejoined = any(s.ticket == student.ticket for s in self.students if s is not student)
        if student.work and not has_rejoined:
            self.left_behind[student.ticket] = student.work
            if len(self.left_behind) > self.limits.seats:
                del self.left_behind[next(iter(self.left_behind))]
        self.students.discard(student)
        self.broadcast.remove(student)
        if self.open_question:
            self.open_question.answers.pop(student, None)
        self.changed()

    def put(self, question: Question | None) -> None:
        """Or say that the same one has been revealed."""
        self.question = question
        self.broadcast.lab_changed()
        for student in self.students:
            student.say("")
            student.pass_on_news()

    def call_back(self) -> None:
        for student in self.on_their_own:
            student.follow("The teacher has called everyone back. Your changes are kept.")
