"""How to join, as the teacher is told it and shows it to the room."""

from dataclasses import dataclass

from perceptron_lab.classroom.join_code import GUESSABLE, bare
from perceptron_lab.classroom.large_letters import enlarged
from perceptron_lab.explain.symbols import Line
from perceptron_lab.ui.canvas import Canvas


@dataclass(frozen=True)
class Invitation:
    addresses: list[str]
    port: int
    code: str
    fingerprint: str
    loopback: bool

    @property
    def parts(self) -> list[str]:
        return [f"ssh -p {self.port} ", self.code, f"@{self.addresses[0]}"]

    @property
    def command(self) -> str:
        return "".join(self.parts)

    @property
    def caution(self) -> str:
        if self.loopback:
            return "Only this machine can join. To open it to the room, add --host 0.0.0.0."
        if len(bare(self.code)) < GUESSABLE:
            return "This code is short enough to guess. Without --code you get a safe one."
        return ""

    def small_print(self) -> list[Line]:
        others = f"This machine is also {', '.join(self.addresses[1:])}."
        lines: list[Line] = [
            [("Join with: ", "dim"), (self.command, "strong")],
            [("Fingerprint: ", "dim"), (self.fingerprint, "text")],
        ]
        lines += [[(others, "dim")]] * (len(self.addresses) > 1)
        return lines + [[(self.caution, "changed")]] * bool(self.caution)

    def poster(self, area: Canvas) -> list[Line]:
        """The command as large as fits, with the small print below it."""
        below = [part for line in self.small_print() for part in area.wrap(line)]
        rows = enlarged(self.parts, area.width, area.height - len(below) - 2, area.ascii)
        inks = ("text", "changed", "text")
        large = [[(row, ink)] for part, ink in zip(rows, inks, strict=False) for row in part]
        lines = large + below
        margin = " " * ((area.width - max(map(area.length, lines))) // 2)
        spare = max(area.height - 2 - len(lines), 0)
        lines = [[]] * (spare - spare // 2) + lines + [[]] * (spare // 2)
        return [[(margin, "text"), *line] for line in lines]
