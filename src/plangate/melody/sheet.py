"""What every reader hands on, whatever the format: the pitched parts and the bars, in played order.

Times are whole ticks, so that triplets add up exactly and simultaneous notes compare equal.
"""

from typing import NamedTuple

from plangate.errors import UnreadableError

BEAT = 20160
"""Ticks in a quarter note. It divides by 64, 9, 5 and 7."""
MAX_NOTES = 500_000
MAX_BARS = 50_000
MAX_BEATS = 16 * MAX_BARS
MAX_PARTS = 1_000
MAX_LINES = 1_000_000


class Note(NamedTuple):
    onset: int
    duration: int
    pitch: int
    velocity: int = 64
    staff: int = 1
    voice: int = 1
    tied: bool = False
    """Tied to the next note of its pitch. Only written notes are: performing merges them."""


class Part(NamedTuple):
    name: str
    notes: list[Note]
    """In order of onset."""
    program: int | None = None
    """The General MIDI instrument, from 0."""


class Bar(NamedTuple):
    start: int
    number: int
    lead: int = 0
    """How much of a full bar is missing before an upbeat."""


class Sheet(NamedTuple):
    parts: list[Part]
    bars: list[Bar]
    tempo: float | None = None
    performed: bool = False
    """Notes last as long as a key was held, not as long as they were written."""


def require_at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise UnreadableError(f"it has more than the limit of {limit:,} {what}; export the cue alone")


def printable(name: str) -> str:
    """A name from a file, fit to show on one line."""
    return " ".join("".join(c if c.isprintable() else " " for c in name[:200]).split())[:80]
