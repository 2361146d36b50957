"""How to join, as the teacher is told it and shows it to the room."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from perceptron_lab.classroom.admission import GUESSABLE, bare
from perceptron_lab.classroom.large_letters import as_half_blocks, enlarged
from perceptron_lab.classroom.record import TOLD
from perceptron_lab.explain.symbols import Line
from perceptron_lab.ui.cells.canvas import Canvas

T = TypeVar("T")
QUIET_ZONE = 2  # modules of blank around a QR code
NOT_ENCRYPTED = "The browser's link is not encrypted: others on this network could read it."
LEAST_TEXT = 30  # columns beside a QR code


@dataclass(frozen=True)
class Invitation:
    addresses: list[str]
    port: int
    code: str
    fingerprint: str
    loopback: bool
    site: str = ""  # where browsers find the class, without the code
    is_recorded: bool = False

    @property
    def parts(self) -> list[str]:
        return [f"ssh -p {self.port} ", self.code, f"@{self.addresses[0]}"]

    @property
    def command(self) -> str:
        return "".join(self.parts)

    @property
    def url(self) -> str:
        return f"{self.site}/{self.code}"

    @property
    def caution(self) -> str:
        if self.loopback:
            return "Only this machine can join. To open it to the room, add --host 0.0.0.0."
        if len(bare(self.code)) < GUESSABLE:
            return "This code is short enough to guess. Without --code you get a safe one."
        return ""

    @property
    def fingerprint_line(self) -> Line:
        return [("Fingerprint: ", "dim"), (self.fingerprint, "text")]

    def small_print(self) -> list[Line]:
        lines: list[Line] = [[("Join with: ", "dim"), (self.command, "strong")]]
        if self.site:
            lines.append([("Or open: ", "dim"), (self.url, "strong")])
        lines.append(self.fingerprint_line)
        if len(self.addresses) > 1:
            lines.append([(f"This machine is also {', '.join(self.addresses[1:])}.", "dim")])
        unencrypted = NOT_ENCRYPTED if self.site.startswith("http:") else ""
        warnings = self.caution, unencrypted, TOLD if self.is_recorded else ""
        return lines + [[(warning, "changed")] for warning in warnings if warning]

    def poster(self, area: Canvas, is_light: bool = False) -> list[Line]:
        """The command and the QR code, as large as they fit, and the small print."""
        fingerprint = area.wrap(self.fingerprint_line)
        height = area.height - 2 - len(fingerprint)
        square = self.qr_code(area, height, is_light) if self.site else []
        gap = len(square[0]) + 2 if square else 0
        lines = self.words(area.part(gap, 0), height)
        if square:
            beside = zip(
                centred(square, max(height, len(lines)), ""),
                centred(lines, height, []),
                strict=True,
            )
            lines = [[(f"{row:{gap}}", "strong"), *line] for row, line in beside]
        lines = centred(lines, height, []) + fingerprint
        margin = " " * ((area.width - max(map(area.length, lines))) // 2)
        return [[(margin, "text"), *line] for line in lines]

    def words(self, area: Canvas, height: int) -> list[Line]:
        small_print = [line for line in self.small_print() if line != self.fingerprint_line]
        if self.site:  # each address on a line of its own, so that it is not broken
            small_print[:2] = [part for a, b in small_print[:2] for part in ([a], [b], [])]
        below = [part for line in small_print for part in area.wrap(line)]
        if len(below) > height:
            below = [line for line in below if line]
        rows = enlarged(self.parts, area.width, height - len(below), area.ascii)
        inks = ("text", "changed", "text")
        return [[(row, ink)] for part, ink in zip(rows, inks, strict=False) for row in part] + below

    def qr_code(self, area: Canvas, height: int, is_light: bool) -> list[str]:
        """Its rows, or none if it does not fit. On a dark screen the ink draws what is light."""
        import segno

        code = segno.make(self.url, error="l", micro=False)
        dark = np.array([list(row) for row in code.matrix_iter(border=QUIET_ZONE)], bool)
        scale = min(2 * height, area.width - LEAST_TEXT, max(area.width // 2, len(dark))) // len(
            dark
        )
        if area.ascii or scale < 1:
            return []
        inked = (dark if is_light else ~dark).repeat(scale, axis=0).repeat(scale, axis=1)
        return as_half_blocks(np.pad(inked, ((0, len(inked) % 2), (0, 0))))


def centred(rows: list[T], height: int, blank: T) -> list[T]:
    spare = max(height - len(rows), 0)
    return [blank] * (spare - spare // 2) + rows + [blank] * (spare // 2)
