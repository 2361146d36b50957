"""Reading TOML that a person may have written or damaged."""

import json
from contextlib import suppress
from typing import Any

import tomli

from perceptron_lab import limits
from perceptron_lab.data.reading.decoding import decode
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean, listing

KINDS = {
    int: "a whole number", str: "text in quotes", list: "a list", dict: "a table",
    bool: "true or false",
}  # fmt: skip


def check_length(name: str, size: int, commas: int) -> None:
    if size > limits.SAVED_BYTES:
        raise InputError(f"{name} is past the limit of {limits.SAVED_BYTES // 10**6} MB.")
    if commas > limits.SAVED_VALUES:
        raise InputError(f"{name} is past the limit of {limits.SAVED_VALUES:,} values.")


def with_rows_as_json(text: str) -> dict[str, Any] | None:
    """Rows as we write them are also JSON, which is far quicker to read. None if they are not."""
    head, found, rows = text.partition("\nrows = [\n")
    if not (found and rows.endswith(",\n]\n") and "\n[data]\n" in head):
        return None
    with suppress(ValueError):
        document = tomli.loads(f"{head}\nrows = []")
        if isinstance(data := document.get("data"), dict) and data.get("rows") == []:
            data["rows"] = json.loads(f"[{rows[:-4]}]")
            return document
    return None


def parse(data: bytes, name: str) -> dict[str, Any]:
    check_length(name, len(data), data.count(b","))
    text = decode(data, name)
    try:
        return with_rows_as_json(text) or tomli.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is damaged, or is not TOML: {clean(str(error))}.") from None


def field[T](table: Any, key: str, kind: type[T], default: T | None = None) -> T:
    """The value of a key, which must be of this kind. With no default, it must be there."""
    value = table.get(key, default) if isinstance(table, dict) else None
    if value is None:
        raise InputError(f"“{key}” is missing.")
    if type(value) is not kind:
        raise InputError(f"“{key}” must be {KINDS[kind]}.")
    return value


def only(table: dict[str, Any], *keys: str) -> None:
    """Refuse any other key, so that a mistyped one does not pass for a missing one."""
    if strange := [clean(key) for key in table if key not in keys]:
        raise InputError(f"“{strange[0][:40]}” is not one of: {listing(keys, 20)}.")


def check_format(document: dict[str, Any], newest: int) -> None:
    version = field(document, "format", int)
    if version > newest:
        raise InputError(
            f"it has format {version}, from a newer Perceptron Lab; this one reads up to "
            f"{newest}. Upgrade to open it."
        )
    if version < 1:
        raise InputError(f"there is no format {version}.")
