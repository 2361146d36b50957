"""Orange's header: a row of names, a row of types, and a row of flags such as `class`."""

import re

from perceptron_lab.data.reading.layout import Layout
from perceptron_lab.data.reading.rows import Row
from perceptron_lab.data.table import Role, check_size
from perceptron_lab.text import clean

_NOT_CLASSES = ("c", "continuous", "numeric", "s", "string", "text", "t", "time")
_TYPES = (*_NOT_CLASSES, "d", "discrete", "categorical")  # or a list of values, such as “0 1”
_ROLES: dict[str, Role] = {"c": "target", "class": "target", "target": "target"}
_ROLES |= dict.fromkeys(("m", "meta", "i", "ignore", "w", "weight"), "ignored")
_PREFIX = r"(?:([cmi][CDST]?|[CDST])#(?=\S))?(.*)"


def orange_layout(rows: list[Row]) -> Layout | None:
    """The layout, if these first rows are Orange's."""
    if len(rows) < 2:
        return None
    first, names = rows[0].line, [clean(cell) for cell in rows[0].cells]
    if any(re.match(r"[cmi]?[CDST]#\S|[cmi]#\S", name) for name in names):
        # The short form has one row, with names such as cD#iris: a class, which is discrete.
        parts = [re.findall(_PREFIX, name)[0] for name in names]
        flags = [prefix.rstrip("CDST") for prefix, _ in parts]
        types = [prefix.lstrip("cmi").lower() for prefix, _ in parts]
        return _declared([name for _, name in parts], types, flags, first + 1)
    by_line = {row.line: [cell.strip() for cell in row.cells] for row in rows[1:4]}
    types, flags = by_line.get(first + 1, []), by_line.get(first + 2, [])
    are_types = all(not kind or kind in _TYPES or " " in kind for kind in types)
    words = [word for flag in flags for word in flag.split()]
    are_flags = all(word in _ROLES or "=" in word for word in words)
    # A table of letters, as UCI's mushrooms are, could pass for types and flags.
    is_marked = "" in flags or len(flags) < len(names) or any(len(word) > 3 for word in words)
    if are_types and are_flags and is_marked and set(types) & set(_TYPES) and first + 3 in by_line:
        return _declared(names, types, flags, first + 3)
    return None


def _declared(names: list[str], types: list[str], flags: list[str], start: int) -> Layout:
    while len(names) > 1 and not names[-1]:
        names.pop()
    width = len(names)
    check_size(0, width)
    types, flags = ((cells + [""] * width)[:width] for cells in (types, flags))
    roles = [
        next((_ROLES[word] for word in flag.split() if word in _ROLES), None) for flag in flags
    ]
    target = roles.index("target") if roles.count("target") == 1 else None
    is_classes = target is not None and types[target] not in ("", *_NOT_CLASSES)
    return Layout(width, start, names, roles=roles, class_column=target if is_classes else None)
