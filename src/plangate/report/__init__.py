"""The formats, one module each. A module has `render(outcome)`, and `SIGN`, a pattern that its output holds."""

import importlib
import os
import re
from pathlib import Path

from plangate.errors import PlangateError, UnreadableError
from plangate.files import MIB, read_bytes, shown, write_atomically
from plangate.finding import Outcome

FORMATS = ("text", "concise", "json", "github", "sarif", "gitlab", "markdown")


def render(name: str, outcome: Outcome) -> str:
    return str(importlib.import_module(f"plangate.report.{name}").render(outcome))


def save(name: str, outcome: Outcome, file: Path) -> None:
    replace_report(file, render(name, outcome), importlib.import_module(f"plangate.report.{name}").SIGN)


def replace_report(file: Path, text: str, sign: str) -> None:
    """Write over an earlier report of the same kind, but never over anything else."""
    try:
        earlier = read_bytes(file, 1024 * MIB) if os.path.lexists(file) else b""
    except UnreadableError as error:
        raise PlangateError(f"can't write {shown(file)}: {error}") from None
    if earlier.strip() and not re.search(sign.encode(), earlier):
        raise PlangateError(
            f"{shown(file)} exists and is not an earlier report. Name another file, or delete it"
        )
    write_atomically(file, text.encode(errors="backslashreplace"), overwrite=True)
