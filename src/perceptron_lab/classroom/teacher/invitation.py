"""How to join, as the teacher is told it and shows it to the room."""

from dataclasses import dataclass

import numpy as np
lazy import segno

from perceptron_lab.classroom.links.admission import is_guessable
from perceptron_lab.classroom.polls.record import RECORDING_NOTICE
from perceptron_lab.classroom.teacher.large_letters import as_half_blocks, enlarged
from perceptron_lab.explain.symbols import Line
from perceptron_lab.ui.cells.canvas import Canvas

QUIET_ZONE = 2  # modules of blank around a QR code
NOT_ENCRYPTED = "The browser's link is not encrypted: others on this network could read it."
LEAST_TEXT = 30  # columns beside a QR code
BORDER_ROWS = 2  # of the dialog that holds the poster


@dataclass(frozen=True)
class Invitation:
    """All that a student needs to join, and the ways to show it."""

    addresses: list[str]  # of this machine, the likeliest first
    port: int
    code: str
    fingerprint: str
    is_loopback: bool
    site: str = ""  # where browsers find the class, without the code
    is_recorded: bool = False

    @property
    def command_parts(self) -> list[str]:
        return [f"ssh -p {self.port} ", self.code, f"@{self.addresses[0]}"]

    @property
    def command(self) -> str:
        return "".join(self.command_parts)

    @property
    def url(self) -> str:
        return f"{self.site}/{self.code}"

    @property
    def caution(self) -> str:
        """A warning about how the class was opened, or "" if there is none."""
        if self.is_loopback:
            return "Only this machine can join. To open it to the room, add --host 0.0.0.0."
        if is_guessable(self.code):
            return "This code is short enough to guess. Without --code you get a safe one."
        return ""

    @property
    def fingerprint_line(self) -> Line:
        return [("Fingerprint: ", "dim"), (self.fingerprint, "text")]

    def ways_in(self) -> list[Line]:
        """A line for each way to join: a label, and then what to type."""
        lines: list[Line] = [[("Join with: ", "dim"), (self.command, "strong")]]
        if self.site:
            lines.append([("Or open: ", "dim"), (self.url, "strong")])
        return lines

    def remarks(self) -> list[Line]:
        """This machine's other addresses, and any warnings."""
        lines: list[Line] = []
        if others := self.addresses[1:]:
            lines.append([(f"This machine is also {', '.join(others)}.", "dim")])
        if self.caution:
            lines.append([(self.caution, "changed")])
        if self.site.startswith("http:"):
            lines.append([(NOT_ENCRYPTED, "changed")])
        if self.is_recorded:
            lines.append([(RECORDING_NOTICE, "changed")])
        return lines

    def as_lines(self) -> list[Line]:
        return [*self.ways_in(), self.fingerprint_line, *self.remarks()]

    def poster(self, area: Canvas, is_light: bool = False) -> list[Line]:
        """The QR code and the command, as large as they fit, with the fingerprint under them."""
        fingerprint = area.wrap(self.fingerprint_line)
        height = area.height - BORDER_ROWS - len(fingerprint)
        qr_rows = self.qr_code(area, height, is_light) if self.site else []
        qr_width = len(qr_rows[0]) + 2 if qr_rows else 0  # with a gap
        lines = centred(self.poster_text(area.part(qr_width, 0), height), height, [])
        if qr_rows:
            beside = zip(centred(qr_rows, len(lines), ""), lines, strict=True)
            lines = [[(f"{row:{qr_width}}", "strong"), *line] for row, line in beside]
        lines += fingerprint
        margin = " " * ((area.width - max(map(area.length, lines))) // 2)
        return [[(margin, "text"), *line] for line in lines]

    def poster_text(self, area: Canvas, height: int) -> list[Line]:
        """The command in large letters if there is room, and then the small print."""
        ways_in = self.ways_in()
        if self.site:  # each address goes on a line of its own, so that it is not broken
            ways_in = [line for label, address in ways_in for line in ([label], [address], [])]
        small_print = [part for line in ways_in + self.remarks() for part in area.wrap(line)]
        if len(small_print) > height:
            small_print = [line for line in small_print if line]
        large = enlarged(self.command_parts, area.width, height - len(small_print), area.ascii)
        inks = ("text", "changed", "text")  # so that the code stands out
        lines = [[(row, ink)] for rows, ink in zip(large, inks, strict=False) for row in rows]
        return lines + small_print

    def qr_code(self, area: Canvas, height: int, is_light: bool) -> list[str]:
        """The rows of the QR code, or none if it does not fit."""
        code = segno.make(self.url, error="l", micro=False)
        dark = np.array([list(row) for row in code.matrix_iter(border=QUIET_ZONE)], bool)
        modules = len(dark)  # on a side
        most_columns = min(area.width - LEAST_TEXT, max(area.width // 2, modules))
        scale = min(2 * height, most_columns) // modules  # a cell is two dots high
        if area.ascii or scale < 1:
            return []
        inked = dark if is_light else ~dark  # on a dark screen, ink is light
        inked = inked.repeat(scale, axis=0).repeat(scale, axis=1)
        return as_half_blocks(np.pad(inked, ((0, len(inked) % 2), (0, 0))))


def centred[T](rows: list[T], height: int, blank: T) -> list[T]:
    """The rows, with blanks above and below them to make up the height."""
    spare = max(height - len(rows), 0)
    return [blank] * (spare - spare // 2) + rows + [blank] * (spare // 2)
