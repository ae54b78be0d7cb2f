"""The kinds of value in a plan: how each is read, and how the JSON Schema describes it.

A ValueError's text is shown to the composer as "cause. Fix".
"""

import functools
import re
import unicodedata
from collections.abc import Callable
from typing import Annotated, Any

from pydantic_core import CoreSchema, core_schema

from plangate.melody.notes import REST, parse_duration, parse_note, words

MOST_NOTES = 100_000
MOST_DECLARATIONS = 500
LONGEST_NAME = 500
STAND_IN = "\0"
"""Takes the place of a required name that is at fault."""

_NOTE = r"[A-Ga-g]([#♯xX]|𝄪|[bB♭-]|𝄫|♮){0,2}[0-9]|-?[0-9]+(\.0*)?|[Rr]([Ee][Ss][Tt])?"
_DURATION = r"([0-9]+\.?[0-9]*|\.[0-9]+)(/[0-9]+)?"
_GAP = r"[\s,;|:\[\]]"
_SCALE_DEGREES = frozenset("12345678r")
_SCALAR = ["string", "number", "boolean"]
_NOT_ONE_ENTRY = "\0"


def _optional_text(value: Any) -> str | None:
    if isinstance(value, list | dict):
        raise ValueError("this must be one piece of text, not a list or keys. Put quotes round it")
    return None if value is None else str(value).strip() or None


def _optional_name(value: Any) -> str | None:
    # An accent is one character when typed, but two in a name that was taken from a Mac's file.
    name = _short_text(value)
    return name and unicodedata.normalize("NFC", name)


def _short_text(value: Any) -> str | None:
    if isinstance(value, list | dict):
        raise ValueError("this must be one name, not a list or keys. Give just one")
    name = _optional_text(value)
    if name and len(name) > LONGEST_NAME:
        raise ValueError(f"this is over {LONGEST_NAME} characters long. Shorten it")
    return name


def _name(value: Any) -> str:
    if (name := _optional_name(value)) is None:
        raise ValueError("this is empty. Fill it in")
    return name


def is_placeholder(text: str) -> bool:
    return text.lower().strip("<>?.-_ ") in ("todo", "tbd", "tba", "fixme", "none", "n/a", "")


def _stated(value: Any) -> str:
    name = _name(value)
    if name != STAND_IN and is_placeholder(name):
        raise ValueError("this is only a placeholder. Fill it in, or remove the block")
    return name


def _file(value: Any) -> str | None:
    if isinstance(value, list | dict) or "\n" in str(value).strip():
        raise ValueError("this must name one file. Give its path, relative to the plan")
    name = _short_text(value)
    return name and name.replace("\\", "/")


def _whole_number(value: Any) -> int | None:
    if value is None:
        return None
    if not re.fullmatch(r"0*[1-9][0-9]{0,8}(\.0*)?", str(value).strip()):
        raise ValueError("this must be a whole number from 1 up, such as 6. Write it in figures")
    return int(float(value))


def _flag(value: Any) -> bool:
    word = str(value).lower()
    if word not in ("true", "yes", "on", "none", "false", "no", "off"):
        raise ValueError("this must be true or false. Write `melodic: false` for a cue with no tune")
    return word not in ("false", "no", "off")


def _part(value: Any) -> str | int | None:
    name = _optional_name(value)
    return int(name) if name and re.fullmatch("[0-9]{1,9}", name) else name


def parse_bars(value: Any) -> tuple[int, int] | None:
    if value is None:
        return None
    text = "-".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:(?:[-–—:,]|\.\.|to)\s*([0-9]{1,9})\s*)?", text)
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise ValueError("this is not a range of bars. Write the first and the last, as in 17-20")
    return int(found[1]), int(found[2] or found[1])


def _entries(value: Any) -> list[str] | None:
    """The words of a string or of a list's items, in step with `entries.entry_spans`."""
    if value is None:
        return None
    if isinstance(value, dict):
        raise ValueError("this must be a list or one line of text, not keys. Leave out any colon")
    items = value if isinstance(value, list | tuple) else [value]
    single = (
        _NOT_ONE_ENTRY if item in (None, "") or isinstance(item, list | dict) else item for item in items
    )
    entries = words(" ".join(map(str, single)))
    if len(entries) > MOST_NOTES:
        raise ValueError(f"this holds over {MOST_NOTES:,} entries. Split the cue")
    return entries


def _notes(value: Any) -> list[str] | None:
    entries = _entries(value)
    if entries is not None and all(entry.lower() in ("r", "rest") for entry in entries):
        raise ValueError("this holds no notes. Write some, as in `D4 F#4 A4 F#5`, or remove the key")
    if entries and len(entries) > 3 and _SCALE_DEGREES.issuperset(entries):
        raise ValueError("this looks like scale degrees. Write names (C4 E4 G4) or MIDI numbers (60 64 67)")
    return entries


@functools.lru_cache(maxsize=4096)
def _note(word: str) -> int:
    if word == _NOT_ONE_ENTRY:
        raise ValueError("this is not one note. Write r for a rest, and only the top note of a chord")
    return parse_note(word)


@functools.lru_cache(maxsize=4096)
def _duration(word: str) -> float:
    if word == _NOT_ONE_ENTRY:
        raise ValueError("this is not one duration. Write a number of beats, such as 1, 0.5 or 1/3")
    return parse_duration(word)


def one_or_many(value: Any) -> Any:
    if isinstance(value, list) and len(value) > MOST_DECLARATIONS:
        raise ValueError(f"this holds over {MOST_DECLARATIONS} entries. Name a theme, not each of its cues")
    return [] if value is None else [value] if isinstance(value, dict) else value


def sounding(entries: list[int]) -> list[int]:
    """The positions of the entries that are notes, not rests."""
    return [position for position, entry in enumerate(entries) if entry != REST]


class Kind:
    """A pydantic annotation. With `entry`, the value is a line whose entries are each read by that."""

    def __init__(
        self, read: Callable[[Any], Any], described: dict[str, Any], entry: Callable[[str], Any] | None = None
    ) -> None:
        plain = core_schema.no_info_plain_validator_function
        self.reading: CoreSchema = plain(read)
        if entry:
            line = core_schema.nullable_schema(core_schema.list_schema(plain(entry)))
            self.reading = core_schema.no_info_before_validator_function(read, line)
        self._described = described

    def __get_pydantic_core_schema__(self, source: object, handler: object) -> CoreSchema:
        return dict(self.reading)

    def __get_pydantic_json_schema__(self, schema: object, handler: object) -> dict[str, Any]:
        return dict(self._described)


def _typed_line(entry: str, number: dict[str, Any]) -> dict[str, Any]:
    text = {"type": "string", "pattern": f"^{_GAP}*(({entry})({_GAP}+|$))*$"}
    return {"anyOf": [text, number, {"type": ["array", "null"], "items": {"anyOf": [text, number]}}]}


_ANY_SCALAR = {"type": [*_SCALAR, "null"]}
_FILLED = {"type": _SCALAR, "pattern": r"\S"}
_COUNT = {"type": ["integer", "string", "null"], "minimum": 1, "pattern": r"^\s*0*[1-9][0-9]*(\.0*)?\s*$"}
_FLAGS = {"type": ["boolean", "string", "null"], "examples": [False]}
_BARS = {"type": ["string", "integer", "array", "null"], "examples": ["17-20"]}
_NOTES = _typed_line(_NOTE, {"type": "integer", "minimum": 0, "maximum": 127})
_DURATIONS = _typed_line(_DURATION, {"type": "number", "exclusiveMinimum": 0})

Name = Annotated[str, Kind(_name, _FILLED)]
Stated = Annotated[str, Kind(_stated, _FILLED)]
OptionalName = Annotated[str | None, Kind(_optional_name, _ANY_SCALAR)]
Text = Annotated[str | None, Kind(_optional_text, _ANY_SCALAR)]
File = Annotated[str | None, Kind(_file, _ANY_SCALAR)]
Count = Annotated[int | None, Kind(_whole_number, _COUNT)]
Flag = Annotated[bool, Kind(_flag, _FLAGS)]
Part = Annotated[str | int | None, Kind(_part, _ANY_SCALAR)]
Bars = Annotated[tuple[int, int] | None, Kind(parse_bars, _BARS)]
Notes = Annotated[list[int] | None, Kind(_notes, _NOTES, _note)]
Durations = Annotated[list[float] | None, Kind(_entries, _DURATIONS, _duration)]
