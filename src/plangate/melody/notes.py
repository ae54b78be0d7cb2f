"""Notes and durations as people type them."""

import functools
import re
from collections.abc import Sequence
from itertools import accumulate, compress

from plangate.melody.types import Melody

REST = -1
LONGEST_DURATION = 10_000

_LETTERS = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
_ACCIDENTALS = {"#": 1, "♯": 1, "x": 2, "𝄪": 2, "b": -1, "♭": -1, "-": -1, "𝄫": -2, "♮": 0}
_WORD = re.compile(r"[^\s,;|:\[\]]+")
_NAME = re.compile(r"([a-g])([#♯x𝄪]{0,2}|[b♭𝄫-]{1,2}|♮)([0-9]?)")
_DURATION = re.compile(r"(\d{1,9}\.?\d{0,20}|\.\d{1,20})(?:/(\d{1,9}))?")


def words(text: str) -> list[str]:
    """The entries of a typed line. Barlines, repeat dots and commas only separate them."""
    return _WORD.findall(text)


def parse_note(word: str) -> int:
    """A MIDI number, or REST. The ValueError says what is wrong and how to type it."""
    folded = word.lower()
    if folded in ("r", "rest"):
        return REST
    if re.fullmatch(r"-?[0-9]{1,9}(\.0*)?", word):
        pitch = int(float(word))
    elif name := _NAME.fullmatch(folded):
        letter, accidentals, octave = name.groups()
        if not octave:
            raise ValueError(f"`{word}` has no octave. Add one, as in `{word}4` (C4 is middle C)")
        pitch = 12 * (int(octave) + 1) + _LETTERS[letter] + sum(_ACCIDENTALS[sign] for sign in accidentals)
    elif re.fullmatch(r"h[0-9]", folded):
        raise ValueError(
            f"`{word}` is not a note here. Write B natural as `B{word[1]}`, B flat as `Bb{word[1]}`"
        )
    else:
        raise ValueError(
            f"`{word}` is not a note. Write a name with an octave (F#4, Bb3), a MIDI number, or r for a rest"
        )
    if not 0 <= pitch <= 127:
        raise ValueError(f"`{word}` is outside the MIDI range. Notes run from 0 to 127 (G9); a rest is r")
    return pitch


def parse_duration(word: str) -> float:
    number = _DURATION.fullmatch(word)
    if number and (divisor := int(number[2] or 1)):
        beats = float(number[1]) / divisor
        if 1 / LONGEST_DURATION <= beats <= LONGEST_DURATION:
            return beats
    raise ValueError(f"`{word}` is not a duration. Write a number of beats above 0, such as 1, 0.5 or 1/3")


def typed_melody(entries: Sequence[int], durations: Sequence[float] = ()) -> Melody:
    """The melody of parsed entries, with one duration for each entry or none at all."""
    onsets = tuple(accumulate(durations[:-1], initial=0.0)) if durations else ()
    if REST not in entries:
        return Melody(tuple(entries), onsets, tuple(durations))
    sounds = [entry != REST for entry in entries]
    return Melody(
        tuple(compress(entries, sounds)), tuple(compress(onsets, sounds)), tuple(compress(durations, sounds))
    )


@functools.cache
def note_name(pitch: int, key: int = 0) -> str:
    """A name that `parse_note` reads back. Below C0 that is the number: `C-1` would be C flat.

    `key` is the number of sharps, or of flats below zero, that decides between G# and Ab.
    """
    flattest = min(max(key, -3), 2) - 3
    fifths = (pitch * 7 - flattest) % 12 + flattest
    name = "FCGDAEB"[(fifths + 1) % 7] + {-1: "b", 0: "", 1: "#"}[(fifths + 1) // 7]
    return f"{name}{pitch // 12 - 1}" if pitch >= 12 else str(pitch)


def note_names(pitches: Sequence[int]) -> str:
    """A line of notes, spelt in the key that fits them best."""
    key = key_of(pitches)
    return " ".join([note_name(pitch, key) for pitch in pitches])


def key_of(pitches: Sequence[int]) -> int:
    return _key_of(frozenset(pitch * 7 % 12 for pitch in pitches))


@functools.cache
def _key_of(fifths: frozenset[int]) -> int:
    """The signature whose scale holds most of these notes, and the plainest of those."""
    return max(
        range(-6, 6), key=lambda key: (sum((note - key + 1) % 12 < 7 for note in fifths), -abs(key), key)
    )
