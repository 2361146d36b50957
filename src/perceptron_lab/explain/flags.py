"""Options, written as they would be typed on the command line."""

import re
from collections.abc import Mapping
from typing import Any

from perceptron_lab.experiment import values
from perceptron_lab.experiment.options import OPTIONS


def as_argument(text: str) -> str:
    """In double quotes if it needs any, since every shell reads those."""
    return (
        text
        if re.fullmatch(r"[\w.,/+-]+", text)
        else '"' + re.sub(r'["$`]', r"\\\g<0>", text) + '"'
    )


def as_flags(options: Mapping[str, Any]) -> str:
    def flag(name: str, value: Any) -> str:
        if isinstance(value, bool) and name != "header":
            return f"--{'' if value else 'no-'}{name.replace('_', '-')}"
        text = OPTIONS[name].show(value) if name in OPTIONS else values.typed(value)
        return f"--{name.replace('_', '-')} {as_argument(text)}"

    return " ".join(flag(name, value) for name, value in options.items())
