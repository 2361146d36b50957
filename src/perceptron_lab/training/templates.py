"""Putting lines of source together."""

import re


def block(template: str, **parts: object) -> str:
    """Source, with each {part} filled in. A part of several lines keeps its indentation."""
    found = []
    for line in template.splitlines():
        margin = line[: len(line) - len(line.lstrip())]
        filled = re.sub(r"\{(\w+)\}", lambda match: str(parts[match[1]]), line)
        found += filled.replace("\n", f"\n{margin}").splitlines()
    return "\n".join(line for line in found if line.strip())


def lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))


def under(head: str, *body: str) -> str:
    """A statement such as `if` or `for`, and its body."""
    return block(head + "\n    {body}", body=lines(*body) or "pass")
