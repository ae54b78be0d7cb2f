"""The melody types. Pitches are sounding MIDI numbers, and times are in beats (quarter notes)."""

from typing import NamedTuple


class Melody(NamedTuple):
    """One line of notes in played order. Every tuple that is not empty has one entry for each note.

    Rests are not entries: they show as gaps between onsets. Typed notes have no parts, bars or beats,
    and have onsets and durations only where the plan gives a rhythm.
    """

    pitches: tuple[int, ...]
    onsets: tuple[float, ...] = ()
    durations: tuple[float, ...] = ()
    parts: tuple[str, ...] = ()
    bars: tuple[int, ...] = ()
    """Written bar numbers, so a bar that a repeat sign plays twice has the same number both times."""
    beats: tuple[float, ...] = ()
    """The beat within the bar, from 1."""


class Score(NamedTuple):
    """What a score file holds."""

    melody: Melody
    parts: tuple[Melody, ...] = ()
    """The line of each pitched part."""
    tempo: float | None = None
    """Beats a minute, averaged over the piece; None where the file gives no tempo."""
