"""Mathematics among words: it is plain text in most formats, and is set as mathematics in LaTeX."""

import re
import unicodedata

GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
SIGNS = {
    "−": "-", "·": r"\cdot ", "←": r"\leftarrow ", "→": r"\rightarrow ", "≥": r"\geq ",
    "≤": r"\leq ", "²": "^2", "…": r"\dots ", "∂": r"\partial ", "Σ ": r"\sum ",
}  # fmt: skip
DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
PART = re.compile(r"Σ |[₀-₉]+|(?<=\d)e−?\d+|[A-Za-z]\w*?(?=_[ij]\b|[₀-₉]|\W|$) ?|.")


def greek(letter: str) -> str:
    """TeX's name for it."""
    name = unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    return name.title() if letter.isupper() else name.lower()


def in_latex(part: str) -> str:
    if part in SIGNS or part in GREEK:
        return SIGNS.get(part) or f"\\{greek(part)} "
    if part[0] in "₀₁₂₃₄₅₆₇₈₉":
        return f"_{{{part.translate(DIGITS)}}}"
    if re.fullmatch(r"e−?\d+", part):
        return rf"{{\times}}10^{{{part[1:].replace('−', '-')}}}"
    if len(part.strip()) > 1:
        return r"\mathrm{" + part.replace("_", r"\_").replace(" ", r"\,") + "}"
    return part


class Math(str):
    """Our own symbols, such as w₀ or z ≥ 0. A user's text is never made one."""

    latex: str

    def __new__(cls, text: str, latex: str | None = None) -> "Math":
        made = super().__new__(cls, text)
        made.latex = latex or "".join(map(in_latex, PART.findall(text)))
        return made


Sentence = list[str]  # of words and Math


def sentence(pattern: str, *filling: str) -> Sentence:
    """The pattern is ours. It has mathematics between $ signs, and {} for each filling."""
    left, parts = iter(filling), re.split(r"(\$.*?\$|\{\})", pattern)
    return [next(left) if p == "{}" else Math(p[1:-1]) if p[:1] == "$" else p for p in parts]
