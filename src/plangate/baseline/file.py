"""The baseline's file: sorted JSON, a few lines an entry, so that a review shows what was accepted."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from plangate.baseline.entry import Entry, comparable
from plangate.boundary import Boundary
from plangate.errors import PlangateError, UnreadableError
from plangate.files import MIB, read_text, shown
from plangate.source import Span

VERSION = 1
LARGEST = 256 * MIB

_KINDS = ("notes", "words", "seconds")
_OPTIONAL = {"command": "check", "crowd": False, "reason": ""}


def read(file: Path, boundary: Boundary) -> tuple[list[Entry], str]:
    try:
        boundary.require(file, text=True)
        text = read_text(file, LARGEST)
        data = json.loads(text)
    except UnreadableError as error:
        raise PlangateError(f"the baseline {shown(file)} can't be read: {error}") from None
    except (ValueError, RecursionError) as error:
        cause = (
            "it has a merge conflict"
            if "\n=======" in text
            else getattr(error, "msg", "it is too deep or large")
        )
        raise PlangateError(
            f"{shown(file)}:{getattr(error, 'lineno', 1)}: the baseline is not valid JSON: {cause}"
        ) from None
    version = data.get("version") if isinstance(data, dict) else None
    if type(version) is int and version > VERSION:
        raise PlangateError(
            f"{shown(file)} was written by a later plangate (format {version}). Upgrade plangate"
        )
    if version != VERSION or set(data) != {"version", "accepted"} or not isinstance(data["accepted"], list):
        raise PlangateError(
            f"{shown(file)}:1: this is not a baseline: it must hold `version` {VERSION} and an `accepted` list"
        )
    entries = []
    for at, row in enumerate(data["accepted"]):
        try:
            entries.append(_entry(row))
        except ValueError as error:
            line = next(islice(entry_spans(text), at, None), Span()).line
            raise PlangateError(f"{shown(file)}:{line}: entry {at + 1} can't be read: {error}") from None
    return entries, text


def entry_spans(text: str) -> Iterator[Span]:
    """Where each entry names its cues."""
    for row, line in enumerate(text.split("\n"), 1):
        for found in re.finditer(r'(?<!\\)"cues"\s*:[^\]]*\]?', line):
            yield Span(row, found.start() + 1, row, found.end() + 1)


def dumped(entries: Iterable[Entry]) -> bytes:
    blocks = []
    for entry in sorted(set(entries)):
        row: dict[str, object] = {"cues": entry.cues, "rule": entry.rule, entry.kind: entry.content}
        row |= {key: value for key, plain in _OPTIONAL.items() if (value := getattr(entry, key)) != plain}
        lines = (f'      "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in row.items())
        blocks.append("\n    {\n" + ",\n".join(lines) + "\n    }")
    text = f'{{\n  "version": {VERSION},\n  "accepted": [{",".join(blocks)}\n  ]\n}}\n'
    return text.encode(errors="backslashreplace")


def _entry(row: Any) -> Entry:
    kinds = [kind for kind in _KINDS if isinstance(row, dict) and kind in row]
    if len(kinds) != 1 or not isinstance(row.get("rule"), str):
        raise ValueError("it must hold `cues`, `rule`, and one of `notes`, `words` and `seconds`")
    [kind] = kinds
    if unknown := set(row) - {"cues", "rule", kind, *_OPTIONAL}:
        raise ValueError(f"`{min(unknown)}` is not one of its keys. A remark goes in `reason`")
    for key in ("cues", kind):
        if not isinstance(row.get(key), list) or [type(item) for item in row[key]] != [str, str]:
            raise ValueError(f"`{key}` must be a list of two pieces of text")
    for key, plain in _OPTIONAL.items():
        if type(row.setdefault(key, plain)) is not type(plain):
            raise ValueError(f"`{key}` must be {'text' if plain is not False else 'true or false'}")
    for side in row[kind]:
        if kind != "seconds":
            comparable(kind, side)
        elif not re.fullmatch(r"\d+(\.\d+)?-\d+(\.\d+)?", side):
            raise ValueError("`seconds` must be a start and an end, as in 12.5-18.0")
    (a, of_a), (b, of_b) = sorted(zip(row["cues"], row[kind], strict=True))
    return Entry((a, b), row["rule"], kind, (of_a, of_b), row["command"], row["crowd"], row["reason"])
