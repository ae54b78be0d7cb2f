"""Melodies for the engine's tests."""

import random
from itertools import accumulate

from plangate.match.search import shared_passages
from plangate.melody import Melody

NO_LINE = Melody(())
MAJOR = [pitch for pitch in range(48, 90) if pitch % 12 in (0, 2, 4, 5, 7, 9, 11)]

THEME = [60, 67, 65, 64, 69, 71, 72, 64, 62, 69, 67, 60, 64, 74, 72, 71]
LENGTHS = [1, 1.5, 0.5, 1, 0.5, 0.5, 2, 1, 0.75, 0.25, 1.5, 0.5, 1, 3, 1, 2]
SECOND = [76, 69, 71, 72, 65, 67, 74, 74, 71, 79, 77, 72, 69, 62, 65, 64]
MINOR = [pitch - (pitch % 12 in (4, 9, 11)) for pitch in THEME]
QUOTED = (THEME, LENGTHS)


def line(pitches, lengths=None, shift=0, speed=1):
    onsets = (
        () if lengths is None else tuple(accumulate((n * speed for n in lengths), initial=0))[: len(pitches)]
    )
    return Melody(tuple(pitch + shift for pitch in pitches), onsets)


def cell(*arguments, **keys):
    return [line(*arguments, **keys), NO_LINE]


def melody(*arguments, **keys):
    return [NO_LINE, line(*arguments, **keys)]


def filler(seed, notes):
    """The pitches and lengths of a tune that is related to no other."""
    rng, at, pitches = random.Random(seed), len(MAJOR) // 2, []
    while len(pitches) < notes:
        at = min(max(at + rng.choice((-4, -3, -2, -1, -1, 1, 1, 2, 3, 4)), 0), len(MAJOR) - 1)
        pitches.append(MAJOR[at])
    return pitches, rng.choices((0.5, 0.5, 1, 1, 1.5, 2), k=notes)


def within(seed, *passages, apart=30):
    """A line that plays each (pitches, lengths) passage, with `apart` notes of filler before, between and after."""
    pitches, lengths = filler(seed, apart)
    for number, passage in enumerate(passages):
        for more, longer in (passage, filler(f"{seed} {number}", apart)):
            pitches, lengths = pitches + list(more), lengths + list(longer[: len(more)])
    return line(pitches, lengths)


def between(a, b, **keys):
    return shared_passages([a, b], **keys).get((0, 1), [])


def whole(*arguments, **keys):
    return [NO_LINE, within(*arguments, **keys)]
