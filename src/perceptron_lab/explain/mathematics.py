"""Mathematics among words: it is plain text in most formats, and is set as mathematics in LaTeX."""

import re
import unicodedata

GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
SIGNS = {
    "−": "-", "·": r"\cdot ", "←": r"\leftarrow ", "→": r"\rightarrow ", "≥": r"\geq ",
    "≤": r"\leq ", "²": "^2", "…": r"\dots ", "∂": r"\partial ", "Σ ": r"\sum ",
    "√": r"\surd ", "≠": r"\neq ",
}  # fmt: skip
SUBSCRIPT_DIGITS = "₀₁₂₃₄₅₆₇₈₉"
TOKEN = re.compile(
    r"Σ "  # a sum; with no space after it, Σ is only a letter
    r"|[₀-₉]+"  # a subscript
    r"|(?<=\d)e−?\d+"  # a number's power of ten
    r"|[A-Za-z]\w*?(?=_[ij]\b|[₀-₉]|\W|$) ?"  # a word, up to any subscript
    r"|."
)


def greek_name(letter: str) -> str:
    """Return TeX's name for a Greek letter, such as alpha or Delta."""
    name = unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    return name.title() if letter.isupper() else name.lower()


def token_in_latex(token: str) -> str:
    if token in SIGNS:
        return SIGNS[token]
    if token in GREEK:
        return f"\\{greek_name(token)} "
    if token[0] in SUBSCRIPT_DIGITS:
        return "_{" + unicodedata.normalize("NFKC", token) + "}"
    if re.fullmatch(r"e−?\d+", token):
        return r"{\times}10^{" + token[1:].replace("−", "-") + "}"
    if len(token.strip()) > 1:
        return r"\mathrm{" + token.replace("_", r"\_").replace(" ", r"\,") + "}"
    return token


class Math(str):
    """Text in our own symbols, such as w₀ or z ≥ 0. A user's text is never made one."""

    latex: str

    def __new__(cls, text: str, latex: str | None = None) -> Math:
        made = super().__new__(cls, text)
        made.latex = latex or "".join(map(token_in_latex, TOKEN.findall(text)))
        return made


Sentence = list[str]  # of words and Math


def sentence(pattern: str, *fillings: str) -> Sentence:
    """Make a sentence from our own pattern, with mathematics between $ signs and {} to fill in."""
    unused, parts = iter(fillings), []
    for part in re.split(r"(\$.*?\$|\{\})", pattern):
        if part == "{}":
            parts.append(next(unused))
        else:
            parts.append(Math(part[1:-1]) if part.startswith("$") else part)
    return parts
