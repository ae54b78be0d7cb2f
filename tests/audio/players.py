"""A small additive synthesiser, and tunes for it to play."""

import numpy as np

from plangate.audio.partials import RATE
from plangate.audio.salience import hear_samples
from plangate.melody import Melody

REED = (1, 0.7, 0.6, 0.4, 0.3, 0.2)
FLUTE = (1, 0.2, 0.05)
SINE = (1,)


def tune(pitches, durations):
    return Melody(tuple(pitches), tuple((np.cumsum(durations) - durations).tolist()), tuple(durations))


CELL = tune([62, 66, 69, 78, 71, 69], [1, 0.5, 0.5, 2, 1, 3])
HOOK = tune([67, 72, 71, 74, 69, 65, 64, 70, 67, 60], [1, 0.5, 0.5, 1, 1, 0.5, 0.5, 1, 1, 2])
OTHER = tune([64, 62, 69, 68, 73, 66, 71, 63, 61, 66], [0.5, 0.5, 1, 2, 1, 1, 0.5, 0.5, 1, 1])


def wander(seed, notes):
    """A tune of random steps and leaps."""
    rng = np.random.default_rng(seed)
    pitches = [70]
    while len(pitches) < notes:
        pitch = pitches[-1] + int(rng.choice([-7, -5, -4, -3, -2, -2, -1, 1, 2, 2, 3, 4, 5, 7]))
        if 60 <= pitch <= 81:
            pitches.append(pitch)
    return tune(pitches, rng.choice([0.5, 0.5, 1, 1, 2], notes).tolist())


def passage(melody, first, stop):
    return tune(melody.pitches[first:stop], melody.durations[first:stop])


def tone(pitch, seconds, colour):
    time = np.arange(int(seconds * RATE)) / RATE
    hertz = 440 * 2 ** ((pitch - 69) / 12)
    wave = sum(
        a * np.sin(2 * np.pi * hertz * n * time) for n, a in enumerate(colour, 1) if hertz * n < RATE / 2
    )
    return (
        wave
        / np.linalg.norm(colour)
        * np.minimum(1, np.minimum(time, seconds - time) / 0.02)
        * np.exp(-time / 2)
    )


class Track:
    """Chords, a bass and noise, to which lines are added."""

    def __init__(self, seconds, backing=1.0):
        rng = np.random.default_rng(0)
        self.sound = backing * rng.normal(0, 0.1, seconds * RATE)
        for bar in range(0, seconds, 2):
            root = int(rng.choice([53, 55, 57, 60, 62]))
            for pitch in (root - 12, root, root + 7, root + 12, root + 16):
                self._add(backing * 0.4 * tone(pitch, 2, REED[:4]), bar)

    def play(self, melody, at, shift=0, beat=0.5, colour=REED):
        for pitch, onset, duration in zip(melody.pitches, melody.onsets, melody.durations, strict=True):
            self._add(0.8 * tone(pitch + shift, 0.92 * duration * beat, colour), at + onset * beat)
        return self

    def samples(self):
        return (self.sound / 8).astype(np.float32)

    def heard(self):
        return hear_samples([self.samples()])

    def _add(self, sound, at):
        under = self.sound[int(at * RATE) :][: len(sound)]
        under += sound[: len(under)]
