"""YAML text to plain data, with the place of each key and value.

Scalars stay as typed, so the id `1.10` is not the number 1.1. The data is built from the parser's events,
without recursion, which lets the limits refuse a file before it costs anything.
"""

import functools
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from _ruamel_yaml import CParser
from ruamel.yaml import events
from ruamel.yaml.error import MarkedYAMLError

from plangate.source import Span

DEEPEST = 64
MOST_VALUES = 500_000

Keys = tuple[str | int, ...]

_NULLS = frozenset(("", "~", "null", "Null", "NULL"))
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_PLAIN = r"(?:[^\W\d_]|\.\./)(?:[\w./-]|(?<=\w)#| (?=[^\W_]))*|[1-9][0-9]{0,8}-[0-9]{1,9}"
_NOT_TEXT = ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
_SURROGATE_PAIR = re.compile(r"\\u((?i:d[89ab][0-9a-f]{2}))\\u((?i:d[c-f][0-9a-f]{2}))")
_NO_KEY = object()


class Fault(NamedTuple):
    """What is wrong with a plan, where, and how to mend it."""

    span: Span
    message: str
    fix: str = ""


class NotYamlError(Exception):
    def __init__(self, span: Span, message: str, fix: str) -> None:
        self.fault = Fault(span, message, fix)


class Place(NamedTuple):
    key: Span
    value: Span
    text: str = ""


class _Open:
    """A list or mapping whose end has not been reached."""

    __slots__ = ("data", "event", "key", "key_event", "keys", "values_before")

    def __init__(self, data: Any, event: Any, keys: Keys, values_before: int) -> None:
        self.data, self.event, self.keys, self.values_before = data, event, keys, values_before
        self.key: Any = _NO_KEY
        self.key_event: Any = None

    def next_keys(self) -> Keys:
        return (*self.keys, len(self.data) if type(self.data) is list else self.key)


def normalised(text: str) -> str:
    """One kind of line end, so that the parser and an editor count lines alike, and one kind of space."""
    for old, new in (
        ("\r\n", "\n"),
        ("\r", "\n"),
        ("\x85", " "),
        ("\u2028", " "),
        ("\u2029", " "),
        ("\xa0", " "),
    ):
        text = text.replace(old, new)
    return text


def parse(text: str, places: dict[Keys, Place] | None = None) -> tuple[Any, list[Fault]]:
    """The data, and the faults that leave it readable. Fills `places` where one is given."""
    if found := _FORBIDDEN.search(text):
        line, column = (
            text.count("\n", 0, found.start()) + 1,
            found.start() - text.rfind("\n", 0, found.start()),
        )
        message = f"the file holds a control character (U+{ord(found[0]):04X})"
        raise NotYamlError(Span(line, column, line, column + 1), message, "Save it as plain UTF-8 text.")
    faults: list[Fault] = []
    try:
        documents = _documents(CParser(_SURROGATE_PAIR.sub(_as_one_escape, text)), places, faults)
    except MarkedYAMLError as error:
        raise _syntax_error(error, text) from None
    return (documents[0] if documents else None), faults


def _as_one_escape(pair: re.Match[str]) -> str:
    """JSON escapes an emoji in two halves, which YAML refuses."""
    return f"\\U{ord(bytes.fromhex(pair[1] + pair[2]).decode('utf-16-be')):08x}"


def _documents(parser: Any, places: dict[Keys, Place] | None, faults: list[Fault]) -> list[Any]:
    root = top = _Open([], None, (), 0)
    stack: list[_Open] = []
    anchors: dict[str, tuple[Any, int]] = {}
    values = 0
    value: Any
    while (event := parser.get_event()) is not None:
        kind, start, size = type(event), event, 1
        if kind is events.ScalarEvent:
            value = None if event.value in _NULLS and not event.style else event.value
            values += 1
        elif kind is events.MappingStartEvent or kind is events.SequenceStartEvent:
            if len(stack) >= DEEPEST:
                raise NotYamlError(_span(event), f"the plan is nested over {DEEPEST} deep", "Flatten it.")
            stack.append(top)
            top = _Open({} if kind is events.MappingStartEvent else [], event, top.next_keys(), values)
            values += 1
            continue
        elif kind is events.MappingEndEvent or kind is events.SequenceEndEvent:
            value, start, size = _merged(top), top.event, values - top.values_before
            top = stack.pop()
        elif kind is events.AliasEvent:
            if event.anchor not in anchors:
                message = f"`*{event.anchor}` repeats an anchor that is not defined above it"
                raise NotYamlError(_span(event), message, "Define it, or put quotes round the text.")
            value, size = anchors[event.anchor]
            values += size
        else:
            continue
        if values > MOST_VALUES:
            message = f"the plan holds over {MOST_VALUES:,} values, counting what its aliases repeat"
            raise NotYamlError(_span(event), message, "Move the bulk to another file.")
        if start.anchor:
            anchors[start.anchor] = value, size
        if top is root and (value is None or root.data):
            if value is not None:
                faults.append(Fault(_span(start), "a second plan starts here", "Give each cue its own file."))
        elif type(top.data) is dict and top.key is _NO_KEY:
            top.key, top.key_event = value if isinstance(value, str) else f"({values})", start
            if top.key in top.data:
                faults.append(
                    Fault(_span(start), f"`{top.key}` is given twice", "Keep one, or join the two.")
                )
        else:
            if places is not None:
                here = _span(start, event)
                key = here if top.key is _NO_KEY else _span(top.key_event)
                places.setdefault(top.next_keys(), Place(key, here, value if isinstance(value, str) else ""))
            if top.key is _NO_KEY:
                top.data.append(value)
            else:
                top.data.setdefault(top.key, value)
                top.key = _NO_KEY
    return list(root.data)


def _merged(closed: _Open) -> Any:
    if type(closed.data) is dict and "<<" in closed.data:
        bases = closed.data.pop("<<")
        for base in bases if isinstance(bases, list) else [bases]:
            if not isinstance(base, dict):
                raise NotYamlError(_span(closed.event), "`<<` can only merge keys", "Name an anchor of keys.")
            for key, value in base.items():
                closed.data.setdefault(key, value)
    return closed.data


def _span(first: Any, last: Any = None) -> Span:
    start, end = first.start_mark, (last or first).end_mark
    return Span(start.line + 1, start.column + 1, end.line + 1, end.column + 1)


def _syntax_error(error: Any, text: str) -> NotYamlError:
    # For something left open, the parser stops far from the cause; its context is where that began.
    unclosed = re.search("flow (sequence|mapping)|quoted scalar|simple key", error.context or "")
    mark = error.context_mark if unclosed else error.problem_mark
    lines = text.split("\n")
    row = min(mark.line, len(lines) - 1)
    if re.match(r" *\t", line := lines[min(error.problem_mark.line, len(lines) - 1)]) and not unclosed:
        row = min(error.problem_mark.line, len(lines) - 1)
        fix = "Indent with spaces: YAML does not allow tabs."
    elif re.search(r"^(<{7}|>{7}) ", text, re.MULTILINE):
        fix = "Resolve the merge conflict in this file."
    elif re.search("^```", text, re.MULTILINE):
        fix = "Remove the ``` lines: they are Markdown, not YAML."
    elif unclosed and unclosed[0] != "simple key":
        fix = "Close the bracket or quote that opens here. Inside brackets, leave out barlines, and spaces before `#`."
    elif line.count(": ") > 1:
        fix = "Put quotes round text that holds a colon."
    else:
        fix = (
            "Write each line as `key: value`, indented like its neighbours. Start a title or remark with `#`."
        )
    span = Span(row + 1, mark.column + 1, row + 1, mark.column + 2)
    return NotYamlError(span, f"this is not valid YAML ({error.problem})", fix)


class Places:
    """Where each value of a file stands. Most plans have no finding, so this is worked out only on demand."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self._places: dict[Keys, Place] = {}
        try:
            parse(text, self._places)
        except NotYamlError:
            self._places.clear()

    def has(self, keys: Sequence[str | int]) -> bool:
        return (0, *keys) in self._places

    def at(self, keys: Sequence[str | int]) -> Place:
        """The place of a value or, where it is absent or repeated by an alias, of the key round it."""
        path = (0, *keys)
        if keys and path in self._places:
            return self._places[path]
        while len(path) > 1 and path not in self._places:
            path = path[:-1]
        line, column, *_ = self._places[path].key if path in self._places else Span()
        whole_line = Span(line, column, line, max(len(self.lines[line - 1].rstrip()), column) + 1)
        return Place(whole_line, whole_line)

    def span(self, keys: Sequence[str | int]) -> Span:
        """A value that fits on its key's line, else the key."""
        key, value, _ = self.at(keys)
        if value.line == value.end_line and value.column < value.end_column:
            return value
        return key if key.line == key.end_line else self.at((*keys, "")).key

    def scalars(self, keys: Sequence[str | int]) -> list[Place]:
        """The items of a list, or the one value."""
        items: list[Place] = []
        while (item := self._places.get((0, *keys, len(items)))) is not None:
            items.append(item)
        return items or [self.at(keys)]


places_in = functools.lru_cache(maxsize=16_384)(Places)


@functools.lru_cache(maxsize=16_384)
def scalar(text: str) -> str:
    """Text as a YAML value that any loader reads back as that text."""
    if re.fullmatch(_PLAIN, text) and text.lower() not in _NOT_TEXT:
        return text
    escaped = (f"\\{c}" if c in '"\\' else c if c.isprintable() else f"\\U{ord(c):08x}" for c in text)
    return f'"{"".join(escaped)}"'
