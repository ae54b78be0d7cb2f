"""Users' text made safe to show: it can't move a terminal's cursor, or act as a command in a CI log."""

import json
import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LEADING_COLONS = re.compile(r"^([^\S\n]*:):", re.MULTILINE)
_BRACKET_COMMAND = re.compile(r"##(?=(?:vso)?\[)")


def inert(text: str) -> str:
    """Text of any number of lines."""
    text = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
    if "::" in text:
        text = _LEADING_COLONS.sub(r"\1 :", text)
    return _BRACKET_COMMAND.sub("## ", text)


def one_line(text: str) -> str:
    return inert(text.replace("\n", "\\n").replace("\t", " "))


def as_json(data: object, indent: int | None = 2) -> str:
    """ASCII JSON. The escape leaves each value as it is, while a CI log sees no command in it."""
    return _BRACKET_COMMAND.sub(r"#\\u0023", json.dumps(data, indent=indent)) + "\n"
