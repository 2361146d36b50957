"""Headings, paragraphs and tables in each format. Whatever is passed in stays text."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from perceptron_lab.explain.mathematics import GREEK, Math, Sentence, greek

WIDTH = 79  # of a line of prose
NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[+-]?[0-9]+)?")


class Text:
    """Also the pattern for the others."""

    symbols = False  # whether to head columns with w₀ and α, rather than w0 and alpha
    slot = "%.6g"  # for a number in a table
    edges = ("", "  ", "\n")  # before, between and after a row's cells
    page_break = "\f\n"

    def escape(self, text: str) -> str:
        return text

    def begin(self, columns: int, characters: int = 0) -> str:
        """For a table of so many columns, with so many characters in its longest row."""
        return ""

    def end(self) -> str:
        return ""

    def heading(self, text: str) -> str:
        return f"{text}\n{'=' * cell_len(text)}\n\n"

    def paragraph(self, text: str) -> str:
        return f"{self.escape(text)}\n\n"

    def wrapped(self, words: Sentence, first: str = "") -> str:
        """In lines that fit a page. A line does not break inside mathematics."""
        kept = (p.replace(" ", "\0") if isinstance(p, Math) and len(p) < 60 else p for p in words)
        wrapper = textwrap.TextWrapper(
            WIDTH, first, " " * len(first), break_long_words=False, break_on_hyphens=False
        )
        return wrapper.fill("".join(kept)).replace("\0", " ")

    def prose(self, words: Sentence) -> str:
        return self.paragraph(self.wrapped(words) if type(self) is Text else "".join(words))

    def bullets(self, items: Sequence[Sentence]) -> str:
        return "".join(f"{self.wrapped(item, '- ')}\n" for item in items) + "\n"

    def command(self, text: str) -> str:
        return self.paragraph(text)

    def row(self, cells: Sequence[str]) -> str:
        """The cells must be escaped already."""
        left, between, right = self.edges
        return left + between.join(cells) + right

    def table_head(self, names: Sequence[str]) -> str:
        return self.row([self.escape(name) for name in names])

    def table_foot(self) -> str:
        return "\n"

    def typeset(self, rows: str) -> str:
        """Rows whose slots have been filled, made ready to print."""
        return rows

    def cell(self, text: str) -> str:
        return text if NUMBER.fullmatch(text) else self.escape(text)

    def table(self, names: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        if type(self) is not Text:
            body = "".join(self.row([self.cell(text) for text in row]) for row in rows)
            return self.table_head(names) + body + self.table_foot()
        lines = [names, *([text or "______" for text in row] for row in rows)]
        widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
        padded = (
            [" " * (w - cell_len(text)) + text for text, w in zip(line, widths, strict=True)]
            for line in lines
        )
        return "".join(map(self.row, padded)) + "\n"

    def words_table(self, names: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        """A table of words, which are set to the left."""
        widths = [max(map(cell_len, column)) for column in zip(names, *rows, strict=True)]
        lines = ("  ".join(map(set_cell_size, line, widths)).rstrip() for line in (names, *rows))
        return "\n".join(lines) + "\n\n"


class Csv(Text):
    slot = "%.15g"
    edges = ("", ",", "\n")
    page_break = ""

    def escape(self, text: str) -> str:
        if text.startswith(("=", "+", "-", "@")):  # a spreadsheet would run it as a formula
            text = "'" + text
        return '"' + text.replace('"', '""') + '"' if re.search('[",;]', text) else text

    def heading(self, text: str) -> str:
        return self.paragraph(text)

    def bullets(self, items: Sequence[Sentence]) -> str:
        return "".join(map(self.prose, items))

    def table_foot(self) -> str:
        return ""

    def paragraph(self, text: str) -> str:
        return f"{self.escape(text)}\n"


class Markdown(Text):
    symbols = True
    edges = ("| ", " | ", " |\n")
    page_break = "---\n\n"

    def escape(self, text: str) -> str:
        text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return re.sub(r"[\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_])|^[-+]|:(?=//)", r"\\\g<0>", text)

    def heading(self, text: str) -> str:
        return f"# {self.escape(text)}\n\n"

    def bullets(self, items: Sequence[Sentence]) -> str:
        return "".join(f"- {self.escape(''.join(item))}\n" for item in items) + "\n"

    def words_table(self, names: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        return self.table(names, rows).replace("| --: ", "| :-- ", len(names))

    def table_head(self, names: Sequence[str]) -> str:
        return super().table_head(names) + self.row(["--:"] * len(names))


class Latex(Text):
    """TeX's tables end at 256 columns, and its paper at 575 cm.

    So a wider row than WIDEST runs on over several lines, with a name above each value.
    """

    WIDEST, FOLDED = 40, 20  # columns of a plain table, and of one whose rows run on
    LONGEST = 150  # rows of a table that has its head only once
    symbols = True
    slot = "$%.6g$"
    page_break = "\\newpage\n"
    edges = ("", " & ", " \\\\ \\hline\n")
    SPECIAL = (
        {c: "\\" + c for c in "#$%&_{}"}
        | {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}"}
        | {"[": "{[}", "*": "{*}", "-": "{-}", "`": r"\`{}", "×": r"$\times$"}
        | {"<": "$<$", ">": "$>$", "|": "$|$", "−": "$-$", "·": r"$\cdot$", "←": r"$\leftarrow$"}
        | {"≥": r"$\ge$", "≤": r"$\le$", "±": r"$\pm$", "²": "$^2$", "′": "$'$"}
        | {"“": "``", "”": "''", "…": r"\dots{}", '"': r"\texttt{\char34}", "°": r"$^\circ$"}
        | {c: f"$\\{greek(c)}$" for c in GREEK}
        | {"µ": r"$\mu$", "ß": r"\ss{}", "ø": r"\o{}", "æ": r"\ae{}", "œ": r"\oe{}"}
        | {"Ø": r"\O{}", "Æ": r"\AE{}", "ł": r"\l{}", "Ł": r"\L{}", "ı": r"\i{}", "’": "'"}
        | {chr(0x2080 + k): f"$_{k}$" for k in range(10)}
    )  # fmt: skip
    LATIN = re.compile(
        "[\0-\x7f][\u0300-\u0304\u0306-\u0308\u030b\u030a\u030c\u0327]?"
    )  # with a usual accent

    def escape(self, text: str) -> str:
        if isinstance(text, Math):
            return f"${text.latex}$"

        def letter(c: str) -> str:
            parts = unicodedata.normalize("NFD", c)
            if c in self.SPECIAL or (self.LATIN.fullmatch(parts) and ord(c) < 0x180):
                return self.SPECIAL.get(c, c)
            return rf"\uni{{{ord(c):04X}}}{{{c}}}"

        return "".join(map(letter, text)).replace("w\\_j", "$w_j$").replace("x\\_j", "$x_j$")

    def begin(self, columns: int, characters: int = 0) -> str:
        width = 4 + 0.44 * columns + 0.18 * characters  # cm
        if columns > self.WIDEST:
            width = 4 + 3.44 * self.FOLDED
        paper = "a4paper" if width <= 21 else "a4paper,landscape"
        if width > 29.7:  # TeX can measure no more than 575 cm
            paper = f"paperwidth={min(width + 1, 570):.0f}cm,paperheight=29.7cm"
        return (
            "\\documentclass{article}\n\\usepackage{iftex,longtable}\n"
            f"\\usepackage[{paper},margin=2cm]{{geometry}}\n"
            "% pdfLaTeX has no glyphs for most scripts, so there their code points stand in.\n"
            "\\ifPDFTeX\\newcommand\\uni[2]{{[}U+#1]}\\else\\newcommand\\uni[2]{#2}\\fi\n"
            "\\renewcommand\\arraystretch{1.3}\\parindent=0pt\\parskip=1ex\\pagestyle{empty}\\LTchunksize=200\n"
            "\\begin{document}\n"
        )

    def end(self) -> str:
        return "\\end{document}\n"

    def paragraph(self, text: str) -> str:
        """In short lines, since TeX cannot read one that lists thousands of weights."""
        return re.sub(r"(.{1000}\S*) ", "\\1\n", super().paragraph(text))

    def row(self, cells: Sequence[str]) -> str:
        if len(cells) <= self.WIDEST:
            return super().row(cells)
        named = [f"\\named{{{k}}}{{{cell}}}" for k, cell in enumerate(cells)]
        lines = (named[at : at + self.FOLDED] for at in range(0, len(named), self.FOLDED))
        return super().row([" \\\\\n".join(map(" & ".join, lines))])

    def heading(self, text: str) -> str:
        return f"\\section*{{{self.escape(text)}}}\n"

    def prose(self, words: Sentence) -> str:
        return "".join(map(self.escape, words)).replace("$, $", "$,\n$") + "\n\n"

    def bullets(self, items: Sequence[Sentence]) -> str:
        listed = "".join(f"\\item[$\\bullet$] {self.prose(item)}" for item in items)
        return f"\\begin{{itemize}}\\itemsep=0pt\\parskip=0pt\n{listed}\\end{{itemize}}\n"

    def command(self, text: str) -> str:
        return f"{{\\raggedright\\ttfamily {self.escape(text)}\\par}}\n\n"

    def table(self, names: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        """A head that is repeated on each page lines up only when TeX is run a second time."""
        text = super().table(names, rows)
        return text.replace("\\endhead\n", "", 1) if len(rows) <= self.LONGEST else text

    def words_table(self, names: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        return self.table(names, rows).replace("|r" * len(names), "|l" * len(names), 1)

    def cell(self, text: str) -> str:
        if NUMBER.fullmatch(text):
            return self.typeset(f"${text}$")
        return self.escape(text) or r"\hspace{3.4em}"

    def typeset(self, rows: str) -> str:
        return re.sub(r"e(?:\+|(-))0*([0-9]+)\$", r"{\\times}10^{\1\2}$", rows)

    def table_head(self, names: Sequence[str]) -> str:
        if len(names) > self.WIDEST:
            return self.folded_head(names)
        columns = "|r" * len(names) + "|"
        return f"\\begin{{longtable}}{{{columns}}} \\hline\n{super().table_head(names)}\\endhead\n"

    def folded_head(self, names: Sequence[str]) -> str:
        definitions = "".join(
            f"\\expandafter\\def\\csname column{k}\\endcsname{{{self.escape(name)}}}\n"
            for k, name in enumerate(names)
        )
        return (
            f"{definitions}"
            "\\def\\named#1#2{{\\footnotesize\\itshape\\csname column#1\\endcsname}\\newline#2}\n"
            f"\\begin{{longtable}}{{*{{{self.FOLDED}}}{{p{{3cm}}}}}} \\hline\n"
        )

    def table_foot(self) -> str:
        return "\\end{longtable}\n\n"


FORMATS = {"text": Text(), "csv": Csv(), "markdown": Markdown(), "latex": Latex()}
