"""Headings, paragraphs and tables in each format. Whatever is passed in stays text."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from perceptron_lab.explain.mathematics import GREEK, Math, Sentence, greek_name

WIDTH = 79  # of a line of prose
LONGEST_UNBROKEN = 60  # characters of mathematics; a line may break inside more
NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[+-]?[0-9]+)?")
BLANK = "______"  # for a student to fill in

Rows = Sequence[Sequence[str]]


def column_widths(rows: Rows) -> list[int]:
    return [max(map(cell_len, column)) for column in zip(*rows, strict=True)]


def right_aligned(rows: Rows) -> list[list[str]]:
    """Pad the cells, so that each column lines up on its right."""
    widths = column_widths(rows)
    return [
        [" " * (width - cell_len(text)) + text for text, width in zip(row, widths, strict=True)]
        for row in rows
    ]


def wrapped(words: Sentence, bullet: str = "") -> str:
    """Break a sentence into lines that fit a page, but not inside its mathematics."""
    glued = (
        part.replace(" ", "\0") if isinstance(part, Math) and len(part) < LONGEST_UNBROKEN else part
        for part in words
    )
    wrapper = textwrap.TextWrapper(
        WIDTH, bullet, " " * len(bullet), break_long_words=False, break_on_hyphens=False
    )
    return wrapper.fill("".join(glued)).replace("\0", " ")


class Text:
    """Plain text. Each other format changes some of its methods."""

    symbols = False  # whether to head columns with w₀ and α, rather than w0 and alpha
    slot = "%.6g"  # for a number in a table
    edges = ("", "  ", "\n")  # before, between and after a row's cells
    page_break = "\f\n"

    def escape(self, text: str) -> str:
        return text

    def begin(self, columns: int, characters: int = 0) -> str:
        """Begin a document whose table has so many columns, and so many characters in a row."""
        return ""

    def end(self) -> str:
        return ""

    def heading(self, text: str) -> str:
        return f"{text}\n{'=' * cell_len(text)}\n\n"

    def paragraph(self, text: str) -> str:
        return f"{self.escape(text)}\n\n"

    def prose(self, words: Sentence) -> str:
        """Write a paragraph that may have mathematics in it, and whose lines may be broken."""
        return self.paragraph(wrapped(words))

    def separate_lines(self, text: str) -> str:
        """Write text whose line breaks matter."""
        return self.paragraph(text)

    def bullets(self, items: Sequence[Sentence]) -> str:
        return "".join(f"{wrapped(item, '- ')}\n" for item in items) + "\n"

    def command(self, text: str) -> str:
        return self.paragraph(text)

    def row(self, cells: Sequence[str]) -> str:
        """Write a table's row. The cells must be escaped already."""
        left, between, right = self.edges
        return left + between.join(cells) + right

    def table_head(self, names: Sequence[str]) -> str:
        return self.row([self.escape(name) for name in names])

    def table_foot(self) -> str:
        return "\n"

    def typeset(self, rows: str) -> str:
        """Make rows whose slots have been filled ready to print."""
        return rows

    def table(self, names: Sequence[str], rows: Rows) -> str:
        """Write a table of numbers. An empty cell is a blank to fill in."""
        filled = [[text or BLANK for text in row] for row in rows]
        return "".join(map(self.row, right_aligned([names, *filled]))) + "\n"

    def words_table(self, names: Sequence[str], rows: Rows) -> str:
        """Write a table of words, which are set to the left."""
        widths = column_widths([names, *rows])
        padded = (map(set_cell_size, row, widths, strict=False) for row in (names, *rows))
        return "\n".join("  ".join(cells).rstrip() for cells in padded) + "\n\n"


class Markup(Text):
    """A format that another program lays out, so that it needs no wrapping or padding."""

    def prose(self, words: Sentence) -> str:
        return self.paragraph("".join(words))

    def separate_lines(self, text: str) -> str:
        return "".join(map(self.paragraph, text.split("\n")))

    def cell(self, text: str) -> str:
        return text if NUMBER.fullmatch(text) else self.escape(text)

    def table(self, names: Sequence[str], rows: Rows) -> str:
        body = "".join(self.row([self.cell(text) for text in row]) for row in rows)
        return self.table_head(names) + body + self.table_foot()


class Csv(Markup):
    """A spreadsheet's table. A heading or a paragraph is a row with one cell."""

    slot = "%.15g"
    edges = ("", ",", "\n")
    page_break = ""

    def escape(self, text: str) -> str:
        if text.startswith(("=", "+", "-", "@")):  # a spreadsheet would run it as a formula
            text = "'" + text
        return '"' + text.replace('"', '""') + '"' if re.search('[",;]', text) else text

    def heading(self, text: str) -> str:
        return self.paragraph(text)

    def paragraph(self, text: str) -> str:
        return f"{self.escape(text)}\n"

    def bullets(self, items: Sequence[Sentence]) -> str:
        return "".join(map(self.prose, items))

    def table_foot(self) -> str:
        return ""


class Markdown(Markup):
    """Markdown, with tables as GitHub writes them."""

    symbols = True
    edges = ("| ", " | ", " |\n")
    page_break = "---\n\n"
    SPECIAL = re.compile(
        r"[\\`*\[\]|$~#]"
        r"|(?<![^\W_])_|_(?![^\W_])"  # an underscore, unless it is inside a word
        r"|^[-+]"  # which would begin a list
        r"|:(?=//)"  # which would make a link
    )

    def escape(self, text: str) -> str:
        text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return self.SPECIAL.sub(r"\\\g<0>", text)

    def heading(self, text: str) -> str:
        return f"# {self.escape(text)}\n\n"

    def bullets(self, items: Sequence[Sentence]) -> str:
        return "".join(f"- {self.escape(''.join(item))}\n" for item in items) + "\n"

    def words_table(self, names: Sequence[str], rows: Rows) -> str:
        return self.table(names, rows).replace("| --: ", "| :-- ", len(names))

    def table_head(self, names: Sequence[str]) -> str:
        return super().table_head(names) + self.row(["--:"] * len(names))


LATEX_CHARACTERS = (
    {c: "\\" + c for c in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}"}
    | {"[": "{[}", "*": "{*}", "-": "{-}", "`": r"\`{}", "×": r"$\times$"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "−": "$-$", "·": r"$\cdot$", "←": r"$\leftarrow$"}
    | {"≥": r"$\ge$", "≤": r"$\le$", "±": r"$\pm$", "²": "$^2$", "′": "$'$"}
    | {"√": r"$\surd$", "≠": r"$\neq$", "∂": r"$\partial$", "→": r"$\rightarrow$"}
    | {"“": "``", "”": "''", "…": r"\dots{}", '"': r"\texttt{\char34}", "°": r"$^\circ$"}
    | {c: f"$\\{greek_name(c)}$" for c in GREEK}
    | {"µ": r"$\mu$", "ß": r"\ss{}", "ø": r"\o{}", "æ": r"\ae{}", "œ": r"\oe{}"}
    | {"Ø": r"\O{}", "Æ": r"\AE{}", "ł": r"\l{}", "Ł": r"\L{}", "ı": r"\i{}", "’": "'"}
    | {digit: f"$_{k}$" for k, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")}
)  # fmt: skip
# pdfLaTeX knows ASCII, and the letters up to ſ that are ASCII with one of these accents.
ACCENTED_ASCII = re.compile("[\0-\x7f][\u0300-\u0304\u0306-\u0308\u030b\u030a\u030c\u0327]?")

# A LaTeX table's size, in centimetres.
MARGINS, COLUMN_GAP, CHARACTER_WIDTH, FOLDED_CELL_WIDTH = 4, 0.44, 0.18, 3
A4_WIDTH, A4_HEIGHT, WIDEST_PAPER = 21, 29.7, 570  # TeX can measure no more than 575


def latex_character(c: str) -> str:
    if c in LATEX_CHARACTERS:
        return LATEX_CHARACTERS[c]
    if c <= "ſ" and ACCENTED_ASCII.fullmatch(unicodedata.normalize("NFD", c)):
        return c
    return rf"\uni{{{ord(c):04X}}}{{{c}}}"


def paper_for(width: float) -> str:
    """Choose the paper for a page that must be so many centimetres wide."""
    if width <= A4_WIDTH:
        return "a4paper"
    if width <= A4_HEIGHT:
        return "a4paper,landscape"
    return f"paperwidth={min(width + 1, WIDEST_PAPER):.0f}cm,paperheight={A4_HEIGHT}cm"


class Latex(Markup):
    """A whole LaTeX document.

    TeX's tables and paper can be only so wide. So a row of more than MOST_COLUMNS is folded over
    several lines, with a name above each value.
    """

    MOST_COLUMNS = 40
    FOLDED_COLUMNS = 20
    MOST_ROWS = 150  # of a table that has its head only once
    symbols = True
    slot = "$%.6g$"
    edges = ("", " & ", " \\\\ \\hline\n")
    page_break = "\\newpage\n"

    def escape(self, text: str) -> str:
        if isinstance(text, Math):
            return f"${text.latex}$"
        escaped = "".join(map(latex_character, text))
        return escaped.replace("w\\_j", "$w_j$").replace("x\\_j", "$x_j$")

    def begin(self, columns: int, characters: int = 0) -> str:
        width = MARGINS + COLUMN_GAP * columns + CHARACTER_WIDTH * characters
        if columns > self.MOST_COLUMNS:
            width = MARGINS + (COLUMN_GAP + FOLDED_CELL_WIDTH) * self.FOLDED_COLUMNS
        return (
            "\\documentclass{article}\n\\usepackage{iftex,longtable}\n"
            f"\\usepackage[{paper_for(width)},margin=2cm]{{geometry}}\n"
            "% pdfLaTeX has no glyphs for most scripts, so there their code points stand in.\n"
            "\\ifPDFTeX\\newcommand\\uni[2]{{[}U+#1]}\\else\\newcommand\\uni[2]{#2}\\fi\n"
            "\\renewcommand\\arraystretch{1.3}\\parindent=0pt\\parskip=1ex\\pagestyle{empty}"
            "\\LTchunksize=200\n"
            "\\begin{document}\n"
        )

    def end(self) -> str:
        return "\\end{document}\n"

    def heading(self, text: str) -> str:
        return f"\\section*{{{self.escape(text)}}}\n"

    def paragraph(self, text: str) -> str:
        # TeX cannot read a line that lists thousands of weights, so a long one is broken.
        return re.sub(r"(.{1000}\S*) ", "\\1\n", super().paragraph(text))

    def prose(self, words: Sentence) -> str:
        return "".join(map(self.escape, words)).replace("$, $", "$,\n$") + "\n\n"

    def bullets(self, items: Sequence[Sentence]) -> str:
        listed = "".join(f"\\item[$\\bullet$] {self.prose(item)}" for item in items)
        return f"\\begin{{itemize}}\\itemsep=0pt\\parskip=0pt\n{listed}\\end{{itemize}}\n"

    def command(self, text: str) -> str:
        return f"{{\\raggedright\\ttfamily {self.escape(text)}\\par}}\n\n"

    def row(self, cells: Sequence[str]) -> str:
        if len(cells) <= self.MOST_COLUMNS:
            return super().row(cells)
        named = [f"\\named{{{k}}}{{{cell}}}" for k, cell in enumerate(cells)]
        size = self.FOLDED_COLUMNS
        lines = (" & ".join(named[k : k + size]) for k in range(0, len(named), size))
        return super().row([" \\\\\n".join(lines)])

    def cell(self, text: str) -> str:
        if NUMBER.fullmatch(text):
            return self.typeset(f"${text}$")
        return self.escape(text) or r"\hspace{3.4em}"

    def typeset(self, rows: str) -> str:
        return re.sub(r"e(?:\+|(-))0*([0-9]+)\$", r"{\\times}10^{\1\2}$", rows)

    def table(self, names: Sequence[str], rows: Rows) -> str:
        # A head that is repeated on each page lines up only when TeX is run a second time.
        text = super().table(names, rows)
        return text.replace("\\endhead\n", "", 1) if len(rows) <= self.MOST_ROWS else text

    def words_table(self, names: Sequence[str], rows: Rows) -> str:
        return self.table(names, rows).replace("|r" * len(names), "|l" * len(names), 1)

    def table_head(self, names: Sequence[str]) -> str:
        if len(names) > self.MOST_COLUMNS:
            return self.folded_head(names)
        columns = "|r" * len(names) + "|"
        return f"\\begin{{longtable}}{{{columns}}} \\hline\n{super().table_head(names)}\\endhead\n"

    def folded_head(self, names: Sequence[str]) -> str:
        """Define the macro `named`, which sets a column's name above a value."""
        definitions = "".join(
            f"\\expandafter\\def\\csname column{k}\\endcsname{{{self.escape(name)}}}\n"
            for k, name in enumerate(names)
        )
        columns = f"*{{{self.FOLDED_COLUMNS}}}{{p{{{FOLDED_CELL_WIDTH}cm}}}}"
        return (
            f"{definitions}"
            "\\def\\named#1#2{{\\footnotesize\\itshape\\csname column#1\\endcsname}\\newline#2}\n"
            f"\\begin{{longtable}}{{{columns}}} \\hline\n"
        )

    def table_foot(self) -> str:
        return "\\end{longtable}\n\n"


FORMATS = {"text": Text(), "csv": Csv(), "markdown": Markdown(), "latex": Latex()}
