"""Options, written as they would be typed on the command line."""

import re
from collections.abc import Mapping
from typing import Any

from perceptron_lab.experiment import values
from perceptron_lab.experiment.options import OPTIONS


def as_argument(text: str) -> str:
    """Put the text in quotes if it needs any. They are double quotes, which every shell reads."""
    if re.fullmatch(r"[\w.,/+-]+", text):
        return text
    escaped = re.sub(r'["$`]', r"\\\g<0>", text)
    return f'"{escaped}"'


def as_flag(name: str, value: Any) -> str:
    flag = name.replace("_", "-")
    if isinstance(value, bool) and name != "header":  # --header takes yes or no
        return f"--{flag}" if value else f"--no-{flag}"
    text = OPTIONS[name].show(value) if name in OPTIONS else values.typed(value)
    return f"--{flag} {as_argument(text)}"


def as_flags(options: Mapping[str, Any]) -> str:
    return " ".join(as_flag(name, value) for name, value in options.items())
